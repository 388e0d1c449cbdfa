/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Follows what delays a thread, and gives each stretch of that to its open events.
 * A stretch has one cause. The wait for a CPU comes first, wherever it falls; then
 * the span that the thread is in, awake or asleep; then what it is asleep for.
 */
#ifndef NC_CORE_DELAY_H
#define NC_CORE_DELAY_H

#include "core/thread.h"

/* What the scheduler says of a thread that leaves its CPU. */
enum nc_leave { NC_PREEMPTED, NC_SLEEPS, NC_SLEEPS_FOR_IO };

void nc_delay_settle(struct nc_thread *thread, u64 now_ns);
void nc_span_begin(struct nc_thread *thread, enum nc_cause cause, u64 now_ns);
void nc_span_end(struct nc_thread *thread, enum nc_cause cause, u64 now_ns);
void nc_thread_leave(struct nc_thread *thread, enum nc_leave how, u64 now_ns);
struct nc_lock_wait nc_page_wait(const struct nc_thread *thread, u64 now_ns);
void nc_thread_wake(struct nc_thread *thread, bool by_page_holder, u64 now_ns);
void nc_thread_arrive(struct nc_thread *thread, u64 now_ns);
void nc_thread_reappear(struct nc_thread *thread);

/* @thread is NULL where it has no slot. */
static inline bool nc_has_open_event(const struct nc_thread *thread)
{
	return thread && (thread->fault.start_ns || thread->depth || thread->chore ||
			  thread->state.throttled_in);
}

static inline bool nc_is_asleep(const struct nc_thread *thread)
{
	return thread && thread->state.away && thread->state.away_for != NC_RUNQUEUE;
}

static inline bool nc_waited_for_lock(const struct nc_delays *delays)
{
	return delays->grains[NC_MMAP_LOCK] | delays->grains[NC_PAGE_LOCK];
}

/* Gives @event its @delays, and its lock wait if it had one. */
static __always_inline void nc_describe_delays(const struct nc_thread *thread,
					       const struct nc_delays *delays,
					       struct nc_event *event)
{
	event->delays = delays;
	if (nc_waited_for_lock(delays))
		event->lock_wait = &thread->state.lock_wait;
}

#endif
