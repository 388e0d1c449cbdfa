/* SPDX-License-Identifier: GPL-2.0 */
/* An event that is neither a fault nor a migration call, such as a scan. A thread has only one. */
#ifndef NC_CORE_EVENTS_NONFAULT_H
#define NC_CORE_EVENTS_NONFAULT_H

#include "core/events/fault.h"

/* None of these runs inside a fault, so a fault that looks open has ended. */
static inline void nc_nonfault_start(struct nc_thread *thread, enum nc_event_type type,
				     const void *mm, u64 now_ns)
{
	if (nc_fault_is_open(thread))
		nc_fault_abandon(thread);
	thread->fault.marks = 0;
	thread->nonfault_type = type;
	thread->nonfault = (struct nc_nonfault) { now_ns, mm };
}

/* @thread is NULL where it has no slot. */
static inline bool nc_in_nonfault(const struct nc_thread *thread, enum nc_event_type type)
{
	return thread && thread->nonfault_type == type;
}

/* Makes its record, which has no time and no pages if its start was not seen. */
static inline struct nc_event nc_nonfault_end(struct nc_thread *thread, enum nc_event_type type,
					      u64 now_ns)
{
	struct nc_event event = nc_new_event(type, 0, 0);

	if (nc_in_nonfault(thread, type)) {
		event.ns = nc_since(thread->nonfault.start_ns, now_ns);
		event.pages = thread->nonfault.pages;
		event.delays = nc_is_marked(thread, NC_MARK_DELAYED) ? &thread->delays : NULL;
		thread->nonfault_type = 0;
	}
	return event;
}

#endif
