// SPDX-License-Identifier: GPL-2.0
/* Moves what is pending in a batch to a row. */
#include "core/stats/batch.h"

/*
 * Returns whether anything is @pending, and counts that as @flushed. The batch's CPU may be in
 * the middle of adding an event, whose other part then comes with the next flush.
 */
bool nc_batch_take(struct nc_batch_counts *pending, const struct nc_batch *batch,
		   struct nc_batch_counts *flushed)
{
	const u64 *from = (const u64 *)&batch->counts;
	u64 *to = (u64 *)pending, *done = (u64 *)flushed, any = 0;
	size_t i;

	for (i = 0; i < sizeof(*pending) / sizeof(u64); i++) {
		to[i] = READ_ONCE(from[i]) - done[i];
		done[i] += to[i];
		any |= to[i];
	}
	return any;
}

/* The batch's CPU is on @node. */
void nc_row_charge_batch(struct nc_process *row, const struct nc_batch_counts *pending, u8 node)
{
	unsigned int i;

	nc_add(&row->weight, nc_causes_total(pending->cost.fault_ns));
	nc_sum(&row->cost, &pending->cost, sizeof(row->cost));
	nc_sum(&row->guest, &pending->guest, sizeof(row->guest));
	for (i = 0; i < NC_CPU_ROUTES; i++)
		if (pending->pages_from[i])
			nc_vote_flow(row, i, node, pending->pages_from[i]);
	for (i = 0; i < NC_FUTILITIES; i++)
		if (pending->futile[i].count || pending->futile[i].ns)
			nc_vote_futility(row, i, pending->futile[i]);
}
