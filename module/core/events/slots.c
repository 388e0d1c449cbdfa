// SPDX-License-Identifier: GPL-2.0
/* Finds, claims and releases a thread's slot. */
#include "core/events/slots.h"

struct nc_slots nc_slots __read_mostly = { .multiplier = GOLDEN_RATIO_64 };

/* Triangular steps form no runs, so the table takes threads until it is nearly full. */
static unsigned long nc_place(unsigned long home, unsigned int step)
{
	return (home + step * (step + 1) / 2) & ~0UL >> nc_slots.shift;
}

/* For a slot that is not at its home. */
struct nc_thread *nc_slot_search(const void *owner)
{
	unsigned long i, steps, home = nc_slot_home(owner);

	for (steps = READ_ONCE(nc_slots.displaced[home]); steps; steps &= steps - 1) {
		i = nc_place(home, __builtin_ctzl(steps));
		if (READ_ONCE(nc_slots.owners[i]) == owner)
			return &nc_slots.threads[i];
	}
	return NULL;
}

/* A fresh slot, or NULL. Only a thread itself claims its slot, so it cannot end up with two. */
struct nc_thread *nc_slot_claim(const void *owner)
{
	unsigned long i, home = nc_slot_home(owner);
	unsigned int step;

	for (step = 0; step < NC_PLACES; step++) {
		i = nc_place(home, step);
		if (READ_ONCE(nc_slots.owners[i]) || cmpxchg(&nc_slots.owners[i], NULL, owner))
			continue;
		if (step)
			set_bit(step, &nc_slots.displaced[home]);
		/* A CPU that remembers this slot may be reading its owner, which stays NULL. */
		data_race(memset(&nc_slots.threads[i], 0, sizeof(*nc_slots.threads)));
		return &nc_slots.threads[i];
	}
	return NULL;
}

void nc_slot_release(struct nc_thread *thread)
{
	unsigned long i = thread - nc_slots.threads, home = nc_slot_home(nc_slots.owners[i]);
	unsigned int step = 0;

	while (nc_place(home, step) != i)
		step++;
	if (step)
		clear_bit(step, &nc_slots.displaced[home]);
	WRITE_ONCE(thread->owner, NULL);
	/* Orders all that before the next owner's cmpxchg(). */
	smp_store_release(&nc_slots.owners[i], NULL);
}
