// SPDX-License-Identifier: GPL-2.0
/* Shares a migration call's time among its routes, and emits its records. */
#include "core/events/migration.h"
#include "core/events/slots.h"
#include "core/stats/emit.h"

static u32 nc_tally_pages(const struct nc_tally *tally)
{
	return tally->folios << tally->order;
}

/* Shares @ns among the tallies by their size. The last takes what rounding leaves. */
static void nc_emit_routes(const struct nc_call *call, u64 ns)
{
	const struct nc_tally *tally, *end = call->tallies + call->nr_tallies;
	u64 pages = 0;

	for (tally = call->tallies; tally < end; tally++)
		pages += nc_tally_pages(tally);
	for (tally = call->tallies; tally < end; tally++) {
		u64 own = nc_tally_pages(tally);
		struct nc_event event = nc_route_record(NC_ROUTE, *tally, call->reason,
							own == pages ? ns : ns / pages * own);

		nc_emit(&event);
		ns -= event.ns;
		pages -= own;
	}
}

/*
 * Another call starts inside the open one. That is rare, so a thread has no room of its own for
 * the outer call: it is saved in a second slot, which the thread's first slot owns.
 */
void nc_call_suspend(struct nc_thread *thread, u64 now_ns)
{
	struct nc_thread *saved;

	BUILD_BUG_ON(NC_NESTING != 2);
	nc_call_tick(thread, now_ns);
	if (thread->depth == NC_NESTING)
		return;
	saved = nc_slot_lookup(thread) ?: nc_slot_claim(thread);
	if (saved)
		saved->call = thread->call;
	else
		/* The outer call then passes for the deepest one that is timed. */
		thread->depth = NC_NESTING;
}

static noinline void nc_call_resume(struct nc_thread *thread, u64 now_ns)
{
	struct nc_thread *saved;

	thread->call_since_ns = now_ns;
	if (thread->depth >= NC_NESTING)
		return;
	saved = nc_slot_lookup(thread);
	if (saved) {
		thread->call = saved->call;
		nc_slot_release(saved);
	} else {
		thread->depth = 0;
	}
}

/* With more routes than tallies, the open call's time is shared stretch by stretch. */
void nc_call_make_room(struct nc_thread *thread, u64 now_ns)
{
	struct nc_call *call = &thread->call;

	nc_call_tick(thread, now_ns);
	nc_emit_routes(call, nc_call_ns(call) - call->shared_ns);
	call->shared_ns = nc_call_ns(call);
	call->nr_tallies = 0;
}

/* A @folio has moved while the thread was in no call that is being timed. */
void nc_folio_untimed(struct nc_tally folio)
{
	struct nc_event event = nc_route_record(NC_UNTIMED_ROUTE, folio, NC_REASON_UNKNOWN, 0);

	nc_emit(&event);
}

/* Ends the innermost call, and emits its records. The one around it goes on. */
void nc_call_finish(struct nc_thread *thread, unsigned int reason, struct nc_outcome outcome,
		    u64 now_ns)
{
	struct nc_call *call = nc_open_call(thread);
	struct nc_event event = nc_call_record(reason, outcome);

	nc_call_border(thread, now_ns);
	if (likely(call)) {
		nc_call_tick(thread, now_ns);
		nc_describe_call(&event, thread, nc_call_ns(call));
		if (call->flags & NC_CALL_BALANCER)
			nc_hint_migrated(thread, &event);
		nc_emit_routes(call, event.ns - call->shared_ns);
	}
	nc_emit(&event);
	if (thread && thread->depth && --thread->depth)
		nc_call_resume(thread, now_ns);
}
