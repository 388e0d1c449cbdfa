// SPDX-License-Identifier: GPL-2.0
/*
 * At rest the counts must be equal. A margin exists only where vmstat was seen
 * to move: while the files were being read, or while probes were being switched.
 */
#include "model/audit.h"

static void audit(struct audits *audits, const struct snapshot *window, const char *name,
		  const char *label, u64 module)
{
	struct audit *item = &audits->items[audits->count++];
	u64 margin = 0, moving = 0, difference;

	*item = (struct audit) { name, label, module };
	for_each_row(row, window, vmstat) {
		if (!list_has(name, row->name))
			continue;
		item->kernel += row->events;
		margin += row->unsure + row->moving;
		moving += row->moving;
	}
	/* Each CPU may also have been in an event that only one side had counted. */
	if (moving)
		margin += 2 * GET(window, machine)->nr_cpus;
	difference = MAX(module, item->kernel) - MIN(module, item->kernel);
	item->verdict = !difference ? AGREES : difference <= margin ? IN_FLIGHT : DIFFERS;
	audits->verdict = MAX(audits->verdict, item->verdict);
}

void audit_window(struct audits *audits, const struct snapshot *window,
		  const struct summary *summary)
{
	*audits = (struct audits) {};
	if (summary->has[FIGURE_HINTS]) {
		audit(audits, window, "numa_hint_faults", "hint faults", summary->hints);
		audit(audits, window, "numa_hint_faults_local", "local", summary->hints_local);
	}
	if (summary->has[FIGURE_PTES])
		audit(audits, window, "numa_pte_updates", "PTEs", GET(window, scanner)->ptes);
	if (summary->has[FIGURE_CALLS]) {
		audit(audits, window, "pgmigrate_success", "pages", summary->pages);
		audit(audits, window, "pgmigrate_fail", "failed", summary->failed_pages);
		audit(audits, window, "numa_pages_migrated", "balanced", summary->balancer_pages);
	}
	if (summary->has[FIGURE_THP])
		audit(audits, window, "thp_fault_alloc,thp_fault_fallback", "THP faults",
		      summary->thp_allocs);
}
