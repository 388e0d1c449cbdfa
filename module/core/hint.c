// SPDX-License-Identifier: GPL-2.0
/* The records of hint faults that no fault times, and of moves that did not happen. */
#include "core/hint.h"

/* The pending move is not going to happen. */
void nc_hint_stayed(struct nc_thread *thread, enum nc_stage stage)
{
	const struct nc_hint *hint = &thread->hint;
	struct nc_event event = {
		.origin = NC_STAYED,
		.pages = BIT(hint->order),
		.src = hint->src,
		.dst = hint->dst,
		.stayed = { stage, stage == NC_REFUSED ? hint->obstacle : NC_BUSY },
	};

	if (event.stayed.obstacle == NC_BUSY && nc_node_is_full(event.dst, event.pages))
		event.stayed.obstacle = NC_NODE_FULL;
	thread->move_pending = false;
	nc_emit(&event);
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
		.origin = NC_UNTIMED_HINT,
		.pages = BIT(order),
		.src = node,
		.dst = NUMA_NO_NODE,
		.fault = { .address = address, .local = local },
	});
}
