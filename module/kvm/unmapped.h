/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Where the balancer has made KVM unmap a guest's pages, so that a fault which only maps
 * such a page again can be put down to it. KVM keeps no trace of why it unmapped. A VM
 * has a bit for each 2 MiB of its process's addresses, folded onto the map, which says
 * who unmapped there last. A guest's busy pages fault soon after that, so few are mistaken.
 */
#ifndef NC_KVM_UNMAPPED_H
#define NC_KVM_UNMAPPED_H

#include "core/base.h"

#define NC_UNMAPPED_SHIFT 21
#define NC_UNMAPPED_WORDS 14
#define NC_UNMAPPED_BITS (NC_UNMAPPED_WORDS * 64)
#define NC_VM_WAYS 4

struct nc_vm {
	const void *mm;		/* only compared; NULL if the entry is empty */
	pid_t pid;		/* as a later process may get the same mm */
	u32 turn;		/* its set's, when the balancer last unmapped here */
	u64 map[NC_UNMAPPED_WORDS];
};

/* Writers hold its lock. The VM that the balancer has left alone longest gives way. */
struct nc_vm_set {
	u32 turns;
	struct nc_vm ways[NC_VM_WAYS];
};

struct nc_unmap {
	const void *mm;
	unsigned long start, end;
};

struct nc_vm *nc_vm_find(struct nc_vm_set *set, const void *mm);
void nc_unmapped_add(struct nc_vm_set *set, struct nc_unmap unmap, pid_t pid);
void nc_unmapped_remove(struct nc_vm_set *set, struct nc_unmap unmap);
bool nc_unmapped_has(struct nc_vm_set *set, const void *mm, pid_t pid, unsigned long address);

#endif
