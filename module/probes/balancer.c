// SPDX-License-Identifier: GPL-2.0
/* The balancer's tests of a destination, and of whether a page can have one. */
#include <linux/mm.h>

#include "compat/tasks.h"
#include "core/hint.h"
#include "probes/balancer.h"

static bool nc_zone_has_room(struct zone *zone, unsigned long pages)
{
	unsigned long needed = high_wmark_pages(zone) + zone->lowmem_reserve[NC_RESERVE_ZONE] +
			       zone->nr_reserved_highatomic + pages;

	if (IS_ENABLED(CONFIG_CMA) && !NC_CMA_IS_ROOM)
		needed += zone_page_state(zone, NR_FREE_CMA_PAGES);
	return populated_zone(zone) && zone_page_state(zone, NR_FREE_PAGES) > needed;
}

/* It leaves a node alone once no zone is above its high mark. */
bool nc_node_is_full(int node, unsigned long pages)
{
	struct zone *zones = NODE_DATA(node)->node_zones, *zone;

	for (zone = zones; zone < zones + MAX_NR_ZONES; zone++)
		/* Zones change as we look; the obstacle is a judgement, the count is exact. */
		if (data_race(nc_zone_has_room(zone, pages)))
			return false;
	return true;
}

/* The balancer neither reclaims nor compacts for a large folio. */
bool nc_node_has_block(int node, unsigned int order)
{
	struct zone *zones = NODE_DATA(node)->node_zones, *zone;
	unsigned int i;

	for (zone = zones; zone < zones + MAX_NR_ZONES; zone++)
		for (i = order; i < ARRAY_SIZE(zone->free_area); i++)
			/* Likewise. */
			if (data_race(zone->free_area[i].nr_free))
				return true;
	return false;
}

/* Whether @allowed leaves a page on @node no way to @here, now or if the thread moves. */
static __always_inline bool nc_forbids(const nodemask_t *allowed, int node, int here)
{
	if (node != here)
		return !node_isset(here, *allowed);
	return first_node(*allowed) == node && next_node(node, *allowed) == MAX_NUMNODES;
}

/*
 * Why the current thread's hint fault on a page of @node cannot move it. The VMA is
 * locked, which holds its policy.
 */
static enum nc_futility nc_judge_futility(const struct vm_area_struct *vma, int node)
{
#ifdef CONFIG_NUMA
	const struct mempolicy *policy = vma->vm_policy ?: current->mempolicy;
	int here = numa_node_id();

	if (policy && (!(policy->flags & MPOL_F_MOF) ||
		       nc_forbids(nc_policy_nodes(policy), node, here)))
		return NC_BY_POLICY;
	if (!node_state(here, N_MEMORY))
		return NC_BY_MEMORYLESS;
	if (nc_forbids(&cpuset_current_mems_allowed, node, here))
		return NC_BY_CPUSET;
	if (node == here && cpumask_subset(nc_task_cpus(current), cpumask_of_node(node)))
		return NC_BY_AFFINITY;
#endif
	return NC_NOT_FUTILE;
}

enum nc_futility nc_futility_of(const struct vm_area_struct *vma, int node)
{
	/* A cpuset may be changing the masks; either answer will do. */
	return data_race(nc_judge_futility(vma, node));
}
