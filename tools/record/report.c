// SPDX-License-Identifier: GPL-2.0
/* numacost report: the report on a recording, or on a part of one. */
#include "cgroups/costs.h"
#include "core/cmd/commands.h"
#include "record/recording.h"
#include "record/subject.h"

static bool knows_cgroup(const struct cgroup_costs *cgroups, const char *path)
{
	for (size_t i = 0; i < cgroups->count; i++)
		if (path_is_below(cgroups->items[i]->path, path, NULL))
			return true;
	return false;
}

static struct error *load(struct report *report, const struct options *options)
{
	const char *cgroup = options->selection.cgroup, *path = options->args[0];
	struct error *error = recording_load(path, &record_flags.range, report) ?:
			      ask_subjects(attach, &report->window);

	if (!error && cgroup && !knows_cgroup(report_cgroups(report), cgroup))
		return error_new("%s has no cgroup %s%s; --by cgroup lists those that it has", path,
				 cgroup, record_flags.to ? " before --to" : "");
	return error;
}

int cmd_report(const struct options *options)
{
	struct report *report = report_new(&options->selection);
	struct error *error = load(report, options);
	struct output out;
	int status = 0;

	if (!error) {
		output_open(&out, options->output, true);
		status = print_report(&out, options, report);
		output_close(&out);
	}
	report_free(report);
	die_on(error);
	return status;
}
