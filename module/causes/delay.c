// SPDX-License-Identifier: GPL-2.0
/* Cuts a thread's time into stretches, at each switch and at the borders of each span. */
#include "causes/delay.h"
#include "core/stats/emit.h"

#define NC_RACE_NS 100000

static u64 nc_take_stretch(struct nc_causes_thread *state, u64 now_ns)
{
	u64 units = nc_since(state->since_ns >> NC_UNIT_SHIFT, now_ns >> NC_UNIT_SHIFT);

	state->since_ns = now_ns;
	return units;
}

static void nc_delays_add(struct nc_delays *delays, enum nc_cause cause, u64 units)
{
	delays->units[cause] = min_t(u64, delays->units[cause] + units, U32_MAX);
}

/* A call's delays are its fault's too. Events begin without the cost of clearing theirs. */
static void nc_delay(struct nc_thread *thread, enum nc_cause cause, u64 units)
{
	struct nc_call *call = nc_open_call(thread);

	if (!nc_is_marked(thread, NC_MARK_DELAYED))
		thread->delays = (struct nc_delays) {};
	nc_mark(thread, NC_MARK_DELAYED);
	nc_delays_add(&thread->delays, cause, units);
	if (!call)
		return;
	if (!(call->flags & NC_CALL_DELAYED))
		call->delays = (struct nc_delays) {};
	call->flags |= NC_CALL_DELAYED;
	/* For reclaim's and compaction's own calls, the notifiers say more. */
	if (cause != NC_RUNQUEUE && thread->spans & BIT(NC_MMU_NOTIFIER))
		cause = NC_MMU_NOTIFIER;
	nc_delays_add(&call->delays, cause, units);
}

/* Sleeps at one site add up, and give way only to a longer one. */
static void nc_delays_add_sleep(struct nc_delays *delays, u16 site, u64 units)
{
	if (site == delays->site)
		units += delays->site_units;
	if (units < delays->site_units)
		return;
	delays->site = site;
	delays->site_units = min_t(u64, units, U32_MAX);
}

static void nc_delay_asleep(struct nc_thread *thread, enum nc_cause cause, u64 units)
{
	struct nc_call *call = nc_open_call(thread);

	nc_delay(thread, cause, units);
	nc_delays_add_sleep(&thread->delays, thread->sleep_site, units);
	if (call)
		nc_delays_add_sleep(&call->delays, thread->sleep_site, units);
}

/* Reclaim and compaction call notifiers, and keep that time. */
static enum nc_cause nc_outer_span(u8 spans)
{
	return __builtin_ctz(spans);
}

/* Brings the running thread's delays up to @now_ns. */
void nc_delay_settle(struct nc_thread *thread, u64 now_ns)
{
	u64 units = nc_take_stretch(&thread->causes, now_ns);
	/* They are cleared from outside when their probes go. */
	u8 spans = READ_ONCE(thread->spans);

	if (spans)
		nc_delay(thread, nc_outer_span(spans), units);
}

void nc_span_begin(struct nc_thread *thread, enum nc_cause cause, u64 now_ns)
{
	nc_delay_settle(thread, now_ns);
	thread->spans |= BIT(cause);
}

void nc_span_end(struct nc_thread *thread, enum nc_cause cause, u64 now_ns)
{
	nc_delay_settle(thread, now_ns);
	thread->spans &= ~BIT(cause);
}

static enum nc_cause nc_sleep_cause(const struct nc_thread *thread, enum nc_leave how)
{
	if (thread->spans)
		return nc_outer_span(thread->spans);
	if (how == NC_SLEEPS_FOR_IO)
		return NC_IO;
	return nc_is_marked(thread, NC_MARK_MMAP_LOCK) ? NC_MMAP_LOCK : NC_OTHER_SLEEP;
}

void nc_thread_leave(struct nc_thread *thread, enum nc_leave how, u64 now_ns)
{
	struct nc_causes_thread *state = &thread->causes;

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
	u32 from = nc_units(thread->causes.since_ns);

	from -= min(from - thread->causes.last_wait_end, nc_units(NC_RACE_NS));
	return (struct nc_lock_wait) { from, nc_units(now_ns) - from, NC_PAGE_LOCK };
}

/* The holder that an event names is that of its longest wait. */
static void nc_note_lock_wait(struct nc_thread *thread, struct nc_lock_wait wait)
{
	const struct nc_call *call = nc_open_call(thread);
	struct nc_causes_thread *state = &thread->causes;
	bool first = !nc_is_marked(thread, NC_MARK_DELAYED) || !nc_waited_for_lock(&thread->delays);

	if (call && !nc_fault_is_open(thread))
		first = !(call->flags & NC_CALL_DELAYED) || !nc_waited_for_lock(&call->delays);
	if (first || wait.units > state->lock_wait.units)
		state->lock_wait = wait;
	state->last_wait_end = wait.from + wait.units;
}

/*
 * A thread that nc_is_asleep() has become runnable. The kernel sleeps on any page as if
 * for I/O, so only who ends such a sleep tells which it was.
 */
void nc_thread_wake(struct nc_thread *thread, bool by_page_holder, u64 now_ns)
{
	struct nc_causes_thread *state = &thread->causes;
	enum nc_cause cause = state->away_for;
	u32 from = nc_units(state->since_ns);

	if (cause == NC_IO && by_page_holder) {
		cause = NC_PAGE_LOCK;
		nc_note_lock_wait(thread, nc_page_wait(thread, now_ns));
	} else if (cause == NC_MMAP_LOCK) {
		nc_note_lock_wait(thread,
				  (struct nc_lock_wait) { from, nc_units(now_ns) - from, cause });
	}
	nc_delay_asleep(thread, cause, nc_take_stretch(state, now_ns));
	state->away_for = NC_RUNQUEUE;
}

/* It is back on a CPU. If its wake-up was not seen, all that is known is that it slept. */
void nc_thread_arrive(struct nc_thread *thread, u64 now_ns)
{
	struct nc_causes_thread *state = &thread->causes;
	u64 units = nc_take_stretch(state, now_ns);

	state->away = false;
	nc_mark(thread, NC_MARK_OFFCPU);
	if (state->away_for == NC_RUNQUEUE) {
		state->queued += units;
		nc_delay(thread, NC_RUNQUEUE, units);
	} else {
		nc_delay_asleep(thread, state->away_for, units);
	}
}

/* It is back on a CPU, which it left in an event before anything watched for that. */
void nc_thread_reappear(struct nc_thread *thread)
{
	nc_mark(thread, NC_MARK_OFFCPU);
	nc_delay(thread, NC_RUNQUEUE, 0);
	thread->delays.incomplete = true;
	thread->call.delays.incomplete = true;
}

/* For a reader. Until it ends, a sleep on a page passes for I/O, unless that page is moving. */
void nc_present_cause(const struct nc_thread *thread, enum nc_cause *cause)
{
	const struct nc_causes_thread state = thread->causes;
	u8 spans = READ_ONCE(thread->spans);

	if (state.away && state.away_for == NC_IO && nc_is_marked(thread, NC_MARK_WAIT))
		*cause = NC_PAGE_LOCK;
	else if (state.away || spans)
		*cause = state.away ? state.away_for : nc_outer_span(spans);
}

/* A throttle may come inside a fault, and has one @cause beside the wait for a CPU. */
void nc_throttle_start(struct nc_thread *thread, enum nc_cause cause, u64 now_ns)
{
	thread->throttled_in = cause;
	thread->causes.throttled_at = nc_units(now_ns);
	thread->causes.queued = 0;
}

void nc_throttle_finish(struct nc_thread *thread, u64 now_ns)
{
	struct nc_causes_thread *state = &thread->causes;
	u32 units = max_t(s32, nc_units(now_ns) - state->throttled_at, 0);
	u32 queued = min(state->queued, units);
	struct nc_delays delays = { { [NC_RUNQUEUE] = queued } };
	struct nc_event event = nc_new_event(NC_THROTTLE, (u64)units << NC_UNIT_SHIFT, 0);

	delays.units[thread->throttled_in] = units - queued;
	if (thread->throttled_in == NC_OTHER_SLEEP)
		nc_delays_add_sleep(&delays, thread->sleep_site, units - queued);
	thread->throttled_in = 0;
	event.delays = &delays;
	event.caller = nc_fault_is_open(thread) ? NC_BY_FAULT : NC_BY_OTHER;
	nc_emit(&event);
}
