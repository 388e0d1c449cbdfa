// SPDX-License-Identifier: GPL-2.0
/*
 * Before 5.14 the balancer moves a THP on a path of its own, which fires no
 * tracepoint. The probes run in the faulting thread, with preemption off.
 */
#include "compat/migrate.h"
#include "core/events/migration.h"
#include "core/probes/balancer.h"
#include "core/probes/threads.h"
#include "hooks/clock.h"

#ifdef NC_HAVE_THP_OWN_PATH
/* migrate_misplaced_transhuge_page(mm, vma, pmd, entry, address, page, node) */
static void nc_on_thp_move(const unsigned long *args)
{
	unsigned int flags = NC_CALL_BALANCER | NC_CALL_UNTRACED;
	struct nc_thread *thread = nc_thread_claim();

	if (nc_phased_flag())
		flags |= NC_CALL_PHASED | NC_CALL_AT_LARGE;
	if (nc_call_start(thread, MR_NUMA_MISPLACED, flags, nc_now()))
		nc_hint_want(thread, args[6], nc_likely_obstacle((void *)args[5], (void *)args[1]));
	else
		nc_lose(NC_MIGRATION_NO_SLOT);
}

/* task_numa_fault(cpupid, node, pages, flags). 4.10 passes the wrong flags, so the node decides. */
static void nc_on_thp_move_end(const unsigned long *args)
{
	struct nc_thread *thread = nc_thread_find();
	struct nc_call *call = nc_open_call(thread);
	struct nc_outcome outcome = {};

	if (!call || !(call->flags & NC_CALL_UNTRACED))
		return;
	if (call->nr_tallies && call->tallies[0].dst == (int)args[1])
		outcome.moved_pages = args[2];
	else if (call->seen_pages)
		nc_call_undo(call);	/* vmstat then counts no failure */
	else
		outcome.failed_pages = args[2];
	nc_call_finish(thread, MR_NUMA_MISPLACED, outcome, nc_now());
}
#endif

struct nc_probe nc_thp_move_probes[] = {
#ifdef NC_HAVE_THP_OWN_PATH
	{
		.name = "thp_move_end",
		.lacks = NC_LACKS(CONFIG_NUMA_BALANCING),
		.needs = "migration_start",
		.hook = { NC_ENTRY, "task_numa_fault", nc_on_thp_move_end },
	}, {
		.name = "thp_move",
		.lacks = NC_LACKS(CONFIG_TRANSPARENT_HUGEPAGE),
		.needs = "thp_move_end",
		.hook = { NC_ENTRY, "migrate_misplaced_transhuge_page", nc_on_thp_move },
	},
#endif
	{}
};
