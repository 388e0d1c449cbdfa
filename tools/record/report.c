// SPDX-License-Identifier: GPL-2.0
/* numacost report: adds up the samples of a recording, or of a part of one, and prints them. */
#include "cgroups/cgroups.h"
#include "core/cmd/options.h"
#include "record/subject.h"

/* Adds the latest sample if it lies in @range. @whole spans the samples before it. */
static bool add_sample(const struct recording *recording, struct span *whole, struct range *range,
		       struct report *report)
{
	const struct snapshot *sample = &recording->sample;
	struct span span = span_of(sample, whole->ns);
	struct lines *lines = recording->lines;
	enum place place;

	if (recording->samples == 1) {
		whole->start = span.start;
		if (!range_add_dates(range, &span))
			return lines_fail(lines, "the recording does not say at what time of day it was made; give --from and --to as offsets, such as 90 or 1h30m");
	}
	whole->ns += span.ns;
	place = range_place(range, &span);
	/* A clock that is set back must leave no hole in the report. */
	if (place == PLACE_BEFORE && !report->samples)
		report_skip(report, sample);
	else if (place != PLACE_AFTER && report->span.offset_ns + report->span.ns == span.offset_ns)
		report_add(report, sample);
	for (enum table_id id = 0; id < nr_tables; id++)
		if (report->window.tables[id].count > MAX_ROWS)
			return lines_fail(lines, "more different %s lines than the limit of %d",
					  schema_of(id)->name, MAX_ROWS);
	return true;
}

/* Adds the samples in @range to @report. */
bool recording_read(struct recording *recording, const struct range *range, struct report *report)
{
	struct lines *lines = recording->lines;
	struct range dated = *range;
	struct span whole = {};

	while (recording_next(recording))
		if (!add_sample(recording, &whole, &dated, report))
			return false;
	if (!recording_is_usable(recording))
		return false;
	if (!report->samples) {
		/* This error replaces any about the cut. */
		*lines->error = '\0';
		return lines_fail(lines, "no sample lies between --from and --to; the recording runs %s",
				  span_describe(&whole).s);
	}
	report->partial = range->from.kind || range->to.kind;
	report->cut_short = !recording->done;
	report_finish(report);
	return true;
}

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
			 record_flags.to ? " before --to" : "");
}

int cmd_report(const struct options *options)
{
	struct report *report = report_new(&options->selection);
	struct output out;
	int status;

	die_on(recording_load(options->args[0], &record_flags.range, report));
	die_on(ask_subjects(attach, &report->window));
	if (options->selection.cgroup)
		die_on(check_cgroup(report, options->selection.cgroup, options->args[0]));
	output_open(&out, options->output, true);
	status = print_report(&out, options, report);
	output_close(&out);
	report_free(report);
	return status;
}
