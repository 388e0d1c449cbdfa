// SPDX-License-Identifier: GPL-2.0
/* Opens and flushes the CPUs' batches. */
#include "core/stats/charge.h"

static void nc_batch_flush(struct nc_cpu *cpu)
{
	struct nc_batch_counts pending;

	lockdep_assert_held(&cpu->flushed.lock);
	if (nc_batch_take(&pending, &cpu->batch, &cpu->flushed.counts))
		nc_processes_charge_batch(cpu, &pending);
}

/* Flushes the batch of this @cpu, and gives it to the current process. Preemption is off. */
void nc_batch_open(struct nc_cpu *cpu, enum nc_claim claim)
{
	struct nc_flushed *flushed = &cpu->flushed;
	struct nc_batch *batch = &cpu->batch;
	unsigned long flags;

	raw_spin_lock_irqsave(&flushed->lock, flags);
	if (nc_batch_is_own(batch)) {
		/* What is pending then goes to the row that this may have made. */
		nc_processes_claim(cpu, claim);
		nc_batch_flush(cpu);
	} else {
		/* And here it adds to its row's weight, before that may have to give way. */
		nc_batch_flush(cpu);
		nc_processes_claim(cpu, claim);
		flushed->cgroup = nc_cgroup_of(current);
		batch->payer = nc_payer_of(current);
		batch->payer.cgroup_id = flushed->cgroup.id;
		batch->id = nc_mix(batch->id);
	}
	batch->claimed = claim == NC_ANY_ROW;
	raw_spin_unlock_irqrestore(&flushed->lock, flags);
}

/* For a reader. It interrupts no CPU, and so also serves one that is isolated, busy or offline. */
void nc_batches_flush(const struct nc_ledger *ledger)
{
	int cpu;

	for_each_possible_cpu(cpu) {
		struct nc_cpu *own = nc_cpu_of(ledger, cpu);

		raw_spin_lock_irq(&own->flushed.lock);
		nc_batch_flush(own);
		raw_spin_unlock_irq(&own->flushed.lock);
		cond_resched();
	}
}
