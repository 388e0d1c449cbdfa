/* SPDX-License-Identifier: GPL-2.0 */
/* Which cgroup a process is charged to. Preemption must be off. */
#ifndef NC_SINKS_CGROUPS_H
#define NC_SINKS_CGROUPS_H

#include <linux/cgroup.h>

#ifdef CONFIG_CGROUPS
u64 nc_cgroup_id_v1(void);

/* A system that uses cgroup v1 mounts this controller there. The test is a no-op instruction. */
#if defined(CONFIG_MEMCG)
#define nc_cgroups_are_v2() cgroup_subsys_on_dfl(memory_cgrp_subsys)
#elif defined(CONFIG_CPUSETS)
#define nc_cgroups_are_v2() cgroup_subsys_on_dfl(cpuset_cgrp_subsys)
#else
#define nc_cgroups_are_v2() true
#endif

static __always_inline u64 nc_cgroup_id(void)
{
	if (!nc_cgroups_are_v2())
		return nc_cgroup_id_v1();
	return cgroup_ino(rcu_dereference_sched(current->cgroups)->dfl_cgrp);
}
#else
static inline u64 nc_cgroup_id(void)
{
	return 0;
}
#endif

#endif
