// SPDX-License-Identifier: GPL-2.0
/*
 * Under cgroup v1 a process is in one cgroup of each hierarchy, and most of those are the
 * root. systemd names a service in the hierarchies of pids and perhaps of memory; a batch
 * scheduler names a job in that of cpusets. The deepest says the most.
 */
#include "core/terms.h"
#include "sinks/cgroups.h"

#ifdef CONFIG_CGROUPS
/* Among equals the first wins, as a finding about a limit needs the memory cgroup. */
static const int nc_controllers[] = {
#ifdef CONFIG_MEMCG
	memory_cgrp_id,
#endif
#ifdef CONFIG_CPUSETS
	cpuset_cgrp_id,
#endif
#ifdef CONFIG_CGROUP_PIDS
	pids_cgrp_id,
#endif
};

u64 nc_cgroup_id_v1(void)
{
	const struct css_set *set = rcu_dereference_sched(current->cgroups);
	struct cgroup *deepest = set->dfl_cgrp;
	int i;

	for (i = (int)ARRAY_SIZE(nc_controllers) - 1; i >= 0; i--) {
		/* One that is disabled on the command line has no state. */
		const struct cgroup_subsys_state *state = set->subsys[nc_controllers[i]];

		if (state && state->cgroup->level >= deepest->level)
			deepest = state->cgroup;
	}
	return (u64)deepest->root->hierarchy_id << NC_HIERARCHY_SHIFT | cgroup_ino(deepest);
}
#endif
