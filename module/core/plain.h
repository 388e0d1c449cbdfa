/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Most of the balancer's events are plain: of one base page, in a thread that nothing
 * delayed. Their records are made here with all else constant, so that they fold away.
 * Each says the same, and leaves the thread the same, as fault.c or migration.c would.
 */
#ifndef NC_CORE_PLAIN_H
#define NC_CORE_PLAIN_H

#include "core/dues.h"
#include "core/fault.h"
#include "core/hint.h"
#include "core/migration.h"

/* Without those that matter only to the sinks of single events. */
static inline u32 nc_plain_marks(const struct nc_thread *thread)
{
	return thread->fault.marks & (NC_MARK_HINT | NC_MARK_WAIT | NC_MARK_THP | NC_MARK_DELAYED |
				      NC_MARK_LIMIT | NC_MARK_GUEST | NC_MARK_FOLLOWUP);
}

/* The faults here have not left their CPU. A move that is pending must be settled first. */
static inline bool nc_hint_is_plain(const struct nc_thread *thread)
{
	const struct nc_hint *hint = &thread->hint;

	return nc_plain_marks(thread) == NC_MARK_HINT && thread->fault.start_ns && !hint->order &&
	       (!hint->moved_pages || nc_is_inflow(hint->src, hint->dst, thread->fault.node));
}

static inline bool nc_followup_is_plain(const struct nc_thread *thread)
{
	return nc_plain_marks(thread) == NC_MARK_FOLLOWUP && thread->fault.start_ns;
}

/* Ends such a fault, which took @ns. Its record has only what its class and its dues need. */
static __always_inline struct nc_event nc_plain_fault(struct nc_thread *thread, bool hint, u64 ns)
{
	struct nc_event event = { .ns = ns };

	event.fault.class = NC_FOLLOWUP;
	if (hint)
		nc_describe_hint(thread, &event);
	nc_fault_close(thread);
	return event;
}

/* The thread is in a call of the balancer's, which has had no folio and nothing to tell. */
static inline bool nc_call_awaits_page(const struct nc_thread *thread)
{
	return thread->depth == 1 && thread->call.flags == NC_CALL_BALANCER && !thread->call.nr_tallies;
}

/* Adds a base page to such a call. */
static inline void nc_plain_page(struct nc_thread *thread, struct nc_tally page)
{
	thread->call.tallies[0] = page;
	thread->call.nr_tallies = 1;
	thread->call.seen_pages = 1;
}

static inline bool nc_is_one_page(struct nc_outcome outcome)
{
	return outcome.moved_pages == 1 && !outcome.failed_pages;
}

/* For a call that ends with that outcome: it is a hint fault's, and has moved that one's page. */
static inline bool nc_move_is_plain(const struct nc_thread *thread)
{
	return thread->depth == 1 && thread->call.flags == NC_CALL_BALANCER &&
	       thread->call.seen_pages == 1 && thread->move_pending && !thread->state.spans &&
	       nc_in_hint_fault(thread) && !nc_is_marked(thread, NC_MARK_GUEST);
}

static inline u64 nc_plain_move_ns(const struct nc_thread *thread, u64 now_ns)
{
	return thread->call.phase_ns[0] + nc_since(thread->call_since_ns, now_ns);
}

/* Ends it. Its route is its first tally. */
static __always_inline void nc_plain_move(struct nc_thread *thread, u64 ns)
{
	nc_hint_migrated(thread, 1, ns);
	thread->depth = 0;
}

#endif
