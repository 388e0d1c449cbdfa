// SPDX-License-Identifier: GPL-2.0
/* Shares a migration call's time among its routes, and makes its records. */
#include "core/hint.h"
#include "core/migration.h"

static u64 nc_call_ns(const struct nc_call *call)
{
	u64 ns = 0;
	int phase;

#pragma GCC unroll 8
	for (phase = 0; phase < NC_PHASES; phase++)
		ns += call->phase_ns[phase];
	return ns;
}

static u32 nc_tally_pages(const struct nc_tally *tally)
{
	return tally->folios << tally->order;
}

static __always_inline void nc_emit_route(enum nc_origin origin, const struct nc_tally *tally,
					  unsigned int reason, u64 ns)
{
	nc_emit(&(struct nc_event) {
		.origin = origin,
		.ns = ns,
		.pages = nc_tally_pages(tally),
		.src = tally->src,
		.dst = tally->dst,
		.reason = reason,
		.folios = tally->folios,
	});
}

/* Shares @ns among the tallies by their size. The last takes what rounding leaves. */
static noinline void nc_share_time(const struct nc_call *call, u64 ns)
{
	const struct nc_tally *tally, *end = call->tallies + call->nr_tallies;
	u64 pages = 0;

	for (tally = call->tallies; tally < end; tally++)
		pages += nc_tally_pages(tally);
	for (tally = call->tallies; tally < end; tally++) {
		u64 own = nc_tally_pages(tally);
		u64 share = own == pages ? ns : ns / pages * own;

		nc_emit_route(NC_ROUTE, tally, call->reason, share);
		ns -= share;
		pages -= own;
	}
}

/* Another call starts inside the open one, which waits until that has ended. */
void nc_call_suspend(struct nc_thread *thread, u64 now_ns)
{
	nc_call_tick(thread, &thread->call, now_ns);
	/* Without room for it, it passes for the deepest call that is timed. */
	if (thread->depth < NC_NESTING && !nc_call_shelve(thread))
		thread->depth = NC_NESTING;
}

static noinline void nc_call_resume(struct nc_thread *thread, u64 now_ns)
{
	if (thread->depth < NC_NESTING && !nc_call_unshelve(thread))
		thread->depth = 0;
	thread->call_since_ns = now_ns;
}

/* With more routes than tallies, the open call's time is shared stretch by stretch. */
void nc_call_make_room(struct nc_thread *thread, u64 now_ns)
{
	struct nc_call *call = nc_open_call(thread);
	u64 ns;

	nc_call_tick(thread, call, now_ns);
	ns = nc_call_ns(call);
	nc_share_time(call, ns - call->shared_ns);
	call->shared_ns = ns;
	call->nr_tallies = 0;
}

/* A @folio has moved while the thread was in no call that is being timed. */
void nc_folio_untimed(struct nc_tally folio)
{
	nc_emit_route(NC_UNTIMED_ROUTE, &folio, NC_REASON_UNKNOWN, 0);
}

/* Completes @event from a call that was seen from its start, and emits the call's routes. */
static __always_inline void nc_describe_call(struct nc_thread *thread, struct nc_call *call,
					     u64 now_ns, struct nc_event *event)
{
	nc_call_tick(thread, call, now_ns);
	if (unlikely(call->flags & NC_CALL_DELAYED))
		nc_describe_delays(thread, &call->delays, event);
	event->origin = NC_MIGRATION;
	event->ns = nc_call_ns(call);
	event->migration.unplaced_pages -= min(event->pages, call->seen_pages);
	if (call->flags & NC_CALL_PHASED)
		event->migration.phase_ns = call->phase_ns;
	if (call->flags & NC_CALL_BALANCER)
		event->caller = nc_hint_migrated(thread, event->pages, event->ns);
	if (!call->nr_tallies)
		return;

	event->src = call->tallies[0].src;
	event->dst = call->tallies[0].dst;
	if (likely(call->nr_tallies == 1))
		nc_emit_route(NC_ROUTE, call->tallies, call->reason, event->ns - call->shared_ns);
	else
		nc_share_time(call, event->ns - call->shared_ns);
}

/* Ends the innermost call, and emits its records. The one around it goes on. */
void nc_call_finish(struct nc_thread *thread, unsigned int reason, struct nc_outcome outcome,
		    u64 now_ns)
{
	struct nc_call *call = nc_open_call(thread);
	struct nc_event event = {
		.origin = NC_UNTIMED_MIGRATION,
		.pages = outcome.moved_pages,
		.src = NUMA_NO_NODE,
		.dst = NUMA_NO_NODE,
		.reason = min_t(unsigned int, reason, NC_REASON_UNKNOWN),
		.migration = {
			.failed_pages = outcome.failed_pages,
			.unplaced_pages = outcome.moved_pages,
			.thp_failed = outcome.thp_failed,
			.thp_split = outcome.thp_split,
		},
	};

	if (unlikely(thread && thread->state.spans))
		nc_delay_settle(thread, now_ns);
	if (likely(call))
		nc_describe_call(thread, call, now_ns, &event);
	nc_emit(&event);
	if (thread && thread->depth && --thread->depth)
		nc_call_resume(thread, now_ns);
}
