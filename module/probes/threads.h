/* SPDX-License-Identifier: GPL-2.0 */
/* The current thread's open events. Only the thread touches its slot, until it is freed. */
#ifndef NC_PROBES_THREADS_H
#define NC_PROBES_THREADS_H

#include <linux/sched.h>

#include "core/slots.h"

extern unsigned int nc_max_tasks;
extern struct nc_slots nc_slots;

int nc_threads_init(void);
void nc_threads_exit(void);
void nc_threads_clear(void);

/* The current thread's slot, if it has one. */
static __always_inline struct nc_thread *nc_thread_find(void)
{
	return nc_slot_lookup(&nc_slots, current, false);
}

/* The current thread's slot; NULL if the table is too full to give it one. */
static __always_inline struct nc_thread *nc_thread_claim(void)
{
	return nc_slot_lookup(&nc_slots, current, true);
}

static inline u16 nc_context_switches(void)
{
	return current->nvcsw + current->nivcsw;
}

#endif
