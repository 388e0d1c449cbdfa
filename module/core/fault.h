/* SPDX-License-Identifier: GPL-2.0 */
/* A page fault, from its start to its record. */
#ifndef NC_CORE_FAULT_H
#define NC_CORE_FAULT_H

#include "core/thread.h"

void nc_fault_abandon(struct nc_thread *thread);
void nc_thread_finish(struct nc_thread *thread);
void nc_fault_finish(struct nc_thread *thread, enum nc_class plain, u64 now_ns,
		     u32 context_switches);

/* nc_fault_start() follows. The clock is read in between, to keep this out of the latency. */
static __always_inline void nc_fault_open(struct nc_thread *thread, unsigned long address, int node,
					  u32 context_switches)
{
	/* A fault that ends in a signal has no end event. */
	if (unlikely(thread->fault.start_ns))
		nc_fault_abandon(thread);
	thread->fault.address = address;
	thread->fault.marks = 0;
	thread->fault.node = node;
	thread->fault.context_switches = context_switches;
}

/* @now_ns is never 0. */
static inline void nc_fault_start(struct nc_thread *thread, u64 now_ns)
{
	thread->fault.start_ns = now_ns;
}

/* Outside a fault a mark is harmless: the next one opens without it. */
static inline void nc_fault_mark(struct nc_thread *thread, enum nc_mark mark)
{
	thread->fault.marks |= mark;
}

static inline void nc_fault_unmark(struct nc_thread *thread, enum nc_mark mark)
{
	thread->fault.marks &= ~mark;
}

/* Most faults are: their record would say no more than major or minor, and how long. */
static inline bool nc_fault_is_ordinary(const struct nc_thread *thread, u32 context_switches)
{
	return !thread->fault.marks && !thread->moved.shift &&
	       thread->fault.context_switches == context_switches;
}

/* Ends an ordinary fault without a record. */
static inline void nc_fault_close(struct nc_thread *thread)
{
	thread->fault.start_ns = 0;
}

#endif
