// SPDX-License-Identifier: GPL-2.0
/* The records of hint faults that no fault times, and of moves that did not happen. */
#include "core/events/hint.h"
#include "core/nodes.h"
#include "core/stats/emit.h"

/* Some obstacles stop a move only before it begins. */
static enum nc_obstacle nc_obstacle_of(const struct nc_hint *hint, enum nc_stage stage)
{
	if (stage == NC_REFUSED &&
	    BIT(hint->obstacle) & (BIT(NC_SHARED) | BIT(NC_DIRTY) | BIT(NC_RATE_LIMIT)))
		return hint->obstacle;
	if (nc_node_is_full(hint->dst, BIT(hint->order)))
		return NC_NODE_FULL;
	/* A pin does not keep a move from beginning, but another thread's move does. */
	if (stage == NC_FAILED && hint->obstacle == NC_PINNED_THP)
		return NC_PINNED_THP;
	if (stage == NC_REFUSED)
		return NC_BUSY;
	return hint->order && !nc_node_has_block(hint->dst, hint->order) ? NC_NO_HUGE_PAGE : NC_BUSY;
}

/* The pending move is not going to happen. */
void nc_hint_stayed(struct nc_thread *thread, enum nc_stage stage)
{
	struct nc_hint *hint = &thread->hint;

	hint->obstacle = nc_obstacle_of(hint, stage);
	if (hint->obstacle == NC_SHARED || hint->obstacle == NC_DIRTY)
		hint->futility = NC_BY_REFUSAL;
	thread->move_pending = false;
	nc_emit(&(struct nc_event) {
		.type = NC_STAYED,
		.pages = BIT(hint->order),
		.src = hint->src,
		.dst = hint->dst,
		.stayed = { stage, hint->obstacle },
	});
}

/* As nc_hint_seen(), for a hint that comes through GUP, or is the second in its fault. */
void nc_hint_untimed(struct nc_thread *thread, unsigned long address, int node,
		     unsigned int order, bool local)
{
	if (thread) {
		nc_hint_settle(thread);
		/* A second hint leaves the first to describe the fault. */
		if (!nc_in_hint_fault(thread))
			nc_hint_replace(thread, address, node, order);
	}
	nc_emit(&(struct nc_event) {
		.type = NC_UNTIMED_HINT,
		.pages = BIT(order),
		.src = node,
		.dst = NUMA_NO_NODE,
		.fault = { .address = address, .kind = NC_KINDS, .local = local },
	});
}
