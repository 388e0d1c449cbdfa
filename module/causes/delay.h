/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Follows what delays a thread, and gives each stretch of that to its open events.
 * A stretch has one cause. The wait for a CPU comes first, wherever it falls; then
 * the span that the thread is in, awake or asleep; then what it is asleep for.
 */
#ifndef NC_CAUSES_DELAY_H
#define NC_CAUSES_DELAY_H

#include "core/events/thread.h"

/* What the scheduler says of a thread that leaves its CPU. */
enum nc_leave { NC_PREEMPTED, NC_SLEEPS, NC_SLEEPS_FOR_IO };

void nc_span_begin(struct nc_thread *thread, enum nc_cause cause, u64 now_ns);
void nc_span_end(struct nc_thread *thread, enum nc_cause cause, u64 now_ns);
void nc_thread_leave(struct nc_thread *thread, enum nc_leave how, u64 now_ns);
struct nc_lock_wait nc_page_wait(const struct nc_thread *thread, u64 now_ns);
void nc_thread_wake(struct nc_thread *thread, bool by_page_holder, u64 now_ns);
void nc_thread_arrive(struct nc_thread *thread, u64 now_ns);
void nc_thread_reappear(struct nc_thread *thread);
void nc_throttle_start(struct nc_thread *thread, enum nc_cause cause, u64 now_ns);
void nc_throttle_finish(struct nc_thread *thread, u64 now_ns);

static inline u32 nc_units(u64 ns)
{
	return ns >> NC_UNIT_SHIFT;
}

/* @thread is NULL where it has no slot. */
static inline bool nc_can_be_delayed(const struct nc_thread *thread)
{
	return thread && (nc_has_open_event(thread) || thread->throttled_in);
}

static __always_inline u64 nc_is_away(const struct nc_thread *thread)
{
	return thread->causes.away;
}

static inline bool nc_is_asleep(const struct nc_thread *thread)
{
	return thread && nc_is_away(thread) && thread->causes.away_for != NC_RUNQUEUE;
}

static inline bool nc_waited_for_lock(const struct nc_delays *delays)
{
	return delays->units[NC_MMAP_LOCK] | delays->units[NC_PAGE_LOCK];
}

#endif
