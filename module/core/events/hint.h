/* SPDX-License-Identifier: GPL-2.0 */
/* A NUMA hint fault, and what becomes of the move that it asks for. */
#ifndef NC_CORE_EVENTS_HINT_H
#define NC_CORE_EVENTS_HINT_H

#include "core/events/thread.h"

/* In a thread's batch key: its next fault may lose a race, which only the general path notices. */
#define NC_MAY_RACE 1

void nc_hint_untimed(struct nc_thread *thread, unsigned long address, int node,
		     unsigned int order, bool local);
void nc_hint_stayed(struct nc_thread *thread, enum nc_stage stage);

static inline bool nc_in_hint_fault(const struct nc_thread *thread)
{
	return nc_fault_is_open(thread) && thread->fault.marks & NC_MARK_HINT;
}

/* The thread has gone on to something else: a move that has not begun was refused. */
static inline void nc_hint_settle(struct nc_thread *thread)
{
	if (unlikely(thread->move_pending))
		nc_hint_stayed(thread, NC_REFUSED);
}

static inline void nc_hint_replace(struct nc_thread *thread, unsigned long address, int node,
				   unsigned int order)
{
	thread->hint = (struct nc_hint) {
		.address = address, .src = node, .dst = node, .order = order,
	};
	thread->batch_key |= NC_MAY_RACE;
}

/* Whether a hint for a folio at @address is the open fault's own. */
static __always_inline bool nc_hint_is_first(const struct nc_thread *thread, unsigned long address,
					     unsigned int order)
{
	return nc_fault_is_at(thread, address, order ? PMD_SHIFT : PAGE_SHIFT) &&
	       !nc_is_marked(thread, NC_MARK_HINT);
}

/**
 * nc_hint_seen() - the kernel is judging a folio that the scanner had marked
 * @thread: NULL where it has no slot
 * @address: where the folio is mapped
 * @node: where it is
 * @order: its size
 * @local: the CPU is on @node
 *
 * Return: whether that makes the open fault a hint fault.
 */
static __always_inline bool nc_hint_seen(struct nc_thread *thread, unsigned long address, int node,
					 unsigned int order, bool local)
{
	if (unlikely(!nc_hint_is_first(thread, address, order))) {
		nc_hint_untimed(thread, address, node, order, local);
		return false;
	}
	nc_hint_settle(thread);
	nc_mark(thread, NC_MARK_HINT | (local ? NC_MARK_LOCAL : 0));
	nc_hint_replace(thread, address, node, order);
	return true;
}

/* The policy wants the last hint's folio on @node. */
static inline void nc_hint_want(struct nc_thread *thread, int node, enum nc_obstacle likely)
{
	/* That hint fault began before the probes were on. */
	if (!thread->hint.address)
		return;
	thread->move_pending = true;
	thread->hint.dst = node;
	thread->hint.obstacle = likely;
	if (nc_in_hint_fault(thread))
		thread->fault.marks |= NC_MARK_WANTED;
}

/* The kernel says that the destination has had its quota. A THP's call has begun by then. */
static inline void nc_hint_limited(struct nc_thread *thread)
{
	const struct nc_call *call = nc_open_call(thread);

	if (call && call->flags & NC_CALL_UNTRACED)
		thread->depth--;
	if (thread && thread->move_pending)
		thread->hint.obstacle = NC_RATE_LIMIT;
}

/* Whose time a migration call of the balancer's is. */
static __always_inline enum nc_caller nc_balancer_caller(const struct nc_thread *thread)
{
	if (!nc_in_hint_fault(thread))
		return NC_BY_GUP;
	return unlikely(nc_is_marked(thread, NC_MARK_GUEST)) ? NC_BY_GUEST : NC_BY_FAULT;
}

/* Such a @call has just ended. */
static __always_inline void nc_hint_migrated(struct nc_thread *thread, const struct nc_event *call)
{
	if (!call->pages && thread->move_pending)
		nc_hint_stayed(thread, NC_FAILED);
	thread->move_pending = false;
	if (nc_is_inside_fault(call)) {
		thread->hint.moved_pages += call->pages;
		thread->hint.migrate_ns += call->ns;
	}
}

#endif
