// SPDX-License-Identifier: GPL-2.0
/* Opens and pays the CPUs' tabs. */
#include <linux/spinlock.h>

#include "sinks/counters.h"
#include "sinks/processes.h"
#include "sinks/tabs.h"

/* In hint faults. The least is about as much time as a thread's batch of quick faults. */
#define NC_MIN_CREDIT 128
#define NC_MAX_CREDIT 1024

/* The part of a CPU's dues that is in rows. The lock nests outside a process set's. */
struct nc_paid {
	raw_spinlock_t lock;
	struct nc_cgroup cgroup;	/* of the tab's payer */
	struct nc_dues dues;
};

static DEFINE_PER_CPU(struct nc_paid, nc_paid) = { __RAW_SPIN_LOCK_UNLOCKED(nc_paid.lock) };

static void nc_tab_pay(const struct nc_cpu *cpu, struct nc_paid *paid)
{
	struct nc_dues unpaid;

	lockdep_assert_held(&paid->lock);
	nc_dues_take(&unpaid, &cpu->tab.dues, &paid->dues);
	if (memchr_inv(&unpaid, 0, sizeof(unpaid)))
		nc_processes_pay(&cpu->tab.payer, &paid->cgroup, &unpaid, READ_ONCE(cpu->node));
}

/*
 * For the current process, with preemption off. What is on a tab does not yet weigh in
 * the contest for rows, so a tab's credit grows with the hint faults that its row has.
 */
void nc_tab_open(void)
{
	struct nc_paid *paid = this_cpu_ptr(&nc_paid);
	struct nc_cpu *cpu = nc_this_cpu();
	unsigned long flags;
	u64 credit;

	raw_spin_lock_irqsave(&paid->lock, flags);
	nc_tab_pay(cpu, paid);
	credit = nc_processes_enter(&cpu->tab.payer, &paid->cgroup);
	cpu->tab.limit = cpu->tab.dues.hint_faults +
			 clamp_t(u64, credit, NC_MIN_CREDIT, NC_MAX_CREDIT);
	raw_spin_unlock_irqrestore(&paid->lock, flags);
}

/* It interrupts no CPU, and so also serves for one that is isolated, busy or offline. */
void nc_tabs_pay(void)
{
	int cpu;

	for_each_possible_cpu(cpu) {
		struct nc_paid *paid = per_cpu_ptr(&nc_paid, cpu);

		raw_spin_lock_irq(&paid->lock);
		nc_tab_pay(per_cpu(nc_cpus, cpu), paid);
		raw_spin_unlock_irq(&paid->lock);
	}
}
