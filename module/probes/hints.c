// SPDX-License-Identifier: GPL-2.0
/*
 * NUMA hint faults, and what becomes of the moves that they ask for. The probes
 * run in the faulting thread, with preemption off and the page table locked.
 */
#include <linux/mm.h>

#include "probes/probes.h"
#include "stats/processes.h"

/* A fault later than this is no consequence of the move. */
#define NC_FOLLOWUP_JIFFIES HZ

/* The balancer's own test: it leaves a node alone once no zone is above its high mark. */
static bool nc_node_is_full(int node, unsigned long pages)
{
	struct zone *zones = NODE_DATA(node)->node_zones, *zone;

	for (zone = zones; zone < zones + MAX_NR_ZONES; zone++)
		/* These change as we look; the cause is a judgement, the count is exact. */
		if (data_race(populated_zone(zone) && zone_page_state(zone, NR_FREE_PAGES) >
			      high_wmark_pages(zone) + zone->lowmem_reserve[ZONE_MOVABLE] +
			      zone->nr_reserved_highatomic + pages))
			return false;
	return true;
}

static void nc_hint_stayed(struct nc_hint *hint, enum nc_stage stage)
{
	enum nc_cause cause = stage == NC_REFUSED ? hint->cause : NC_BUSY;

	if (cause == NC_BUSY && nc_node_is_full(hint->dst, BIT(hint->order)))
		cause = NC_NODE_FULL;
	nc_add_shared(&nc_pair(hint->src, hint->dst)->stayed_pages[stage][cause], BIT(hint->order));
}

/* The thread has gone on to something else, and its wanted move never started. */
void nc_hint_refused(struct nc_task *task)
{
	nc_hint_stayed(&task->hint, NC_REFUSED);
	task->hint.pending = false;
}

/* The balancer's migration call has ended. True if a timed fault will charge for it. */
bool nc_hint_migrated(struct nc_task *task, unsigned long pages, u64 ns)
{
	struct nc_totals *totals = &nc_this_cpu()->totals;
	struct nc_hint *hint = &task->hint;

	if (hint->pending && pages)
		task->moved = (struct nc_moved) {
			.address = hint->address,
			.deadline = jiffies + NC_FOLLOWUP_JIFFIES,
			.shift = PAGE_SHIFT + hint->order,
		};
	else if (hint->pending)
		nc_hint_stayed(hint, NC_FAILED);
	hint->pending = false;
	if (!hint->timed) {
		nc_add(&totals->outside_ns, ns);
		return false;
	}
	nc_add(&totals->in_fault_ns, ns);
	hint->moved_pages += pages;
	hint->migrate_ns += ns;
	return true;
}

/* mpol_misplaced(folio, vmf or vma, address): one call per numa_hint_faults. */
static void nc_on_hint(struct ftrace_regs *regs)
{
	struct folio *folio = (void *)nc_arg(regs, 0);
	unsigned long address = nc_arg(regs, 2);
	unsigned int order = folio_order(folio);
	struct nc_task *task = nc_task_claim();
	struct nc_cpu *cpu = nc_this_cpu();
	int node = folio_nid(folio);
	bool local = node == numa_node_id();

	nc_add(&cpu->hints[node], 1);
	if (task) {
		if (unlikely(task->hint.pending))
			nc_hint_refused(task);
		/* A second hint in one fault leaves the first to describe it. */
		if (likely(!task->hint.timed))
			task->hint = (struct nc_hint) {
				.address = address, .src = node, .dst = node, .order = order,
			};
	}
	if (nc_in_fault(task, address, order ? PMD_SHIFT : PAGE_SHIFT) && !task->hint.timed) {
		task->hint.timed = true;
		task->fault.marks |= NC_MARK_HINT | (local ? NC_MARK_LOCAL : 0);
		return;
	}
	nc_add(&cpu->totals.untimed_hints, 1);
	nc_charge((struct nc_cost) { .hint_faults = 1, .hint_local = local }, node, node);
}

struct nc_probe nc_probe_hints = {
	.name = "hints",
	.groups = NC_GROUP_HINTS,
	.lacks = NC_LACKS(CONFIG_NUMA_BALANCING),
	.hook = { &nc_entry_hook, "mpol_misplaced", .on_entry = nc_on_hint },
};

/* The folio may be gone once a refusal is known, so its likely cause is noted now. */
void nc_hint_want(struct nc_task *task, struct folio *folio, struct vm_area_struct *vma, int node)
{
	struct nc_hint *hint = &task->hint;
	bool file = folio_is_file_lru(folio);

	hint->pending = true;
	hint->dst = node;
	if ((file ? vma->vm_flags & VM_EXEC : NC_SHARED_THP_STAYS && hint->order) &&
	    nc_folio_mapcount(folio) > 1)
		hint->cause = NC_SHARED;
	else if (file && folio_test_dirty(folio))
		hint->cause = NC_DIRTY;
	if (hint->timed)
		task->fault.marks |= NC_MARK_WANTED;
}

/* migrate_misplaced_*(folio, vma, node): the policy wants the folio moved. */
static void nc_on_want(struct ftrace_regs *regs)
{
	struct nc_task *task = nc_task_find();

	/* Without an address, the hint fault began before the probes were on. */
	if (task && task->hint.address)
		nc_hint_want(task, (void *)nc_arg(regs, 0), (void *)nc_arg(regs, 1),
			     nc_arg(regs, 2));
}

struct nc_probe nc_probe_outcomes = {
	.name = "outcomes",
	.groups = NC_GROUP_HINTS,
	.lacks = NC_LACKS(CONFIG_NUMA_BALANCING),
	.needs = &nc_probe_migration_start,
	.hook = { &nc_entry_hook, NC_SYM_MISPLACED, .on_entry = nc_on_want },
};
