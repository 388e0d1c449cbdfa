// SPDX-License-Identifier: GPL-2.0
/* Pays a CPU's dues into a process's row. */
#include "core/dues.h"

/* The CPU may be adding to @dues. What this misses of an event comes the next time. */
void nc_dues_take(struct nc_dues *unpaid, const struct nc_dues *dues, struct nc_dues *paid)
{
	const u64 *from = (const u64 *)dues;
	u64 *to = (u64 *)unpaid, *done = (u64 *)paid;
	size_t i;

	for (i = 0; i < sizeof(*dues) / sizeof(u64); i++) {
		to[i] = READ_ONCE(from[i]) - done[i];
		done[i] += to[i];
	}
}

void nc_cost_pay(struct nc_cost *cost, const struct nc_dues *unpaid)
{
	unsigned int src;

	nc_add(&cost->stall_ns, unpaid->stall_ns);
	nc_add(&cost->cost_ns, unpaid->stall_ns);
	nc_causes_add(cost->fault_ns, NULL, unpaid->stall_ns);
	nc_add(&cost->migrate_ns, unpaid->migrate_ns);
	nc_add(&cost->hint_faults, unpaid->hint_faults);
	nc_add(&cost->hint_local, unpaid->hint_local);
	for (src = 0; src < NC_INFLOWS; src++)
		if (unpaid->pages[src])
			nc_add(&cost->pages_migrated, unpaid->pages[src]);
}

/* The pages came to @node. */
void nc_row_pay(struct nc_process *row, const struct nc_dues *unpaid, u8 node)
{
	unsigned int i;

	nc_add(&row->weight, unpaid->stall_ns);
	nc_cost_pay(&row->cost, unpaid);
	for (i = 0; i < NC_INFLOWS; i++)
		if (unpaid->pages[i] && i != node)
			nc_vote_flow(row, i, node, unpaid->pages[i]);
	for (i = 0; i < NC_FUTILITIES; i++)
		if (unpaid->futile[i].count || unpaid->futile[i].ns)
			nc_charge_futile(row, i, unpaid->futile[i]);
}
