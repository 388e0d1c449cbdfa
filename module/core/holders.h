/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Who held a lock that a thread waited for. The kernel does not say, but whoever
 * lets go of a contended lock wakes its waiters. So those releases are noted, and
 * each is taken to end a hold that began with the one before.
 */
#ifndef NC_CORE_HOLDERS_H
#define NC_CORE_HOLDERS_H

#include "core/causes.h"

#define NC_RELEASES 8

struct nc_holder {
	pid_t pid;		/* of its process; 0 if it is not known */
	char comm[TASK_COMM_LEN];
	bool seen;		/* someone did let go of the lock, known or not */
};

struct nc_release {
	const void *lock;	/* only compared; NULL if the entry is empty */
	u32 at;			/* in grains */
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

#endif
