// SPDX-License-Identifier: GPL-2.0
/* Adds windows up, in bounded memory. */
#include "core/model/reconcile.h"
#include "core/model/report.h"

#define MAX_SLOW_EVENTS 1024

struct report *report_new(const struct selection *selection)
{
	struct report *report = must(calloc(1, sizeof(*report)));

	report->selection = *selection;
	return report;
}

/* As payers_list(), but never by cgroup. @usual_sort, unless NULL, holds if the user chose none. */
struct payer *report_processes(const struct report *report, const struct sort_key *usual_sort,
			       size_t limit)
{
	struct selection selection = report->selection;

	selection.by_cgroup = false;
	if (usual_sort && !selection.sorted)
		selection.sort = usual_sort;
	return payers_list(&report->payers, &report->window, &selection, limit);
}

void report_free(struct report *report)
{
	if (!report)
		return;
	snapshot_free(&report->window);
	snapshot_free(&report->first);
	ledger_free(&report->payers.ledger);
	free(report);
}

int slower_first(const void *a, const void *b, void *unused)
{
	return COMPARE((*(struct slow_row *const *)b)->latency_ns,
		       (*(struct slow_row *const *)a)->latency_ns);
}

static u64 latency_of(const void *row, const void *unused)
{
	return ((const struct slow_row *)row)->latency_ns;
}

static void add_state(struct report *report, const struct snapshot *window)
{
	ledger_bound(&report->payers.ledger, report->selection.cgroup);
	for_each_row(row, window, cgroup)
		ledger_name(&report->payers.ledger, row);
	for (enum table_id id = 0; id < NR_TABLES; id++)
		if (schema_of(id)->presence == STATE && id != TABLE_cgroup)
			snapshot_add_table(&report->window, window, id);
}

/* For a sample before the report's start, which may say what later ones do not repeat. */
void report_skip(struct report *report, const struct snapshot *window)
{
	report->span.offset_ns += GET(window, window)->ns;
	add_state(report, window);
}

static void add_point(struct report *report, const struct snapshot *window)
{
	struct point_row point = {
		.start_ns = report->span.ns,
		.window_ns = GET(window, window)->ns,
		.hint_faults = sum_rows(row, window, hint, count,
					node_has_memory(&report->window, row->cpu_node)),
		.hint_local = sum_rows(row, window, hint, count, row->cpu_node == row->memory_node),
		.pages_migrated = pages_moved(window, BALANCER),
		.stall_ns = GET(window, process_total)->stall_ns,
	};

	for_each_in(table, fault_tables)
		for_each_fault(row, window, *table)
			hist_add_octaves(&row->hist, starts(row->class, "hint_") ?
					 point.hint_octaves : point.fault_octaves);
	timeline_add(&report->timeline, &point);
	report->span.ns += point.window_ns;
}

static bool same_settings(const struct machine_row *a, const struct machine_row *b)
{
	return a->balancing == b->balancing && same(a->thp, b->thp) &&
	       same(a->thp_defrag, b->thp_defrag) && same(a->thp_sizes, b->thp_sizes) &&
	       same(a->demotion, b->demotion) && same(a->zone_reclaim_mode, b->zone_reclaim_mode);
}

void report_add(struct report *report, const struct snapshot *window)
{
	struct snapshot *sum = &report->window;
	bool first = !report->timeline.samples;

	if (first) {
		report->span = span_of(window, report->span.offset_ns);
		report->span.ns = 0;
		snapshot_add_table(&report->first, window, TABLE_vmstat);
	} else if (ROWS(window, machine)) {
		report->settings_changed |= !same_settings(GET(sum, machine), GET(window, machine));
	}
	add_state(report, window);
	for (enum table_id id = 0; id < NR_TABLES; id++) {
		if (schema_of(id)->presence == MOMENT)
			snapshot_clear(sum, id);
		if (schema_of(id)->presence != STATE && id != TABLE_process && id != TABLE_evicted)
			snapshot_add_table(sum, window, id);
	}
	payers_add(&report->payers, sum, window, &report->selection);
	if (ROWS(sum, slow) > 2 * MAX_SLOW_EVENTS)
		snapshot_keep(sum, TABLE_slow, MAX_SLOW_EVENTS, latency_of, NULL);
	/* What one sample missed at its end the next one has, so only the outer ends are unsure. */
	for_each_row(row, sum, vmstat) {
		const struct vmstat_row *start = snapshot_get(&report->first, TABLE_vmstat, row);
		const struct vmstat_row *end = snapshot_get(window, TABLE_vmstat, row);

		row->moving = start->moving + (first ? 0 : end->moving);
	}
	add_point(report, window);
}

/* For a @window between two samples. The gap has two more ends at which counts were in flight. */
void report_leave_out(struct report *report, const struct snapshot *window)
{
	snapshot_add_table(&report->first, window, TABLE_vmstat);
}

void report_finish(struct report *report)
{
	payers_finish(&report->payers, &report->window, &report->selection);
	tiers_infer(&report->window);
	reconcile_machine(&report->window);
	summarize(&report->summary, &report->window);
	reconcile_payers(&report->window, &report->payers.ledger, &report->timeline,
			 &report->summary);
	audit_window(&report->audits, &report->window, &report->summary);
	trend_find(&report->trend, &report->timeline);
	findings_judge(&report->findings, &report->window, &report->summary,
		       &report->payers.ledger);
}

struct report *report_of(const struct snapshot *window, const struct selection *selection)
{
	struct report *report = report_new(selection);

	report_add(report, window);
	report_finish(report);
	return report;
}
