// SPDX-License-Identifier: GPL-2.0
/* Makes the records of work outside faults. */
#include "core/chores.h"
#include "core/delay.h"
#include "core/fault.h"

static __always_inline struct nc_event nc_chore_record(enum nc_origin origin, u64 ns, u32 pages)
{
	return (struct nc_event) {
		.origin = origin, .ns = ns, .pages = pages, .src = NUMA_NO_NODE, .dst = NUMA_NO_NODE,
	};
}

/* Neither a scan nor a collapse runs inside a fault, so one that looks open has ended. */
static void nc_chore_start(struct nc_thread *thread, enum nc_origin origin)
{
	if (nc_fault_is_open(thread))
		nc_fault_abandon(thread);
	thread->fault.marks = 0;
	thread->chore = origin;
}

static __always_inline void nc_chore_finish(struct nc_thread *thread, struct nc_event *event)
{
	if (thread && thread->chore == event->origin) {
		if (nc_is_marked(thread, NC_MARK_DELAYED))
			nc_describe_delays(thread, &thread->delays, event);
		thread->chore = 0;
	}
	nc_emit(event);
}

void nc_scan_start(struct nc_thread *thread)
{
	nc_chore_start(thread, NC_SCAN);
	thread->scanned_ptes = 0;
}

/* The scanner returned after @ns; its hook times it. */
void nc_scan_finish(struct nc_thread *thread, u64 ns)
{
	struct nc_event event = nc_chore_record(NC_SCAN, ns, 0);

	if (thread && thread->chore == NC_SCAN)
		event.pages = thread->scanned_ptes;
	nc_chore_finish(thread, &event);
}

void nc_collapse_start(struct nc_thread *thread, const void *mm, u64 now_ns)
{
	nc_chore_start(thread, NC_COLLAPSE);
	thread->collapse.start_ns = now_ns;
	thread->collapse.mm = mm;
}

void nc_collapse_finish(struct nc_thread *thread, u32 pages, u64 now_ns)
{
	struct nc_event event = nc_chore_record(NC_UNTIMED_COLLAPSE, 0, pages);

	if (thread && thread->chore == NC_COLLAPSE) {
		event.origin = NC_COLLAPSE;
		event.ns = nc_since(thread->collapse.start_ns, now_ns);
	}
	nc_chore_finish(thread, &event);
}

/* It may come inside a fault, and has one @cause beside the wait for a CPU. */
void nc_throttle_start(struct nc_thread *thread, enum nc_cause cause, u64 now_ns)
{
	thread->state.throttled_in = cause;
	thread->state.throttled_at = nc_grains(now_ns);
	thread->state.queued = 0;
}

void nc_throttle_finish(struct nc_thread *thread, u64 now_ns)
{
	struct nc_state *state = &thread->state;
	u32 grains = max_t(s32, nc_grains(now_ns) - state->throttled_at, 0);
	u32 queued = min(state->queued, grains);
	struct nc_event event = nc_chore_record(NC_THROTTLE, (u64)grains << NC_GRAIN_SHIFT, 0);
	struct nc_delays delays = { { [NC_RUNQUEUE] = queued } };

	delays.grains[state->throttled_in] = grains - queued;
	state->throttled_in = 0;
	event.delays = &delays;
	event.caller = nc_fault_is_open(thread) ? NC_BY_FAULT : NC_BY_OTHER;
	nc_emit(&event);
}

static enum nc_trigger nc_trigger_of(const struct nc_thread *thread, enum nc_trigger syscall)
{
	if (thread && thread->state.spans & BIT(NC_RECLAIM))
		return NC_IN_RECLAIM;
	if (!thread || syscall != NC_IN_OTHER)
		return syscall;
	if (thread->depth)
		return NC_IN_MIGRATION;
	return nc_fault_is_open(thread) ? NC_IN_FAULT : NC_IN_OTHER;
}

/* @syscall is the one that the thread is in, or NC_IN_OTHER. */
void nc_thp_split(const struct nc_thread *thread, enum nc_trigger syscall, bool page)
{
	struct nc_event event = nc_chore_record(NC_THP_SPLIT, 0, 0);

	event.split.trigger = nc_trigger_of(thread, syscall);
	event.split.page = page;
	nc_emit(&event);
}
