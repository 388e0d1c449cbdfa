/* SPDX-License-Identifier: GPL-2.0 */
/* A page fault, from its start to its record. */
#ifndef NC_CORE_FAULT_H
#define NC_CORE_FAULT_H

#include "core/thread.h"

/* A process is charged with a thread's quick faults each time that they pass this much. */
#define NC_QUICK_SHIFT 20
#define NC_QUICK_BATCH_NS BIT(NC_QUICK_SHIFT)

u32 nc_quick_take(struct nc_thread *thread);
void nc_quick_flush(struct nc_thread *thread, enum nc_origin origin, u64 more_ns);
void nc_fault_abandon(struct nc_thread *thread);
void nc_thread_finish(struct nc_thread *thread);
void nc_fault_finish(struct nc_thread *thread, enum nc_class plain, u64 now_ns,
		     u16 context_switches);
void nc_guest_fault_finish(struct nc_thread *thread, u8 host_faults, u64 now_ns,
			   u16 context_switches);

/* Enough of a thread's two counts to tell which of them grew in one guest fault. */
static inline u8 nc_host_faults(unsigned long major, unsigned long minor)
{
	return major << 4 | (minor & 0xf);
}

/* nc_fault_start() follows. The clock is read in between, to keep this out of the latency. */
static __always_inline void nc_fault_open(struct nc_thread *thread, unsigned long address, int node,
					  u32 marks)
{
	if (unlikely(thread->fault.start_ns))
		nc_fault_abandon(thread);
	thread->fault.address = address;
	thread->fault.marks = marks;
	thread->fault.node = node;
}

/* @now_ns is never 0. */
static inline void nc_fault_start(struct nc_thread *thread, u64 now_ns)
{
	thread->fault.start_ns = now_ns;
}

static inline bool nc_fault_left_cpu(const struct nc_thread *thread, u16 context_switches)
{
	return nc_is_marked(thread, NC_MARK_OFFCPU) || thread->fault.context_switches != context_switches;
}

/*
 * Most that stay on their CPU are: their record would only say how long a first touch took.
 * After a hint fault, one that met no probe may instead have lost a race for the next page.
 */
static inline bool nc_fault_is_ordinary(const struct nc_thread *thread)
{
	return !thread->fault.marks && !thread->hint.address;
}

/* Whether a fault of @ns leaves the thread's batch of quick ones open. */
static inline bool nc_quick_fits(const struct nc_thread *thread, u64 ns)
{
	return !((thread->quick_ns ^ (thread->quick_ns + ns)) >> NC_QUICK_SHIFT);
}

static inline void nc_quick_keep(struct nc_thread *thread, u64 ns)
{
	WRITE_ONCE(thread->quick_ns, thread->quick_ns + ns);
}

/* For a fault that is of no more interest to its process than its @ns. It saves a lock. */
static __always_inline void nc_quick_add(struct nc_thread *thread, u64 ns)
{
	if (likely(nc_quick_fits(thread, ns)))
		nc_quick_keep(thread, ns);
	else
		nc_quick_flush(thread, NC_QUICK_FAULTS, ns);
}

static inline void nc_fault_close(struct nc_thread *thread)
{
	thread->fault.start_ns = 0;
}

#endif
