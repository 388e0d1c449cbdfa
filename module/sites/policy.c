// SPDX-License-Identifier: GPL-2.0
/* Reads the memory policies of the current thread and its mappings. Preemption is off. */
#include <linux/cpuset.h>

#include "sites/policy.h"

#ifdef CONFIG_NUMA
/* By the numbers of set_mempolicy(2). Old kernels lack the last two. */
static const char *const nc_mode_names[] = {
	"default", "preferred", "bind", "interleave", "local", "preferred_many", "weighted_interleave",
};

static struct nc_policy nc_read_policy(const struct mempolicy *from)
{
	struct nc_policy policy = { .meant_node = numa_node_id() };
	unsigned int mode = from ? nc_policy_mode(from) : MPOL_DEFAULT;

	if (from) {
		policy.name = mode < ARRAY_SIZE(nc_mode_names) ? nc_mode_names[mode] : "unknown";
		policy.stops_scans = !(from->flags & MPOL_F_MOF);
	}
	if (mode == MPOL_PREFERRED) {
		policy.meant_node = nc_preferred_node(from);
		policy.nodes = policy.meant_node < BITS_PER_LONG ? BIT(policy.meant_node) : 0;
	} else if (mode != MPOL_DEFAULT && mode != MPOL_LOCAL) {
		policy.nodes = *nodes_addr(*nc_policy_nodes(from));
		if (strstr(policy.name, "interleave") || !node_isset(policy.meant_node, *nc_policy_nodes(from)))
			policy.meant_node = NUMA_NO_NODE;
	}
	if ((unsigned int)policy.meant_node >= nr_node_ids ||
	    !node_isset(policy.meant_node, cpuset_current_mems_allowed))
		policy.meant_node = NUMA_NO_NODE;
	return policy;
}
#else
#define nc_read_policy(from) ((struct nc_policy) {})
#endif

struct nc_policy nc_policy_of_vma(const struct vm_area_struct *vma)
{
	/* A cpuset may be changing the masks; either answer will do. */
	return data_race(nc_read_policy(vma->vm_policy));
}

struct nc_policy nc_own_policy(void)
{
	/* Likewise. */
	return data_race(nc_read_policy(current->mempolicy));
}
