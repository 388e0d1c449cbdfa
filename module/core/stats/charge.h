/* SPDX-License-Identifier: GPL-2.0 */
/* Charges a record to the current process: through this CPU's batch, or straight to its row. */
#ifndef NC_CORE_STATS_CHARGE_H
#define NC_CORE_STATS_CHARGE_H

#include "core/stats/processes.h"

void nc_batch_open(struct nc_cpu *cpu, enum nc_claim claim);
void nc_batches_flush(const struct nc_ledger *ledger);

static __always_inline bool nc_batch_is_own(const struct nc_batch *batch)
{
	struct nc_payer payer = nc_payer_of(current);

	return nc_is_same_payer(&batch->payer, &payer);
}

/* Whether the current process must be given a row before @event goes into its @batch. */
static __always_inline bool nc_needs_claim(const struct nc_batch *batch,
					   const struct nc_event *event)
{
	return nc_fills_batch(batch, event) || (nc_claims_row(event) && !batch->claimed);
}

static __always_inline void nc_charge_event(struct nc_cpu *cpu, const struct nc_event *event)
{
	struct nc_batch *batch = &cpu->batch;
	struct nc_set_guard guard;
	struct nc_process *row;

	if (nc_is_batched(event, cpu->node)) {
		if (unlikely(nc_needs_claim(batch, event) || !nc_batch_is_own(batch)))
			nc_batch_open(cpu, nc_fills_batch(batch, event) || nc_claims_row(event) ?
				      NC_ANY_ROW : NC_FREE_ROW);
		nc_batch_add(batch, event);
	} else if (nc_is_charged(event)) {
		row = nc_lock_own_row(&guard, cpu);
		nc_row_charge(row, event);
		nc_subjects_charge(row, event);
		if (event->type == NC_SCAN)
			WRITE_ONCE(row->nr_mems, nc_nr_mems(current));
		nc_set_unlock(&guard);
	}
}

#endif
