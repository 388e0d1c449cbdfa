// SPDX-License-Identifier: GPL-2.0
/* Cuts a thread's time into stretches, at each switch and at the borders of each span. */
#include "core/delay.h"

#define NC_RACE_NS 100000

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
	/* For reclaim's and compaction's own calls, the notifiers say more. */
	if (cause != NC_RUNQUEUE && thread->state.spans & BIT(NC_MMU_NOTIFIER))
		cause = NC_MMU_NOTIFIER;
	nc_delays_add(&call->delays, cause, grains);
}

/* Reclaim and compaction call notifiers, and keep that time. */
static enum nc_cause nc_outer_span(u8 spans)
{
	return __builtin_ctz(spans);
}

/* Brings the running thread's delays up to @now_ns. */
void nc_delay_settle(struct nc_thread *thread, u64 now_ns)
{
	u64 grains = nc_take_stretch(&thread->state, now_ns);
	/* They are cleared from outside when their probes go. */
	u8 spans = READ_ONCE(thread->state.spans);

	if (spans)
		nc_delay(thread, nc_outer_span(spans), grains);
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

static enum nc_cause nc_sleep_cause(const struct nc_thread *thread, enum nc_leave how)
{
	if (thread->state.spans)
		return nc_outer_span(thread->state.spans);
	if (how == NC_SLEEPS_FOR_IO)
		return NC_IO;
	return nc_is_marked(thread, NC_MARK_MMAP_LOCK) ? NC_MMAP_LOCK : NC_OTHER_SLEEP;
}

void nc_thread_leave(struct nc_thread *thread, enum nc_leave how, u64 now_ns)
{
	struct nc_state *state = &thread->state;

	nc_delay_settle(thread, now_ns);
	state->away = true;
	state->away_for = NC_RUNQUEUE;
	if (how != NC_PREEMPTED) {
		state->away_for = nc_sleep_cause(thread, how);
		nc_unmark(thread, NC_MARK_MMAP_LOCK);
	}
}

/*
 * When the holder of a page can have ended the thread's sleep: from a little before it
 * began, as the two race, though not from before the thread's last wait for a lock.
 */
struct nc_lock_wait nc_page_wait(const struct nc_thread *thread, u64 now_ns)
{
	u32 from = nc_grains(thread->state.since_ns);

	from -= min(from - thread->state.last_wait_end, nc_grains(NC_RACE_NS));
	return (struct nc_lock_wait) { from, nc_grains(now_ns) - from, NC_PAGE_LOCK };
}

/* The holder that an event names is that of its longest wait. */
static void nc_note_lock_wait(struct nc_thread *thread, struct nc_lock_wait wait)
{
	const struct nc_call *call = nc_open_call(thread);
	struct nc_state *state = &thread->state;
	bool first = !nc_is_marked(thread, NC_MARK_DELAYED) || !nc_waited_for_lock(&thread->delays);

	if (call && !nc_fault_is_open(thread))
		first = !(call->flags & NC_CALL_DELAYED) || !nc_waited_for_lock(&call->delays);
	if (first || wait.grains > state->lock_wait.grains)
		state->lock_wait = wait;
	state->last_wait_end = wait.from + wait.grains;
}

/*
 * A thread that nc_is_asleep() has become runnable. The kernel sleeps on any page as if
 * for I/O, so only who ends such a sleep tells which it was.
 */
void nc_thread_wake(struct nc_thread *thread, bool by_page_holder, u64 now_ns)
{
	struct nc_state *state = &thread->state;
	enum nc_cause cause = state->away_for;
	u32 from = nc_grains(state->since_ns);

	if (cause == NC_IO && by_page_holder) {
		cause = NC_PAGE_LOCK;
		nc_note_lock_wait(thread, nc_page_wait(thread, now_ns));
	} else if (cause == NC_MMAP_LOCK) {
		nc_note_lock_wait(thread,
				  (struct nc_lock_wait) { from, nc_grains(now_ns) - from, cause });
	}
	nc_delay(thread, cause, nc_take_stretch(state, now_ns));
	state->away_for = NC_RUNQUEUE;
}

/* It is back on a CPU. If its wake-up was not seen, all that is known is that it slept. */
void nc_thread_arrive(struct nc_thread *thread, u64 now_ns)
{
	struct nc_state *state = &thread->state;
	u64 grains = nc_take_stretch(state, now_ns);

	state->away = false;
	if (state->away_for == NC_RUNQUEUE)
		state->queued += grains;
	nc_mark(thread, NC_MARK_OFFCPU);
	nc_delay(thread, state->away_for, grains);
}

/* It is back on a CPU, which it left in an event before anything watched for that. */
void nc_thread_reappear(struct nc_thread *thread)
{
	nc_mark(thread, NC_MARK_OFFCPU);
	nc_delay(thread, NC_RUNQUEUE, 0);
	thread->delays.incomplete = true;
	thread->call.delays.incomplete = true;
}
