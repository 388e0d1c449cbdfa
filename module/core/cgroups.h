/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the processes of a cgroup had cost when they lost their rows. When a set runs out of
 * places, two cgroups are folded into an ancestor of both, so no subtree above them loses anything.
 */
#ifndef NC_CORE_CGROUPS_H
#define NC_CORE_CGROUPS_H

#include "core/causes.h"

#define NC_CGROUPS 16
#define NC_ANCESTORS 8

struct nc_cost {
	u64 stall_ns;		/* lost to balancing: hint faults, follow-ups, scans, GUP's moves */
	u64 scan_ns;		/* the scans among that */
	u64 wait_ns;		/* in faults that waited for a migration; beside the stall */
	u64 migrate_ns;		/* in migration calls, of any reason */
	u64 hint_faults;
	u64 hint_local;		/* those on the CPU's own node */
	u64 pages_migrated;
	u64 cost_ns;		/* the stall, without its wait for a CPU */
	u64 throttle_ns;	/* for being above memory.high */
	u64 fault_ns[NC_CAUSES];	/* in faults of every class */
};

/* A cgroup may be gone before any reader has seen it. Its ancestors then say where it was. */
struct nc_cgroup {
	u64 id;
	u32 ancestors[NC_ANCESTORS];	/* the low halves of their ids, from the root; then 0 */
};

struct nc_remains {
	struct nc_cgroup cgroup;
	u64 weight;		/* its claim to the place; 0 if that is empty */
	struct nc_cost cost;
};

void nc_remains_add(struct nc_remains *places, const struct nc_cgroup *cgroup,
		    const struct nc_cost *cost);

static inline u64 nc_ancestor_id(const struct nc_cgroup *cgroup, unsigned int level)
{
	return cgroup->id >> 32 << 32 | cgroup->ancestors[level];
}

#endif
