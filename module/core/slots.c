// SPDX-License-Identifier: GPL-2.0
/* Finds, claims and releases a thread's slot. */
#include "core/slots.h"

/* A slot that has had an owner is never NULL again, so a search can end at one that is. */
#define NC_VACATED ((const void *)1)

/* Only a thread itself claims its slot, so it cannot end up with two. */
struct nc_thread *nc_slot_search(const struct nc_slots *slots, const void *owner, bool claim)
{
	unsigned long i, home = nc_slot_home(slots, owner);
	const void *seen;

	for (i = home; i < home + NC_REACH && (seen = READ_ONCE(slots->owners[i])); i++)
		if (seen == owner)
			return &slots->threads[i];

	for (i = home; claim && i < home + NC_REACH; i++) {
		seen = READ_ONCE(slots->owners[i]);
		if ((seen && seen != NC_VACATED) || cmpxchg(&slots->owners[i], seen, owner) != seen)
			continue;
		/* A CPU that remembers this slot may be reading its owner, which stays NULL. */
		data_race(memset(&slots->threads[i], 0, sizeof(*slots->threads)));
		/* Pairs with the acquire in nc_slot_peek(). */
		smp_store_release(&slots->threads[i].owner, owner);
		return &slots->threads[i];
	}
	return NULL;
}

/* For a reader, while @owner may be running, or just claiming its slot. */
struct nc_thread *nc_slot_peek(const struct nc_slots *slots, const void *owner)
{
	struct nc_thread *thread = nc_slot_search(slots, owner, false);

	/* Pairs with the release in nc_slot_search(). */
	return thread && smp_load_acquire(&thread->owner) == owner ? thread : NULL;
}

void nc_slot_release(const struct nc_slots *slots, struct nc_thread *thread)
{
	WRITE_ONCE(thread->owner, NULL);
	/* Orders our last use of the slot before the next owner's cmpxchg(). */
	smp_store_release(&slots->owners[thread - slots->threads], NC_VACATED);
}
