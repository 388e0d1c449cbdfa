/* SPDX-License-Identifier: GPL-2.0 */
/* The current thread's open events. docs/design.md says who else may touch its slot. */
#ifndef NC_PROBES_THREADS_H
#define NC_PROBES_THREADS_H

#include <linux/sched.h>

#include "core/fault.h"
#include "core/slots.h"
#include "probes/probe.h"
#include "sinks/counters.h"

extern unsigned int nc_max_tasks;
extern struct nc_slots nc_slots;

int nc_threads_init(void);
void nc_threads_exit(void);
void nc_threads_clear(void);
void nc_threads_forget(void);
void nc_threads_settle(void);
void nc_visitor_leave(struct nc_thread *thread, bool sleeps);
struct nc_thread *nc_thread_search(bool claim);

/* Most probes run in the same thread as the last on their CPU, and so need no search. */
static __always_inline bool nc_thread_at_hand(const struct nc_cpu *cpu, struct nc_thread **thread)
{
	*thread = cpu->last_slot;
	/* The callers' tests for a thread without a slot then fold away. */
	if (!*thread)
		__builtin_unreachable();
	return likely(READ_ONCE((*thread)->owner) == current);
}

/* Its slot is never at hand again, so each later fault sees that the thread is exiting. */
static inline void nc_thread_retire(struct nc_thread *thread)
{
	WRITE_ONCE(thread->owner, NULL);
}

/* The current thread's slot, if it has one. */
static __always_inline struct nc_thread *nc_thread_find(void)
{
	struct nc_thread *thread;

	return nc_thread_at_hand(nc_this_cpu(), &thread) ? thread : nc_thread_search(false);
}

/* The current thread's slot; NULL if the table is too full to give it one. */
static __always_inline struct nc_thread *nc_thread_claim(void)
{
	struct nc_thread *thread;

	return nc_thread_at_hand(nc_this_cpu(), &thread) ? thread : nc_thread_search(true);
}

/*
 * Defines the entry hook's callback @name for a frequent @probe, which gets the result of
 * @lookup before the arguments. Its usual copy is then free of the call for a search.
 */
#define NC_FREQUENT(name, probe, lookup)				\
static noinline void name##_searching(const unsigned long *args)	\
{									\
	probe(lookup(), args);						\
}									\
static void name(const unsigned long *args)				\
{									\
	struct nc_thread *thread;					\
									\
	if (nc_thread_at_hand(nc_this_cpu(), &thread))			\
		probe(thread, args);					\
	else								\
		name##_searching(args);					\
}

static __always_inline u16 nc_count_switches(void)
{
	return current->nvcsw + current->nivcsw;
}

/* For the end of a fault. While switches are hooked they leave a mark, and are not counted. */
static __always_inline u16 nc_context_switches(const struct nc_thread *thread)
{
	return nc_switches_are_hooked() ? thread->fault.context_switches : nc_count_switches();
}

/* As nc_fault_open(). */
static __always_inline void nc_open_fault(struct nc_thread *thread, unsigned long address, int node,
					  u32 marks)
{
	nc_fault_open(thread, address, node, marks);
	if (!nc_switches_are_hooked())
		thread->fault.context_switches = nc_count_switches();
}

#endif
