// SPDX-License-Identifier: GPL-2.0
/*
 * At rest the counts must be equal. A margin exists only where vmstat was seen
 * to move: while the files were being read, or while probes were being switched.
 */
#include "core/model/audit.h"

static void judge(struct audit *item, const struct snapshot *window)
{
	u64 margin = 0, moving = 0, difference;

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

void audit_window(struct audits *audits, const struct snapshot *window,
		  const struct summary *summary)
{
	const struct tier_moves_row *tiers = &summary->tiers;
	struct audit all[MAX_AUDITS] = {
		{ "numa_hint_faults", "hint faults", summary->hints, FIGURE_HINTS, true },
		{ "numa_hint_faults_local", "local", summary->hints_local, FIGURE_HINTS },
		{ "numa_pte_updates", "PTEs", GET(window, scanner)->ptes, FIGURE_PTES },
		{ "pgmigrate_success", "pages", summary->pages, FIGURE_CALLS, true },
		{ "pgmigrate_fail", "failed", summary->failed_pages, FIGURE_CALLS },
		{ "numa_pages_migrated", "balanced", summary->balancer_pages, FIGURE_CALLS },
		{ "thp_fault_alloc,thp_fault_fallback", "THP faults", summary->thp_allocs,
		  FIGURE_THP, true, "those that lose a race to another thread or go to userfaultfd" },
		{ "pgpromote_success", "promoted", tiers->promoted_pages, FIGURE_TIERING, false,
		  "those of mode 1, and before Linux 5.18 all" },
		{ "pgdemote_kswapd", "demoted by kswapd", tiers->kswapd_pages, FIGURE_TIERING },
		{ "pgdemote_direct,pgdemote_khugepaged,pgdemote_proactive", "demoted by others",
		  GET(window, demotion, "process")->pages, FIGURE_TIERING },
	};

	*audits = (struct audits) {};
	for_each_in(item, all) {
		if (!has(summary, item->figure) || (item->figure == FIGURE_TIERING && !summary->tiered))
			continue;
		judge(item, window);
		audits->items[audits->count++] = *item;
		audits->verdict = MAX(audits->verdict, item->verdict);
	}
}
