/* SPDX-License-Identifier: GPL-2.0 */
/* A NUMA hint fault, and what becomes of the move that it asks for. */
#ifndef NC_CORE_HINT_H
#define NC_CORE_HINT_H

#include "core/thread.h"

/* The core's questions to the kernel: probes/balancer.c answers them, or a test. */
bool nc_node_is_full(int node, unsigned long pages);
bool nc_node_has_block(int node, unsigned int order);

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
}

/* Whether a hint for a folio at @address is the open fault's own. */
static __always_inline bool nc_hint_is_first(const struct nc_thread *thread, unsigned long address,
					     unsigned int order)
{
	return nc_fault_is_at(thread, address, order ? PMD_SHIFT : PAGE_SHIFT) &&
	       !nc_is_marked(thread, NC_MARK_HINT);
}

/* For such a hint, when no move is pending. */
static __always_inline void nc_hint_enter(struct nc_thread *thread, unsigned long address, int node,
					  unsigned int order, bool local)
{
	nc_mark(thread, NC_MARK_HINT | (local ? NC_MARK_LOCAL : 0));
	nc_hint_replace(thread, address, node, order);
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
	nc_hint_enter(thread, address, node, order, local);
	return true;
}

static __always_inline void nc_describe_hint(const struct nc_thread *thread, struct nc_event *event)
{
	const struct nc_hint *hint = &thread->hint;
	struct nc_fault_record *record = &event->fault;

	record->local = thread->fault.marks & NC_MARK_LOCAL;
	record->migrate_ns = hint->migrate_ns;
	record->moved_pages = hint->moved_pages;
	record->futility = hint->futility;
	record->obstacle = hint->obstacle;
	event->pages = BIT(hint->order);
	event->src = hint->src;
	if (hint->moved_pages || thread->fault.marks & NC_MARK_WANTED) {
		record->class = hint->moved_pages ? NC_HINT_MIGRATED : NC_HINT_FAILED;
		event->dst = hint->dst;
	} else {
		record->class = record->local ? NC_HINT_LOCAL : NC_HINT_REMOTE;
	}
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
	if (thread->move_pending)
		thread->hint.obstacle = NC_RATE_LIMIT;
}

/* The balancer's migration call moved @pages in @ns, and has just ended. */
static inline enum nc_caller nc_hint_migrated(struct nc_thread *thread, u32 pages, u64 ns)
{
	struct nc_hint *hint = &thread->hint;

	if (thread->move_pending && !pages)
		nc_hint_stayed(thread, NC_FAILED);
	thread->move_pending = false;
	if (!nc_in_hint_fault(thread))
		return NC_BY_GUP;
	hint->moved_pages += pages;
	hint->migrate_ns += ns;
	return unlikely(thread->fault.marks & NC_MARK_GUEST) ? NC_BY_GUEST : NC_BY_FAULT;
}

#endif
