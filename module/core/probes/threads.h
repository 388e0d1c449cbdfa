/* SPDX-License-Identifier: GPL-2.0 */
/* The current thread's slot, which holds its open events. */
#ifndef NC_CORE_PROBES_THREADS_H
#define NC_CORE_PROBES_THREADS_H

#include "core/events/fault.h"
#include "core/events/slots.h"
#include "core/probes/probe.h"
#include "core/stats/counters.h"

extern unsigned int nc_max_tasks;

#define nc_for_each_slot(thread) \
	for ((thread) = nc_slots.threads; (thread) < nc_slots.threads + nc_max_tasks; (thread)++)

int nc_threads_init(void);
void nc_threads_clear(void);
void nc_threads_forget(void);
void nc_thread_give_back(struct nc_thread *thread, bool sleeps);
struct nc_thread *nc_thread_search(bool claim);
const struct task_struct *nc_thread_task(const struct nc_thread *thread);

/* Most probes run in the same thread as the last on their CPU, and so need no search. */
static __always_inline bool nc_thread_is_cached(const struct nc_cpu *cpu, struct nc_thread **thread)
{
	*thread = cpu->cached_slot;
	/* The callers' tests for a thread without a slot then fold away. */
	if (!*thread)
		__builtin_unreachable();
	return likely(READ_ONCE((*thread)->owner) == current);
}

static __always_inline struct nc_thread *nc_thread_get(bool claim)
{
	struct nc_thread *thread;

	return nc_thread_is_cached(nc_this_cpu(), &thread) ? thread : nc_thread_search(claim);
}

/* The current thread's slot, or NULL. The second gives it one, unless the table is too full. */
#define nc_thread_find() nc_thread_get(false)
#define nc_thread_claim() nc_thread_get(true)

/*
 * Defines @name as the callback of an entry hook that fires often. It calls @probe with the
 * thread's slot and the arguments. The search for a slot that is not cached is a tail call, so
 * that the usual case needs no stack frame.
 */
#define NC_FREQUENT(name, probe)					\
static noinline void name##_searching(const unsigned long *args)	\
{									\
	probe(nc_thread_find(), args);					\
}									\
static void name(const unsigned long *args)				\
{									\
	struct nc_thread *thread;					\
									\
	if (nc_thread_is_cached(nc_this_cpu(), &thread))		\
		probe(thread, args);					\
	else								\
		name##_searching(args);					\
}

static __always_inline u16 nc_count_switches(void)
{
	return current->nvcsw + current->nivcsw;
}

/* As nc_fault_open(). Unless a probe marks each switch, their count shows if there was one. */
static __always_inline void nc_open_fault(struct nc_thread *thread, unsigned long address, int node,
					  u32 marks)
{
	nc_fault_open(thread, address, node, marks);
	if (!nc_switches_are_hooked())
		thread->fault.context_switches = nc_count_switches();
}

/* This comes before the end of each fault. */
static __always_inline void nc_note_switches(struct nc_thread *thread)
{
	if (!nc_switches_are_hooked() && thread->fault.context_switches != nc_count_switches())
		nc_mark(thread, NC_MARK_OFFCPU);
}

#endif
