/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What plain faults on one CPU have cost, before it reaches their processes' rows. Only
 * that CPU adds to its dues, and they only grow. So anyone can pay them without stopping
 * it, by keeping a copy of how much has been paid.
 */
#ifndef NC_CORE_DUES_H
#define NC_CORE_DUES_H

#include "core/payers.h"

/* A CPU has counters of its own for the pages that come to its node from the first so many. */
#define NC_INFLOWS 16

struct nc_dues {
	u64 stall_ns;
	u64 migrate_ns;
	u64 hint_faults;
	u64 hint_local;
	u64 pages[NC_INFLOWS];
	struct nc_amount futile[NC_FUTILITIES];
};

/* Only its CPU writes it. */
struct nc_tab {
	struct nc_payer payer;	/* changes once all is paid, under the lock in sinks/tabs.c */
	u64 limit;		/* the hint faults at which it must be opened again */
	struct nc_dues dues;
};

void nc_dues_take(struct nc_dues *unpaid, const struct nc_dues *dues, struct nc_dues *paid);
void nc_cost_pay(struct nc_cost *cost, const struct nc_dues *unpaid);
void nc_row_pay(struct nc_process *row, const struct nc_dues *unpaid, u8 node);

static inline bool nc_is_inflow(unsigned int src, unsigned int dst, unsigned int node)
{
	return dst == node && src < NC_INFLOWS;
}

/* As nc_row_charge(), for what nc_plain_fault() returns. */
static __always_inline void nc_dues_add(struct nc_dues *dues, const struct nc_event *event)
{
	const struct nc_fault_record *fault = &event->fault;

	nc_add(&dues->stall_ns, event->ns);
	if (fault->class == NC_FOLLOWUP)
		return;
	nc_add(&dues->hint_faults, 1);
	nc_add(&dues->migrate_ns, fault->migrate_ns);
	if (fault->local)
		nc_add(&dues->hint_local, 1);
	if (fault->moved_pages)
		nc_add(dues->pages + event->src, fault->moved_pages);
	else if (fault->futility)
		nc_amount_add(dues->futile + fault->futility, event->ns);
}

#endif
