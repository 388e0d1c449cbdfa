/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Where the balancer has torn a guest's mappings down, so that a fault which only maps
 * such a page again can be put down to it. KVM keeps no trace of why it unmapped. A VM
 * has a bit for each 2 MiB of its process's addresses, folded onto the map, which says
 * who tore there last. A guest's busy pages fault soon after that, so few are mistaken.
 */
#ifndef NC_CORE_TORN_H
#define NC_CORE_TORN_H

#include "core/base.h"

#define NC_TORN_SHIFT 21
#define NC_TORN_WORDS 14
#define NC_TORN_BITS (NC_TORN_WORDS * 64)
#define NC_TORN_WAYS 4

struct nc_torn {
	const void *mm;		/* only compared; NULL if the entry is empty */
	pid_t pid;		/* as a later process may get the same mm */
	u32 turn;		/* its set's, when the balancer last tore here */
	u64 map[NC_TORN_WORDS];
};

/* Writers hold its lock. The VM that the balancer has left alone longest gives way. */
struct nc_torn_set {
	u32 turns;
	struct nc_torn ways[NC_TORN_WAYS];
};

struct nc_tear {
	const void *mm;
	unsigned long start, end;
};

struct nc_torn *nc_torn_find(struct nc_torn_set *set, const void *mm);
void nc_torn_add(struct nc_torn_set *set, struct nc_tear tear, pid_t pid);
void nc_torn_remove(struct nc_torn_set *set, struct nc_tear tear);
bool nc_torn_has(struct nc_torn_set *set, const void *mm, pid_t pid, unsigned long address);

#endif
