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
	snapshot_free(&report->window);
	free(report);
}

static void point_add(struct point *sum, const struct point *point)
{
	sum->ns += point->ns;
	sum->hints += point->hints;
	sum->hints_local += point->hints_local;
	sum->pages += point->pages;
	sum->stall_ns += point->stall_ns;
	for (int i = 0; i < OCTAVES; i++) {
		sum->hint_octaves[i] += point->hint_octaves[i];
		sum->fault_octaves[i] += point->fault_octaves[i];
	}
}

/* @sum may be the first of @points. */
void timeline_merge(struct point *sum, const struct point *points, size_t count)
{
	*sum = points[0];
	for (size_t i = 1; i < count; i++)
		point_add(sum, &points[i]);
}

static void timeline_add(struct timeline *timeline, const struct point *point)
{
	if (timeline->samples++ % timeline->samples_per_point) {
		point_add(&timeline->points[timeline->count - 1], point);
		return;
	}
	if (timeline->count == MAX_POINTS) {
		timeline->count /= 2;
		timeline->samples_per_point *= 2;
		for (size_t i = 0; i < timeline->count; i++)
			timeline_merge(&timeline->points[i], &timeline->points[2 * i], 2);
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
	struct point point = {
		.start_ns = GET(sum, window)->ns,
		.ns = GET(window, window)->ns,
		.pages = pages_moved(window, BALANCER),
		.stall_ns = GET(window, process_total)->stall_ns,
	};

	snapshot_add(sum, window);
	if (ROWS(sum, process) > 2 * MAX_PROCESSES)
		snapshot_keep(sum, TABLE_process, MAX_PROCESSES, heavier_first);
	if (ROWS(sum, slow) > 2 * MAX_SLOW_EVENTS)
		snapshot_keep(sum, TABLE_slow, MAX_SLOW_EVENTS, slower_first);

	for_each_row(row, window, hint) {
		if (node_has_memory(sum, row->cpu_node))
			point.hints += row->count;
		if (row->cpu_node == row->memory_node)
			point.hints_local += row->count;
	}
	for_each_row(row, window, fault)
		hist_add_octaves(&row->hist, starts(row->class, "hint_") ? point.hint_octaves :
									    point.fault_octaves);
	timeline_add(&report->timeline, &point);
}

static double move_rate(const struct point *point)
{
	return point->ns ? (double)point->pages / point->ns : 0;
}

/*
 * Moves have died down once they stay under a tenth of their peak rate, and have
 * for a fifth of the window: scans come in bursts, so a short lull proves nothing.
 */
static void find_convergence(struct convergence *result, const struct timeline *timeline,
			     u64 window_ns)
{
	const struct point *point, *end = timeline->points + timeline->count;
	u64 most_hints = 0;
	double peak = 0;

	*result = (struct convergence) {};
	for (point = timeline->points; point < end; point++) {
		peak = MAX(peak, move_rate(point));
		most_hints = MAX(most_hints, point->hints);
	}
	for (point = timeline->points; point < end; point++) {
		if (move_rate(point) > peak / 10)
			result->settled_ns = point->start_ns + point->ns;
		/* A handful of faults gives no percentage worth quoting. */
		if (point->hints <= most_hints / 50)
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
