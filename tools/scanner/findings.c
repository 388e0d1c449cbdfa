// SPDX-License-Identifier: GPL-2.0
/* The rule on processes that lose more to the balancer's scans than to its hint faults. */
#include "findings/findings.h"

static bool scans_dominate(const struct facts *facts, const struct process_row *row, u64 ns)
{
	/* A settled process is still scanned now and then; the kernel's own cap is 3%. */
	u64 min_ns = MAX(25 * NS_PER_MS, facts->sum->window_ns / 200);
	const struct slow_row *longest;
	struct snapshot own;

	/* If hint faults are not timed, scans always seem to be the whole stall. */
	if (!has(facts->wider_sum, FIGURE_HINT_TIME) || ns < min_ns || ns <= row->stall_ns / 2)
		return false;
	/* Latency is wall time, so any one scan may have been slow only for being preempted. */
	own = rows_of(facts, slow, row->pid);
	longest = max_row(slow, &own, slow, latency_ns, same(slow->kind, "scan"));
	return !longest || minus(ns, longest->latency_ns) >= min_ns;
}

static char *scanner_dominates(const struct facts *facts, const struct victim *victim)
{
	/* A process that takes no hint fault may have such a policy already. */
	return aprintf("%s loses more time to the balancer's scans than to its hint faults: scans took %s of the %s that it stalled.%s",
		       victim->name.s, text_ns(victim->amount).s,
		       text_ns(MAX(victim->row.stall_ns, victim->amount)).s,
		       !victim->row.hint_faults ? "" :
		       REMEDY(scanner_dominates, "start it under numactl --localalloc, which stops the scans. Its pages then no longer follow its threads."));
}

const struct rule scanner_rules[] = {
	{ 51, "scanner_dominates", scanner_dominates, scans_dominate, FIELD(scan_ns), .explains = balancing_cost_ns },
	{}
};
