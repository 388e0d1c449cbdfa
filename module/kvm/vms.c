// SPDX-License-Identifier: GPL-2.0
/* Sets of VMs, chosen by their mm, each with a lock. unmapped.h has the method. */
#include "core/tables.h"
#include "kvm/probes.h"

#define NC_VM_BITS 5

static struct nc_locked_vms {
	raw_spinlock_t lock;
	struct nc_vm_set vms;
} *nc_vm_sets __read_mostly;

int nc_vms_init(void)
{
	return nc_sets_alloc(&nc_tables, nc_vm_sets, BIT(NC_VM_BITS));
}

/* What others unmap while the probe is off would pass for the balancer's doing. */
void nc_kvm_after_switch(void)
{
	unsigned int i;

	if (nc_probe_is_attached("guest_unmap"))
		return;
	for (i = 0; i < BIT(NC_VM_BITS); i++)
		nc_vm_sets[i].vms = (struct nc_vm_set) {};
}

/* Task context, with preemption off. No interrupt takes a set's lock. */
void nc_note_unmap(struct nc_unmap unmap, bool by_balancer)
{
	struct nc_locked_vms *set = &nc_vm_sets[hash_ptr(unmap.mm, NC_VM_BITS)];

	if (!by_balancer && !nc_vm_find(&set->vms, unmap.mm))
		return;
	raw_spin_lock(&set->lock);
	if (by_balancer)
		nc_unmapped_add(&set->vms, unmap, current->tgid);
	else
		nc_unmapped_remove(&set->vms, unmap);
	raw_spin_unlock(&set->lock);
}

/* At @address in the current process. */
bool nc_balancer_unmapped(unsigned long address)
{
	return nc_unmapped_has(&nc_vm_sets[hash_ptr(current->mm, NC_VM_BITS)].vms, current->mm,
			   current->tgid, address);
}
