// SPDX-License-Identifier: GPL-2.0
/* The balancer's tests of whether a page may move at all. */
#include <linux/mm.h>

#include "compat/tasks.h"
#include "core/probes/balancer.h"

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
