// SPDX-License-Identifier: GPL-2.0
/* Opens and pays the CPUs' tabs. */
#include "sinks/counters.h"
#include "sinks/processes.h"
#include "sinks/tabs.h"

/* In hint faults. The least is about as much time as a thread's batch of quick faults. */
#define NC_MIN_CREDIT 128
#define NC_MAX_CREDIT 1024

static void nc_tab_pay(struct nc_cpu *cpu)
{
	struct nc_tab *tab = &cpu->tab;
	struct nc_dues unpaid;

	lockdep_assert_held(&tab->lock);
	nc_dues_take(&unpaid, &tab->dues, &tab->paid);
	if (memchr_inv(&unpaid, 0, sizeof(unpaid)))
		nc_processes_pay(&tab->payer, &unpaid, READ_ONCE(cpu->node));
}

/*
 * For the current process, with preemption off. What is on a tab does not yet weigh in
 * the contest for rows, so a tab's credit grows with the hint faults that its row has.
 */
void nc_tab_open(void)
{
	struct nc_cpu *cpu = nc_this_cpu();
	unsigned long flags;
	u64 credit;

	raw_spin_lock_irqsave(&cpu->tab.lock, flags);
	nc_tab_pay(cpu);
	credit = nc_processes_enter(&cpu->tab.payer);
	cpu->tab.limit = cpu->tab.dues.hint_faults +
			 clamp_t(u64, credit, NC_MIN_CREDIT, NC_MAX_CREDIT);
	raw_spin_unlock_irqrestore(&cpu->tab.lock, flags);
}

/* It interrupts no CPU, and so also serves for one that is isolated, busy or offline. */
void nc_tabs_pay(void)
{
	int i;

	for_each_possible_cpu(i) {
		struct nc_cpu *cpu = per_cpu(nc_cpus, i);

		raw_spin_lock_irq(&cpu->tab.lock);
		nc_tab_pay(cpu);
		raw_spin_unlock_irq(&cpu->tab.lock);
	}
}
