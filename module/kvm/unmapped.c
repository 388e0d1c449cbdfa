// SPDX-License-Identifier: GPL-2.0
/* Marks and tests the ranges of a VM. */
#include "kvm/unmapped.h"

struct nc_vm *nc_vm_find(struct nc_vm_set *set, const void *mm)
{
	struct nc_vm *way;

	for (way = set->ways; way < set->ways + NC_VM_WAYS; way++)
		if (READ_ONCE(way->mm) == mm)
			return way;
	return NULL;
}

static void nc_unmapped_fill(struct nc_vm *vm, struct nc_unmap unmap, bool by_balancer)
{
	unsigned long first = unmap.start >> NC_UNMAPPED_SHIFT, last = (unmap.end - 1) >> NC_UNMAPPED_SHIFT;
	unsigned long i;

	for (i = first; i <= last && i < first + NC_UNMAPPED_BITS; i++) {
		u64 *word = &vm->map[i % NC_UNMAPPED_BITS / 64];

		if (!!(*word & BIT(i % 64)) != by_balancer)
			WRITE_ONCE(*word, *word ^ BIT(i % 64));
	}
}

/* The balancer's doing, in the process @pid. */
void nc_unmapped_add(struct nc_vm_set *set, struct nc_unmap unmap, pid_t pid)
{
	struct nc_vm *way, *vm = nc_vm_find(set, unmap.mm);

	if (!vm) {
		vm = set->ways;
		for (way = set->ways; way < set->ways + NC_VM_WAYS; way++)
			if (set->turns - way->turn > set->turns - vm->turn)
				vm = way;
	}
	if (vm->mm != unmap.mm || vm->pid != pid) {
		nc_unmapped_fill(vm, (struct nc_unmap) { .end = ~0UL }, false);
		WRITE_ONCE(vm->mm, unmap.mm);
		WRITE_ONCE(vm->pid, pid);
	}
	vm->turn = ++set->turns;
	nc_unmapped_fill(vm, unmap, true);
}

/* Anyone else's, such as compaction's or the VMM's own. */
void nc_unmapped_remove(struct nc_vm_set *set, struct nc_unmap unmap)
{
	struct nc_vm *vm = nc_vm_find(set, unmap.mm);

	if (vm)
		nc_unmapped_fill(vm, unmap, false);
}

/* It needs no lock. */
bool nc_unmapped_has(struct nc_vm_set *set, const void *mm, pid_t pid, unsigned long address)
{
	const struct nc_vm *vm = nc_vm_find(set, mm);
	unsigned long i = address >> NC_UNMAPPED_SHIFT;

	return vm && READ_ONCE(vm->pid) == pid &&
	       READ_ONCE(vm->map[i % NC_UNMAPPED_BITS / 64]) & BIT(i % 64);
}
