// SPDX-License-Identifier: GPL-2.0
/*
 * At rest the counts must be equal. A margin exists only where vmstat was seen
 * to move: while the files were being read, or while probes were being switched.
 */
#include "core/model/report.h"

static void judge(struct vmstat_check *item, const struct snapshot *window)
{
	u64 margin = 0, moving = 0, difference;

	if (ROWS(window, scope))
		item->module = sum_rows(row, window, vmstat, counted, list_has(item->counters, row->name));
	for_each_row(row, window, vmstat) {
		if (!list_has(item->counters, row->name))
			continue;
		item->kernel += row->events;
		margin += row->unsure + row->moving;
		moving += row->moving;
	}
	/* Each CPU may also have been in an event that only one side had counted. */
	if (moving)
		margin += 2 * GET(window, machine)->nr_cpus;
	difference = MAX(item->module, item->kernel) - MIN(item->module, item->kernel);
	if (item->omits && item->module > item->kernel)
		margin = difference;
	item->verdict = !difference ? AGREES : difference <= margin ? IN_FLIGHT : DIFFERS;
}

/* Adds those of the @count @items whose figure was measured. */
void vmstat_compare(struct vmstat_checks *checks, const struct snapshot *window,
		    const struct summary *summary, struct vmstat_check *items, size_t count)
{
	for_each(item, items, count) {
		if (!has(summary, item->figure) || checks->count == MAX_VMSTAT_CHECKS)
			continue;
		judge(item, window);
		checks->items[checks->count++] = *item;
		checks->verdict = MAX(checks->verdict, item->verdict);
	}
}

void vmstat_compare_all(struct vmstat_checks *checks, const struct snapshot *window,
			const struct summary *summary)
{
	struct vmstat_check all[] = {
		{ "numa_hint_faults", "hint faults", summary->hints, FIGURE_HINTS, true },
		{ "numa_hint_faults_local", "local", summary->hints_local, FIGURE_HINTS },
		{ "numa_pte_updates", "PTEs", GET(window, scanner)->ptes, FIGURE_PTES },
		{ "pgmigrate_success", "pages", summary->pages, FIGURE_CALLS, true },
		{ "pgmigrate_fail", "failed", summary->failed_pages, FIGURE_CALLS },
		{ "numa_pages_migrated", "balanced", summary->balancer_pages, FIGURE_CALLS },
		{ "thp_fault_alloc,thp_fault_fallback", "THP faults", summary->thp_allocs,
		  FIGURE_THP, true, "those that lose a race to another thread or go to userfaultfd" },
	};

	*checks = (struct vmstat_checks) {};
	vmstat_compare(checks, window, summary, all, ARRAY_SIZE(all));
	call_subjects(check, checks, window, summary);
}
