// SPDX-License-Identifier: GPL-2.0
/* Cuts a thread's time into stretches, at each switch and at the borders of each span. */
#include "core/delay.h"

static u64 nc_take_stretch(struct nc_state *state, u64 now_ns)
{
	u64 grains = nc_since(state->since_ns >> NC_GRAIN_SHIFT, now_ns >> NC_GRAIN_SHIFT);

	state->since_ns = now_ns;
	return grains;
}

/* A call's delays are its fault's too. Events begin without the cost of clearing theirs. */
static void nc_delay(struct nc_thread *thread, enum nc_cause cause, u64 grains)
{
	struct nc_call *call = nc_open_call(thread);

	if (!nc_is_marked(thread, NC_MARK_DELAYED))
		thread->delays = (struct nc_delays) {};
	nc_mark(thread, NC_MARK_DELAYED);
	nc_delays_add(&thread->delays, cause, grains);
	if (!call)
		return;
	if (!(call->flags & NC_CALL_DELAYED))
		call->delays = (struct nc_delays) {};
	call->flags |= NC_CALL_DELAYED;
	nc_delays_add(&call->delays, cause, grains);
}

/* Reclaim and compaction call notifiers, and keep that time. */
static enum nc_cause nc_outer_span(const struct nc_state *state)
{
	return __builtin_ctz(state->spans);
}

/* Brings the running thread's delays up to @now_ns. */
void nc_delay_settle(struct nc_thread *thread, u64 now_ns)
{
	u64 grains = nc_take_stretch(&thread->state, now_ns);

	if (thread->state.spans)
		nc_delay(thread, nc_outer_span(&thread->state), grains);
}

void nc_span_begin(struct nc_thread *thread, enum nc_cause cause, u64 now_ns)
{
	nc_delay_settle(thread, now_ns);
	thread->state.spans |= BIT(cause);
}

void nc_span_end(struct nc_thread *thread, enum nc_cause cause, u64 now_ns)
{
	nc_delay_settle(thread, now_ns);
	thread->state.spans &= ~BIT(cause);
}

/* The kernel sleeps on any page as if for I/O, and may have to sleep on it again. */
static enum nc_cause nc_sleep_cause(const struct nc_thread *thread, enum nc_leave how)
{
	if (thread->state.spans)
		return nc_outer_span(&thread->state);
	if (how == NC_SLEEPS_FOR_IO)
		return nc_is_marked(thread, NC_MARK_PAGE_LOCK) ? NC_PAGE_LOCK : NC_IO;
	return nc_is_marked(thread, NC_MARK_MMAP_LOCK) ? NC_MMAP_LOCK : NC_OTHER_SLEEP;
}

/* @run_delay_ns is the scheduler's count of all the thread's waits for a CPU. */
void nc_thread_leave(struct nc_thread *thread, enum nc_leave how, u64 run_delay_ns, u64 now_ns)
{
	struct nc_state *state = &thread->state;

	nc_delay_settle(thread, now_ns);
	state->away = true;
	state->run_delay = nc_grains(run_delay_ns);
	state->away_for = NC_RUNQUEUE;
	if (how != NC_PREEMPTED) {
		state->away_for = nc_sleep_cause(thread, how);
		nc_unmark(thread, NC_MARK_MMAP_LOCK);
	}
}

/* The thread is back from nc_thread_leave(). A sleep ended where its wait for the CPU began. */
void nc_thread_arrive(struct nc_thread *thread, u64 run_delay_ns, u64 now_ns)
{
	struct nc_state *state = &thread->state;
	u32 from = nc_grains(state->since_ns), waited = nc_grains(run_delay_ns) - state->run_delay;
	u64 grains = nc_take_stretch(state, now_ns), queued = min_t(u64, waited, grains);

	state->away = false;
	nc_delay(thread, NC_RUNQUEUE, queued);
	nc_delay(thread, state->away_for, grains - queued);
	if (state->away_for == NC_MMAP_LOCK || state->away_for == NC_PAGE_LOCK)
		thread->lock_wait = (struct nc_lock_wait) { from, grains, state->away_for };
}
