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
		memset(&slots->threads[i], 0, sizeof(*slots->threads));
		return &slots->threads[i];
	}
	return NULL;
}

void nc_slot_release(const struct nc_slots *slots, struct nc_thread *thread)
{
	/* Orders our last use of the slot before the next owner's cmpxchg(). */
	smp_store_release(&slots->owners[thread - slots->threads], NC_VACATED);
}
