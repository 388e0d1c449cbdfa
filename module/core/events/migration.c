// SPDX-License-Identifier: GPL-2.0
/* Shares a migration call's time among its routes, and emits its records. */
#include "core/events/migration.h"
#include "core/events/slots.h"
#include "core/stats/emit.h"

static __always_inline void nc_emit_route(enum nc_event_type type, struct nc_tally tally, u8 reason,
					  u64 ns)
{
	struct nc_event event = nc_route_record(type, tally, reason, ns);

	nc_emit(&event);
}

/* Shares @ns among the tallies by their size. The last takes what rounding leaves. */
static noinline void nc_share_time(const struct nc_call *call, u64 ns)
{
	const struct nc_tally *tally, *end = call->tallies + call->nr_tallies;
	u64 pages = 0;

	for (tally = call->tallies; tally < end; tally++)
		pages += nc_tally_pages(*tally);
	for (tally = call->tallies; tally < end; tally++) {
		u64 own = nc_tally_pages(*tally), share = own == pages ? ns : ns / pages * own;

		nc_emit_route(NC_ROUTE, *tally, call->reason, share);
		ns -= share;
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

/*
 * Adds any @folio that has moved. False if the call has no room for another route:
 * add it again after nc_call_make_room(). Its tally becomes the last.
 */
bool nc_call_add_folio(struct nc_call *call, struct nc_tally folio)
{
	struct nc_tally *tally = call->tallies, *end = tally + call->nr_tallies;

	while (tally < end && tally->sort != folio.sort)
		tally++;
	if (tally < end)
		swap(*tally, end[-1]);
	else if (call->nr_tallies < NC_TALLIES)
		call->tallies[call->nr_tallies++] = (struct nc_tally) { .sort = folio.sort };
	return nc_call_add_like(call, folio);
}

static void nc_note_sizes(struct nc_call *call)
{
	const struct nc_tally *tally, *end = call->tallies + call->nr_tallies;

	for (tally = call->tallies; tally < end && !(call->flags & NC_CALL_BALANCER); tally++)
		call->flags |= tally->order ? NC_CALL_MOVED_LARGE : NC_CALL_MOVED_BASE;
}

/* With more routes than tallies, the open call's time is shared stretch by stretch. */
void nc_call_make_room(struct nc_thread *thread, u64 now_ns)
{
	struct nc_call *call = &thread->call;

	nc_call_tick(thread, now_ns);
	nc_share_time(call, nc_call_ns(call) - call->shared_ns);
	call->shared_ns = nc_call_ns(call);
	nc_note_sizes(call);
	call->nr_tallies = 0;
}

/* A @folio has moved while the thread was in no call that is being timed. */
void nc_folio_untimed(struct nc_tally folio)
{
	nc_emit_route(NC_UNTIMED_ROUTE, folio, NC_REASON_UNKNOWN, 0);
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
		nc_note_sizes(call);
		nc_describe_call(&event, call, call->flags, nc_call_ns(call));
		nc_place_call(&event, call, call->nr_tallies, call->seen_pages);
		if (call->flags & NC_CALL_BALANCER) {
			event.caller = nc_balancer_caller(thread);
			nc_hint_migrated(thread, &event);
		}
		if (likely(call->nr_tallies == 1))
			nc_emit_route(NC_ROUTE, call->tallies[0], call->reason,
				      event.ns - call->shared_ns);
		else
			nc_share_time(call, event.ns - call->shared_ns);
	}
	nc_emit(&event);
	if (thread && thread->depth && --thread->depth)
		nc_call_resume(thread, now_ns);
}
