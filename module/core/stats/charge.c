// SPDX-License-Identifier: GPL-2.0
/* Opens and flushes the CPUs' batches. */
#include "core/stats/charge.h"

/* Its lock also protects the batch's payer, and nests outside that of a set of rows. */
struct nc_flushed {
	raw_spinlock_t lock;
	struct nc_cgroup cgroup;	/* of the batch's payer, which may have no row */
	struct nc_batch_counts counts;
};

static DEFINE_PER_CPU(struct nc_flushed, nc_flushed) = {
	__RAW_SPIN_LOCK_UNLOCKED(nc_flushed.lock)
};

static void nc_batch_flush(const struct nc_cpu *cpu, struct nc_flushed *flushed)
{
	struct nc_batch_counts pending;

	lockdep_assert_held(&flushed->lock);
	if (nc_batch_take(&pending, &cpu->batch, &flushed->counts))
		nc_processes_charge_batch(&cpu->batch.payer, &flushed->cgroup, &pending,
					  READ_ONCE(cpu->node));
}

/* Flushes the batch of this @cpu, and gives it to the current process. Preemption is off. */
void nc_batch_open(struct nc_cpu *cpu, enum nc_claim claim)
{
	struct nc_flushed *flushed = this_cpu_ptr(&nc_flushed);
	struct nc_batch *batch = &cpu->batch;
	unsigned long flags;

	raw_spin_lock_irqsave(&flushed->lock, flags);
	if (nc_batch_is_own(batch)) {
		/* What is pending then goes to the row that this may have made. */
		nc_processes_claim(claim);
		nc_batch_flush(cpu, flushed);
	} else {
		/* And here it adds to its row's weight, before that may have to give way. */
		nc_batch_flush(cpu, flushed);
		nc_processes_claim(claim);
		flushed->cgroup = nc_cgroup_of(current);
		batch->payer = nc_payer_of(current);
		batch->payer.cgroup_id = flushed->cgroup.id;
		batch->id = nc_mix(batch->id);
	}
	batch->claimed = claim == NC_ANY_ROW;
	raw_spin_unlock_irqrestore(&flushed->lock, flags);
}

/* For a reader. It interrupts no CPU, and so also serves one that is isolated, busy or offline. */
void nc_batches_flush(void)
{
	int cpu;

	for_each_possible_cpu(cpu) {
		struct nc_flushed *flushed = per_cpu_ptr(&nc_flushed, cpu);

		raw_spin_lock_irq(&flushed->lock);
		nc_batch_flush(per_cpu(nc_cpus, cpu), flushed);
		raw_spin_unlock_irq(&flushed->lock);
	}
}
