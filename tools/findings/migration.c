// SPDX-License-Identifier: GPL-2.0
/* The rules on migrations of any reason, and on events that the module could not time. */
#include "findings/rules.h"

static char *compaction(const struct facts *facts)
{
	const struct summary *sum = facts->sum;
	u64 by_kcompactd = sum_rows(row, facts->window, process, pages_migrated,
				    starts(row->comm, "kcompactd"));

	if (sum->compaction_pages < MIN_PAGES || sum->compaction_pages <= sum->pages / 2)
		return NULL;
	return aprintf("Most of pgmigrate_success comes from compaction: it moved %llu of %llu pages, and the balancer moved %llu. %s",
		       sum->compaction_pages, sum->pages, sum->balancer_pages,
		       by_kcompactd > sum->compaction_pages / 2 ?
		       "kcompactd moved most of them, in the background." :
		       "Processes moved most themselves, to get a large page or by writing to vm.compact_memory; --sort moved shows which.");
}

/* The reason that had four fifths of all migration time, or NULL. */
static const char *main_reason(const struct snapshot *window)
{
	u64 total_ns = sum_rows(row, window, migration, total_ns, true);

	for_each_row(calls, window, calls)
		if (sum_rows(row, window, migration, total_ns, same(row->reason, calls->reason)) >
		    total_ns - total_ns / 5)
			return calls->reason;
	return NULL;
}

static char *migration_waits(const struct facts *facts)
{
	const char *reason = main_reason(facts->window);
	const struct summary *sum = facts->sum;

	if (sum->waits < 10 || !time_matters(facts, sum->stall.wait_ns) ||
	    sum->stall.wait_ns < sum->stall.total_ns / 10)
		return NULL;
	return aprintf("Threads waited %s, in %llu faults, for pages that another thread was migrating. %s",
		       text_ns(sum->stall.wait_ns).s, sum->waits, reason ? name_mover(reason).s :
		       "The moves had several reasons; --sort moved shows which processes made them.");
}

/*
 * A migration also goes untimed if it nests too deep, where a larger table would not help. So
 * where faults are timed, some of them must have found the table full too.
 */
static char *lost_events(const struct facts *facts)
{
	u64 faults = GET(facts->window, lost, .kind = "fault_no_slot")->count;
	u64 calls = GET(facts->window, lost, .kind = "migration_no_slot")->count;

	if (!(has(facts->sum, FIGURE_FAULTS) ? faults : faults + calls))
		return NULL;
	return aprintf("%llu events were not timed, because the module's table of %llu threads had no room."
		       REMEDY(lost_events, "reload the module with a larger max_tasks."),
		       faults + calls, GET(facts->window, module)->max_tasks);
}

const struct rule migration_rules[] = {
	{ 600, "compaction", .judge = compaction },
	{ 630, "migration_waits", .judge = migration_waits },
	{ 900, "lost_events", .judge = lost_events },
	{}
};
