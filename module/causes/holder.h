/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Who held a lock that a thread waited for. The kernel does not say, but whoever
 * lets go of a contended lock wakes its waiters. So those releases are noted, and
 * each is taken to end a hold that began with the one before.
 */
#ifndef NC_CAUSES_HOLDER_H
#define NC_CAUSES_HOLDER_H

#include "core/stats/rows.h"

#define NC_RELEASES 8

struct nc_holder {
	struct nc_task_name task;	/* its process */
	bool seen;			/* someone did let go of the lock, known or not */
};

struct nc_release {
	const void *lock;	/* only compared; NULL if the entry is empty */
	u32 at;			/* in units */
	struct nc_holder by;
};

/* The latest releases of some locks. */
struct nc_releases {
	struct nc_release ring[NC_RELEASES];
	unsigned int next;
};

static inline void nc_releases_add(struct nc_releases *releases, const struct nc_release *release)
{
	releases->ring[releases->next++ % NC_RELEASES] = *release;
}

struct nc_holder nc_longest_holder(const struct nc_releases *releases, const void *lock,
				   const struct nc_lock_wait *wait);
void nc_row_blame(struct nc_process *row, const struct nc_task_name *holder, u64 ns);

#endif
