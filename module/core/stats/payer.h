/* SPDX-License-Identifier: GPL-2.0 */
/* Who pays for a task: its process, in its cgroup. Preemption must be off. */
#ifndef NC_CORE_STATS_PAYER_H
#define NC_CORE_STATS_PAYER_H

#include <linux/cgroup.h>

#include "core/stats/evicted.h"

#ifdef CONFIG_CGROUPS
static __always_inline struct cgroup *nc_deeper(const struct cgroup_subsys_state *state,
						struct cgroup *other)
{
	/* A controller that is disabled on the command line has no state. */
	return state && state->cgroup->level >= other->level ? state->cgroup : other;
}

/*
 * Under cgroup v1 a process is in one cgroup of each hierarchy, and most of those are the
 * root. systemd names a service in the hierarchies of pids and perhaps of memory; a batch
 * scheduler names a job in that of cpusets. The deepest says the most. Among equals the
 * last wins, as a finding about a limit needs the memory cgroup.
 *
 * A call here would have each charge save registers, also under v2.
 */
static __always_inline struct cgroup *nc_cgroup_v1(const struct css_set *set)
{
	struct cgroup *deepest = set->dfl_cgrp;

#ifdef CONFIG_CGROUP_PIDS
	deepest = nc_deeper(set->subsys[pids_cgrp_id], deepest);
#endif
#ifdef CONFIG_CPUSETS
	deepest = nc_deeper(set->subsys[cpuset_cgrp_id], deepest);
#endif
#ifdef CONFIG_MEMCG
	deepest = nc_deeper(set->subsys[memory_cgrp_id], deepest);
#endif
	return deepest;
}

static __always_inline u64 nc_id_of(struct cgroup *cgroup)
{
	return (u64)cgroup->root->hierarchy_id << NC_HIERARCHY_SHIFT | cgroup_ino(cgroup);
}

/* A system that uses cgroup v1 mounts this controller there. The test is a no-op instruction. */
#if defined(CONFIG_MEMCG)
#define nc_cgroups_are_v2() cgroup_subsys_on_dfl(memory_cgrp_subsys)
#elif defined(CONFIG_CPUSETS)
#define nc_cgroups_are_v2() cgroup_subsys_on_dfl(cpuset_cgrp_subsys)
#else
#define nc_cgroups_are_v2() true
#endif

/* It stands for all of a task's cgroups, and is only compared. */
#define nc_cgroups_of(task) ((unsigned long)rcu_access_pointer((task)->cgroups))

static __always_inline u64 nc_cgroup_id(const struct task_struct *task)
{
	const struct css_set *set = rcu_dereference_sched(task->cgroups);

	return nc_cgroups_are_v2() ? cgroup_ino(set->dfl_cgrp) : nc_id_of(nc_cgroup_v1(set));
}

static inline struct nc_cgroup nc_cgroup_of(const struct task_struct *task)
{
	const struct css_set *set = rcu_dereference_sched(task->cgroups);
	struct cgroup *own = nc_cgroups_are_v2() ? set->dfl_cgrp : nc_cgroup_v1(set);
	struct nc_cgroup cgroup = { nc_id_of(own) };
	const struct cgroup_subsys_state *above;

	for (above = own->self.parent; above; above = above->parent)
		if (above->cgroup->level < NC_ANCESTORS)
			cgroup.ancestors[above->cgroup->level] = cgroup_ino(above->cgroup);
	return cgroup;
}

static inline bool nc_is_below(const struct cgroup_subsys_state *state, u64 id)
{
	const struct cgroup_subsys_state *at = state ? &state->cgroup->self : NULL;

	while (at && nc_id_of(at->cgroup) != id)
		at = at->parent;
	return at;
}

/* Whether it is in the subtree of the cgroup @id, in whichever hierarchy that is. */
static inline bool nc_is_in_cgroup(const struct task_struct *task, u64 id)
{
	const struct css_set *set = rcu_dereference_sched(task->cgroups);
	int i;

	if (!(id >> NC_HIERARCHY_SHIFT))
		return nc_is_below(&set->dfl_cgrp->self, id);
	for (i = 0; i < CGROUP_SUBSYS_COUNT; i++)
		if (nc_is_below(READ_ONCE(set->subsys[i]), id))
			return true;
	return false;
}
#else
#define nc_cgroups_of(task) 0
#define nc_is_in_cgroup(task, id) false

static inline u64 nc_cgroup_id(const struct task_struct *task)
{
	return 0;
}

static inline struct nc_cgroup nc_cgroup_of(const struct task_struct *task)
{
	return (struct nc_cgroup) {};
}
#endif

static __always_inline struct nc_payer nc_payer_of(const struct task_struct *task)
{
	return (struct nc_payer) {
		READ_ONCE(task->group_leader)->start_time, nc_cgroup_id(task), task->tgid
	};
}

#endif
