// SPDX-License-Identifier: GPL-2.0
/* Reads the two sides. Each is a recording, or a folder of runs and of folders of runs. */
#include <dirent.h>

#include "compare/diff.h"
#include "record/record.h"
#include "runs/runs.h"

const char *const side_names[] = { "old", "new" };

static struct workload *workload_named(struct diff *diff, const char *name)
{
	struct workload *added;

	for_each(workload, diff->workloads, diff->nr_workloads)
		if (same(workload->name, name))
			return workload;
	added = push(diff->workloads, diff->nr_workloads);
	*added = (struct workload) { aprintf("%s", name) };
	return added;
}

static struct error *load_run(struct diff_side *side, const struct options *options, const char *path)
{
	struct report *report = report_new(&options->selection);

	spare_input(options->output, path);
	/* NOLINTNEXTLINE(bugprone-sizeof-expression) */
	*push(side->reports, side->count) = report;
	return recording_load(path, &chosen_range, report);
}

/* A flight recorder's folder is one recording. */
static bool is_folder(const char *path)
{
	struct stat status;

	return !same(path, "-") && !stat(path, &status) && S_ISDIR(status.st_mode) && !has_parts(path);
}

static int is_visible(const struct dirent *entry)
{
	return *entry->d_name != '.';
}

static struct error *load_folder(struct diff *diff, const struct options *options, int side,
				 const char *folder, const char *workload)
{
	struct dirent **entries __free = NULL;
	int count = scandir(folder, &entries, is_visible, versionsort);
	struct error *error = NULL;

	if (count < 0)
		return error_new("cannot read %s: %s", folder, strerror(errno));
	if (!count && !*workload)
		return error_new("the folder %s has no recording", folder);
	for_each(entry, entries, count) {
		char *path __free = aprintf("%s/%s", folder, (*entry)->d_name);

		if (!*workload && is_folder(path))
			error = error ?: load_folder(diff, options, side, path, (*entry)->d_name);
		else
			error = error ?: load_run(&workload_named(diff, workload)->sides[side], options, path);
		free(*entry);
	}
	return error;
}

static bool has_failed(const struct report *report)
{
	const struct run_row *run = GET(&report->window, run);

	return ROWS(&report->window, run) && !report->partial &&
	       (!run->ended || run->status || run->interrupted);
}

/* A kernel without a feature has none of its events, though no probe can count them. */
static u64 measured_in(const struct report *report)
{
	const struct machine_row *machine = GET(&report->window, machine);
	u64 measured = report->summary.measured;

	if (measured & FIGURE_FAULTS && machine->balancing == BALANCING_NOT_BUILT)
		measured |= FIGURE_HINTS | FIGURE_OUTCOMES | FIGURE_SCANS;
	if (measured & FIGURE_FAULTS && same(machine->thp, THP_NOT_BUILT))
		measured |= FIGURE_THP;
	if (ROWS(&report->window, run) && !report->partial && !has_failed(report))
		measured |= FIGURE_RUN;
	return measured;
}

/* A run that failed did other work than the rest. If all failed, they are all there is to show. */
static void sift_runs(struct diff *diff, struct workload *workload, int which)
{
	struct diff_side *side = &workload->sides[which];
	size_t failed = 0, kept = 0, count = side->count;

	for_each(report, side->reports, count)
		failed += has_failed(*report);
	side->measured = ~0ULL;
	for_each(report, side->reports, count) {
		if (failed < count && has_failed(*report)) {
			report_free(*report);
			continue;
		}
		side->measured &= measured_in(*report);
		side->reports[kept++] = *report;
	}
	side->count = kept;
	side->failed = failed == count;
	diff->incomplete |= side->failed;
	if (failed || !count)
		remark(&diff->notes, "%s%s%s: %s", side_names[which], *workload->name ? "/" : "",
		       workload->name, !count ? "there is no run of this workload" :
		       side->failed ? "the command never succeeded, so it has no time or score" :
		       phrase("left out %zu of %zu runs, which failed or were cut short", failed, count).s);
}

struct error *diff_load(struct diff *diff, const struct options *options)
{
	struct error *error = NULL;
	bool any = false;

	for (int side = OLD; side <= NEW && !error; side++)
		error = is_folder(options->args[side]) ?
			load_folder(diff, options, side, options->args[side], "") :
			load_run(&workload_named(diff, "")->sides[side], options, options->args[side]);
	for_each(workload, diff->workloads, error ? 0 : diff->nr_workloads) {
		sift_runs(diff, workload, OLD);
		sift_runs(diff, workload, NEW);
		any |= fewest_runs(workload) > 0;
	}
	if (!error && !any)
		return error_new("%s and %s have no workload in common; give each its recordings, or folders of the same names",
				 options->args[OLD], options->args[NEW]);
	return error;
}
