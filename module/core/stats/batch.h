/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A row is shared among CPUs, and has a lock. So each CPU gathers the cost of its frequent faults
 * in a batch, for one process at a time, and flushes that to the row now and then.
 *
 * Only its CPU writes a batch, and it never resets the counts. A second copy holds what has been
 * flushed, and the difference is pending. So a reader can flush a batch without stopping its CPU.
 */
#ifndef NC_CORE_STATS_BATCH_H
#define NC_CORE_STATS_BATCH_H

#include "core/stats/rows.h"

/* A CPU has counters of its own for the pages that come to its node from the first so many. */
#define NC_CPU_ROUTES 16

/*
 * A batch is full each time that its drawn faults stand for another 2^shift ns. A minor fault of
 * the host's has the shorter step, as that is how its process comes to claim a row.
 */
#define NC_MINOR_SHIFT 21
#define NC_BATCH_SHIFT 23

struct nc_batch_counts {
	struct nc_cost cost;
	struct nc_guest_cost guest;
	/* The flush casts these as votes. */
	u64 pages_from[NC_CPU_ROUTES];
	struct nc_amount futile[NC_FUTILITIES];
};

struct nc_batch {
	struct nc_payer payer;
	u64 id;			/* a random number, which changes with the payer */
	u64 drawn_ns;
	bool claimed;		/* the payer was given a row, even if that evicted another */
	struct nc_batch_counts counts;
};

bool nc_batch_take(struct nc_batch_counts *pending, const struct nc_batch *batch,
		   struct nc_batch_counts *flushed);
void nc_row_charge_batch(struct nc_process *row, const struct nc_batch_counts *pending, u8 node);

static inline bool nc_is_cpu_route(unsigned int src, unsigned int dst, unsigned int node)
{
	return dst == node && src < NC_CPU_ROUTES;
}

/* Whether a batch on @node has a place for all that nc_row_charge() would keep of @event. */
static __always_inline bool nc_is_batched(const struct nc_event *event, unsigned int node)
{
	return nc_is_fault(event) && !event->delays && event->pages == 1 &&
	       (!event->fault.moved_pages || nc_is_cpu_route(event->src, event->dst, node));
}

/* Every process takes minor faults, so one of the host's evicts a row only if it fills the batch. */
static __always_inline bool nc_claims_row(const struct nc_event *event)
{
	return event->fault.class < NC_MINOR || event->type == NC_GUEST_FAULT;
}

/* The chance that an event fills the batch is in proportion to its time. */
static __always_inline bool nc_fills_batch(const struct nc_batch *batch,
					   const struct nc_event *event)
{
	return event->weight_ns && (batch->drawn_ns ^ (batch->drawn_ns + event->weight_ns)) >>
				   (nc_claims_row(event) ? NC_BATCH_SHIFT : NC_MINOR_SHIFT);
}

static __always_inline void nc_batch_add(struct nc_batch *batch, const struct nc_event *event)
{
	struct nc_batch_counts *counts = &batch->counts;

	if (event->weight_ns)
		batch->drawn_ns += event->weight_ns;
	nc_cost_add(&counts->cost, event);
	nc_guest_cost_add(&counts->guest, event);
	if (nc_moved_pages(event))
		nc_add(counts->pages_from + event->src, nc_moved_pages(event));
	if (nc_futility(event))
		nc_amount_add(counts->futile + nc_futility(event), 1, event->ns);
}

#endif
