// SPDX-License-Identifier: GPL-2.0
/*
 * NUMA hint faults, and the moves that they ask for. The probes run in the
 * faulting thread, with preemption off and the page table locked.
 */
#include "compat/migrate.h"
#include "core/probes/balancer.h"
#include "core/probes/faults.h"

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
	struct nc_cpu *cpu = nc_this_cpu();

	while ((cpu = nc_next_cpu(cpu, nc_own_scopes())))
		nc_add(&cpu->hints[node], 1);
	nc_subjects_folio(hint, folio, local);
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
	bool cached = nc_thread_is_cached(cpu, &thread);

	nc_add(&cpu->hints[node], 1);
	if (unlikely(!cached || nc_subjects_ask(wants_folios) || nc_subjects_ask(may_be_scoped) ||
		     folio_order(folio) || !nc_hint_is_first(thread, args[2], 0) ||
		     thread->move_pending)) {
		nc_hint_slowly(folio, vma, args[2]);
		return;
	}
	nc_hint_seen(thread, args[2], node, 0, node == here);
	if (unlikely(vma->vm_file || !nc_is_free_to_come(vma, node, here)))
		nc_judge_hint(thread, vma);
}

/* migrate_misplaced_*(folio, vma, node): the policy wants the folio moved. */
static __always_inline void nc_want(struct nc_thread *thread, const unsigned long *args)
{
	if (thread)
		nc_hint_want(thread, args[2], nc_likely_obstacle((void *)args[0], (void *)args[1]));
}

NC_FREQUENT(nc_on_want, nc_want)

#ifdef NC_HAVE_RATE_LIMIT
/* Until 4.19, a node took only so many pages in each tenth of a second. */
static void nc_on_limit(void *hook, struct task_struct *task, int node, unsigned long pages)
{
	check_trace_callback_type_mm_numa_migrate_ratelimit(nc_on_limit);
	nc_gated(hook, nc_hint_limited(nc_thread_find()));
}
#endif

struct nc_probe nc_hint_probes[] = {
	{
		.name = "hints",
		.vmstat = "numa_hint_faults",
		.hook = { NC_ENTRY, "mpol_misplaced", nc_on_hint },
	}, {
		.name = "outcomes",
		.needs = "migration_start",
		.vmstat = NC_MOVE_VMSTAT,
		.hook = { NC_ENTRY, NC_SYM_MISPLACED, nc_on_want },
	},
#ifdef NC_HAVE_RATE_LIMIT
	{
		.name = "rate_limit",
		.groups = NC_GROUPS_MIGRATING,
		.hook = { NC_TRACEPOINT, "mm_numa_migrate_ratelimit", .on_trace = nc_on_limit },
	},
#endif
	{}
};
