// SPDX-License-Identifier: GPL-2.0
/*
 * NUMA hint faults, and the moves that they ask for. The probes run in the
 * faulting thread, with preemption off and the page table locked.
 */
#include "compat/migrate.h"
#include "core/hint.h"
#include "probes/balancer.h"
#include "probes/fates.h"
#include "probes/mapping.h"
#include "probes/probe.h"
#include "probes/threads.h"
#include "sinks/counters.h"

#include <trace/events/migrate.h>

static noinline void nc_judge_hint(struct nc_thread *thread, const struct vm_area_struct *vma)
{
	thread->hint.futility = nc_futility_of(vma, thread->hint.src);
	nc_note_mapping(thread, vma);
}

static noinline void nc_hint_slowly(nc_folio_t *folio, const struct vm_area_struct *vma,
				    unsigned long address)
{
	struct nc_thread *thread = nc_thread_claim();
	int node = folio_nid(folio);
	bool local = node == numa_node_id();

	if (nc_fates_are_hooked())
		nc_fates_note_hint(folio, local);
	if (nc_hint_seen(thread, address, node, folio_order(folio), local))
		nc_judge_hint(thread, vma);
}

/* mpol_misplaced(folio, vmf or vma, address): one call per numa_hint_faults. */
static void nc_on_hint(const unsigned long *args)
{
	nc_folio_t *folio = (void *)args[0];
	const struct vm_area_struct *vma = nc_misplaced_vma(args[1]);
	struct nc_cpu *cpu = nc_this_cpu();
	int node = folio_nid(folio), here = cpu->node;
	struct nc_thread *thread;
	bool at_hand = nc_thread_at_hand(cpu, &thread);

	nc_add(&cpu->hints[node], 1);
	if (unlikely(!at_hand || nc_fates_are_hooked() || folio_order(folio) ||
		     !nc_hint_is_first(thread, args[2], 0) || thread->move_pending)) {
		nc_hint_slowly(folio, vma, args[2]);
		return;
	}
	nc_hint_enter(thread, args[2], node, 0, node == here);
	if (unlikely(vma->vm_file || !nc_is_free_to_come(vma, node, here)))
		nc_judge_hint(thread, vma);
}

/* migrate_misplaced_*(folio, vma, node): the policy wants the folio moved. */
static __always_inline void nc_want(struct nc_thread *thread, const unsigned long *args)
{
	if (thread)
		nc_hint_want(thread, args[2], nc_likely_obstacle((void *)args[0], (void *)args[1]));
}

NC_FREQUENT(nc_on_want, nc_want, nc_thread_find)

#ifdef NC_HAVE_RATE_LIMIT
/* Until 4.19, a node took only so many pages in each tenth of a second. */
static void nc_on_limit(void *hook, struct task_struct *task, int node, unsigned long pages)
{
	struct nc_thread *thread;

	check_trace_callback_type_mm_numa_migrate_ratelimit(nc_on_limit);
	if (!nc_hook_enter(hook))
		return;
	thread = nc_thread_find();
	if (thread)
		nc_hint_limited(thread);
	nc_hook_exit();
}
#endif

struct nc_probe nc_hint_probes[] = {
	{
		.name = "hints",
		.groups = NC_GROUP_HINTS | NC_GROUP_FATES,
		.lacks = NC_LACKS(CONFIG_NUMA_BALANCING),
		.witness = "numa_hint_faults",
		.hook = { NC_ENTRY, "mpol_misplaced", nc_on_hint },
	}, {
		.name = "outcomes",
		.groups = NC_GROUP_HINTS | NC_GROUP_FATES,
		.lacks = NC_LACKS(CONFIG_NUMA_BALANCING),
		.needs = "migration_start",
		.witness = NC_MOVE_WITNESS,
		.hook = { NC_ENTRY, NC_SYM_MISPLACED, nc_on_want },
	},
#ifdef NC_HAVE_RATE_LIMIT
	{
		.name = "rate_limit",
		.groups = NC_GROUPS_MIGRATING,
		.lacks = NC_LACKS(CONFIG_NUMA_BALANCING),
		.hook = { NC_TRACEPOINT, "mm_numa_migrate_ratelimit", .on_trace = nc_on_limit },
	},
#endif
	{}
};
