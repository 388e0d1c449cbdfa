/* SPDX-License-Identifier: GPL-2.0 */
/* The table of threads' open events: open addressing, with a bounded search and no lock. */
#ifndef NC_CORE_EVENTS_SLOTS_H
#define NC_CORE_EVENTS_SLOTS_H

#include "core/events/thread.h"

/* A slot is at one of so many places: its home, and others ever further from there. */
#define NC_PLACES 64

/*
 * Each array has 2^(64 - shift) entries. The owners stand apart, so that a search reads
 * no line that faults write. A slot names its owner too, for whoever remembers it.
 */
extern struct nc_slots {
	const void **owners;
	struct nc_thread *threads;
	unsigned long multiplier;	/* as a constant, it would take four instructions on arm64 */
	unsigned long shift;
	unsigned long *displaced;	/* for each home, a bit for each further place in use */
} nc_slots;

struct nc_thread *nc_slot_search(const void *owner);
struct nc_thread *nc_slot_claim(const void *owner);
void nc_slot_release(struct nc_thread *thread);

/* A slot that has been claimed and set up is now for readers, and for its CPU to remember. */
static inline void nc_slot_publish(struct nc_thread *thread, const void *owner)
{
	/* Pairs with the acquire in nc_thread_task(). */
	smp_store_release(&thread->owner, owner);
}

/* As hash_ptr(), which would work the shift out anew for each fault. */
static __always_inline unsigned long nc_slot_home(const void *owner)
{
	return (unsigned long)owner * nc_slots.multiplier >> nc_slots.shift;
}

/* @owner's slot, or NULL. Most threads have none, and that is as quick to tell. */
static __always_inline struct nc_thread *nc_slot_lookup(const void *owner)
{
	unsigned long home = nc_slot_home(owner);

	if (likely(READ_ONCE(nc_slots.owners[home]) == owner))
		return &nc_slots.threads[home];
	return READ_ONCE(nc_slots.displaced[home]) ? nc_slot_search(owner) : NULL;
}

/* 0 only if @owner has no slot for which @test holds. It makes no call, and writes nothing. */
static __always_inline u64 nc_slot_may_be(const void *owner, u64 (*test)(const struct nc_thread *thread))
{
	unsigned long home = nc_slot_home(owner);

	if (likely(READ_ONCE(nc_slots.owners[home]) == owner))
		/* Outside a gate, the slot may be in the middle of being cleared. */
		return data_race(test(&nc_slots.threads[home]));
	return READ_ONCE(nc_slots.displaced[home]);
}

#endif
