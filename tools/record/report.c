// SPDX-License-Identifier: GPL-2.0
/* numacost report: the report on a recording, or on a part of one. */
#include "cgroups/cgroups.h"
#include "record/record.h"

struct error *recording_load(const char *path, const struct range *range, struct report *report)
{
	struct recording recording __cleanup(recording_free) = {};
	struct lines *lines;
	struct error *error = lines_open(path, &lines);
	bool parsed = !error && recording_open(&recording, lines) &&
		      recording_read(&recording, range, report);

	if (parsed)
		recording_warn_if_cut(&recording, report->samples);
	return error ?: lines_finish(lines, parsed);
}

static struct error *check_cgroup(const struct report *report, const char *cgroup, const char *file)
{
	const struct cgroup_costs *cgroups = report_cgroups(report);

	for (size_t i = 0; i < cgroups->count; i++)
		if (path_is_below(cgroups->items[i]->path, cgroup, NULL))
			return NULL;
	return error_new("%s has no cgroup %s%s; --by cgroup lists those that it has", file, cgroup,
			 chosen_range.to.kind ? " before --to" : "");
}

int cmd_report(const struct options *options)
{
	struct report *report = report_new(&options->selection);
	struct output out;
	int status;

	die_on(recording_load(options->args[0], &chosen_range, report));
	die_on(ask_subjects(attach, &report->window));
	if (options->selection.cgroup)
		die_on(check_cgroup(report, options->selection.cgroup, options->args[0]));
	output_open(&out, options->output, true);
	status = print_report(&out, options, report);
	output_close(&out);
	report_free(report);
	return status;
}
