// SPDX-License-Identifier: GPL-2.0
/* Finds, claims and releases a thread's slot. */
#include "core/slots.h"

/* Only a thread itself claims its slot, so it cannot end up with two. */
struct nc_thread *nc_slot_search(const struct nc_slots *slots, const void *owner, bool claim)
{
	unsigned long i, home = nc_slot_home(slots, owner);

	for (i = home; i < home + NC_REACH; i++)
		if (READ_ONCE(slots->owners[i]) == owner)
			return &slots->threads[i];

	for (i = home; claim && i < home + NC_REACH; i++) {
		if (READ_ONCE(slots->owners[i]) || cmpxchg(&slots->owners[i], NULL, owner))
			continue;
		memset(&slots->threads[i], 0, sizeof(*slots->threads));
		return &slots->threads[i];
	}
	return NULL;
}

void nc_slot_release(const struct nc_slots *slots, struct nc_thread *thread)
{
	/* Orders our last use of the slot before the next owner's cmpxchg(). */
	smp_store_release(&slots->owners[thread - slots->threads], NULL);
}
