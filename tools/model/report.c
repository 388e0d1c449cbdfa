// SPDX-License-Identifier: GPL-2.0
/* Adds windows up, in bounded memory, and finds when the balancer settled. */
#include "model/report.h"

/* What is dropped stays in the totals: processes go to "other". */
#define MAX_PROCESSES 16384
#define MAX_SLOW_EVENTS 1024

struct report *report_new(const struct selection *selection)
{
	struct report *report = must(calloc(1, sizeof(*report)));

	report->selection = *selection;
	report->timeline.samples_per_point = 1;
	return report;
}

void report_free(struct report *report)
{
	if (report)
		snapshot_free(&report->window);
	free(report);
}

struct point_row timeline_merge(const struct point_row *points, size_t count)
{
	struct point_row sum = points[0];

	for (size_t i = 1; i < count; i++)
		row_add(TABLE_point, &sum, &points[i]);
	return sum;
}

static void timeline_add(struct timeline *timeline, const struct point_row *point)
{
	if (timeline->samples++ % timeline->samples_per_point) {
		row_add(TABLE_point, &timeline->points[timeline->count - 1], point);
		return;
	}
	if (timeline->count == MAX_POINTS) {
		timeline->count /= 2;
		timeline->samples_per_point *= 2;
		for (size_t i = 0; i < timeline->count; i++)
			timeline->points[i] = timeline_merge(&timeline->points[2 * i], 2);
	}
	timeline->points[timeline->count++] = *point;
}

static int heavier_first(const void *a, const void *b)
{
	return COMPARE(process_weight(*(struct process_row *const *)b),
		       process_weight(*(struct process_row *const *)a));
}

int slower_first(const void *a, const void *b)
{
	return COMPARE((*(struct slow_row *const *)b)->latency_ns,
		       (*(struct slow_row *const *)a)->latency_ns);
}

void report_add(struct report *report, const struct snapshot *window)
{
	struct snapshot *sum = &report->window;
	struct point_row point = {
		.start_ns = GET(sum, window)->ns,
		.window_ns = GET(window, window)->ns,
		.hint_local = sum_rows(row, window, hint, count, row->cpu_node == row->memory_node),
		.pages_migrated = pages_moved(window, BALANCER),
		.stall_ns = GET(window, process_total)->stall_ns,
	};

	snapshot_add(sum, window);
	if (ROWS(sum, process) > 2 * MAX_PROCESSES)
		snapshot_keep(sum, TABLE_process, MAX_PROCESSES, heavier_first);
	if (ROWS(sum, slow) > 2 * MAX_SLOW_EVENTS)
		snapshot_keep(sum, TABLE_slow, MAX_SLOW_EVENTS, slower_first);

	point.hint_faults = sum_rows(row, window, hint, count, node_has_memory(sum, row->cpu_node));
	for_each_row(row, window, fault)
		hist_add_octaves(&row->hist, starts(row->class, "hint_") ? point.hint_octaves :
									    point.fault_octaves);
	timeline_add(&report->timeline, &point);
}

static double move_rate(const struct point_row *point)
{
	return point->window_ns ? (double)point->pages_migrated / point->window_ns : 0;
}

/*
 * Moves have died down once they stay under a tenth of their peak rate, and have
 * for a fifth of the window: scans come in bursts, so a short lull proves nothing.
 */
static void find_convergence(struct convergence *result, const struct timeline *timeline,
			     u64 window_ns)
{
	u64 most_hints = 0;
	double peak = 0;

	*result = (struct convergence) {};
	for_each(point, timeline->points, timeline->count) {
		peak = MAX(peak, move_rate(point));
		most_hints = MAX(most_hints, point->hint_faults);
	}
	for_each(point, timeline->points, timeline->count) {
		if (move_rate(point) > peak / 10)
			result->settled_ns = point->start_ns + point->window_ns;
		/* A handful of faults gives no percentage worth quoting. */
		if (point->hint_faults <= most_hints / 50)
			continue;
		if (result->first)
			result->last = point;
		else
			result->first = point;
	}
	if (!result->last)
		result->first = NULL;
	result->moved = peak > 0 && timeline->count > 1;
	result->settled = result->moved && result->settled_ns <= window_ns - window_ns / 5;
}

void report_finish(struct report *report)
{
	summarize(&report->summary, &report->window);
	audit_window(&report->audits, &report->window, &report->summary);
	find_convergence(&report->convergence, &report->timeline, report->summary.window_ns);
	findings_judge(&report->findings, &report->window, &report->summary);
}

struct report *report_of(const struct snapshot *window, const struct selection *selection)
{
	struct report *report = report_new(selection);

	report_add(report, window);
	report_finish(report);
	return report;
}
