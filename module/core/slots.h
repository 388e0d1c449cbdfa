/* SPDX-License-Identifier: GPL-2.0 */
/* The table of threads' open events: open addressing, with a bounded search and no lock. */
#ifndef NC_CORE_SLOTS_H
#define NC_CORE_SLOTS_H

#include "core/thread.h"

/* A thread's slot is at most this far past its home. */
#define NC_REACH 32

/*
 * Both arrays have 2^(64 - shift) + NC_REACH entries. The owners stand apart, so that a
 * search reads no line that faults write. A slot names its owner too, for whoever remembers it.
 */
struct nc_slots {
	const void **owners;
	struct nc_thread *threads;
	unsigned int shift;
};

struct nc_thread *nc_slot_search(const struct nc_slots *slots, const void *owner, bool claim);
struct nc_thread *nc_slot_peek(const struct nc_slots *slots, const void *owner);
void nc_slot_release(const struct nc_slots *slots, struct nc_thread *thread);

/* As hash_ptr(), which would work the shift out anew for each fault. */
static __always_inline unsigned long nc_slot_home(const struct nc_slots *slots, const void *owner)
{
	return (unsigned long)owner * GOLDEN_RATIO_64 >> slots->shift;
}

/* @owner's slot. If it has none: with @claim a fresh one, unless all in reach are taken. */
static __always_inline struct nc_thread *nc_slot_lookup(const struct nc_slots *slots,
							const void *owner, bool claim)
{
	unsigned long home = nc_slot_home(slots, owner);

	if (likely(READ_ONCE(slots->owners[home]) == owner))
		return &slots->threads[home];
	if (READ_ONCE(slots->owners[home + 1]) == owner)
		return &slots->threads[home + 1];
	return nc_slot_search(slots, owner, claim);
}

#endif
