/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the processes of a cgroup had cost when they lost their rows. When a set runs out of
 * places, two cgroups are folded into an ancestor of both, so no subtree above them loses anything.
 */
#ifndef NC_CORE_STATS_EVICTED_H
#define NC_CORE_STATS_EVICTED_H

#include "core/stats/cost.h"

#define NC_CGROUPS 16
#define NC_ANCESTORS 8

/* A cgroup may be gone before any reader has seen it. Its ancestors then say where it was. */
struct nc_cgroup {
	u64 id;
	u32 ancestors[NC_ANCESTORS];	/* the low halves of their ids, from the root; then 0 */
};

struct nc_evicted_cgroup {
	struct nc_cgroup cgroup;
	u64 weight;		/* its claim to the place; 0 if that is empty */
	struct nc_cost cost;
};

void nc_evicted_add(struct nc_evicted_cgroup *places, const struct nc_cgroup *cgroup,
		    const struct nc_cost *cost);

static inline u64 nc_ancestor_id(const struct nc_cgroup *cgroup, unsigned int level)
{
	return cgroup->id >> 32 << 32 | cgroup->ancestors[level];
}

#endif
