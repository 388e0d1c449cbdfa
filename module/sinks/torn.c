// SPDX-License-Identifier: GPL-2.0
/* Sets of VMs, chosen by their mm, each with a lock. core/torn.h has the method. */
#include <linux/sched.h>
#include <linux/spinlock.h>

#include "sinks/torn.h"
#include "tables.h"

#define NC_VM_BITS 5

static struct nc_locked_vms {
	raw_spinlock_t lock;
	struct nc_torn_set vms;
} *nc_vm_sets __read_mostly;

/* What others tore down while the probes were off would pass for the balancer's. */
void nc_torn_clear(void)
{
	unsigned int i;

	memset(nc_vm_sets, 0, sizeof(*nc_vm_sets) << NC_VM_BITS);
	for (i = 0; i < BIT(NC_VM_BITS); i++)
		raw_spin_lock_init(&nc_vm_sets[i].lock);
}

int nc_torn_init(void)
{
	nc_vm_sets = nc_table_alloc(BIT(NC_VM_BITS), sizeof(*nc_vm_sets), NUMA_NO_NODE);
	return nc_vm_sets ? 0 : -ENOMEM;
}

void nc_torn_exit(void)
{
	vfree(nc_vm_sets);
}

/* Task context, with preemption off. No interrupt takes a set's lock. */
void nc_note_tear(struct nc_tear tear, bool by_balancer)
{
	struct nc_locked_vms *set = &nc_vm_sets[hash_ptr(tear.mm, NC_VM_BITS)];

	if (!by_balancer && !nc_torn_find(&set->vms, tear.mm))
		return;
	raw_spin_lock(&set->lock);
	if (by_balancer)
		nc_torn_add(&set->vms, tear, current->tgid);
	else
		nc_torn_remove(&set->vms, tear);
	raw_spin_unlock(&set->lock);
}

/* At @address in the current process. */
bool nc_is_torn(unsigned long address)
{
	return nc_torn_has(&nc_vm_sets[hash_ptr(current->mm, NC_VM_BITS)].vms, current->mm,
			   current->tgid, address);
}
