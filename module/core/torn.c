// SPDX-License-Identifier: GPL-2.0
/* Marks and tests the ranges of a VM. */
#include "core/torn.h"

struct nc_torn *nc_torn_find(struct nc_torn_set *set, const void *mm)
{
	struct nc_torn *way;

	for (way = set->ways; way < set->ways + NC_TORN_WAYS; way++)
		if (READ_ONCE(way->mm) == mm)
			return way;
	return NULL;
}

static void nc_torn_fill(struct nc_torn *vm, struct nc_tear tear, bool torn)
{
	unsigned long first = tear.start >> NC_TORN_SHIFT, last = (tear.end - 1) >> NC_TORN_SHIFT;
	unsigned long i;

	for (i = first; i <= last && i < first + NC_TORN_BITS; i++) {
		u64 *word = &vm->map[i % NC_TORN_BITS / 64];

		if (!!(*word & BIT(i % 64)) != torn)
			WRITE_ONCE(*word, *word ^ BIT(i % 64));
	}
}

/* The balancer's doing, in the process @pid. */
void nc_torn_add(struct nc_torn_set *set, struct nc_tear tear, pid_t pid)
{
	struct nc_torn *way, *vm = nc_torn_find(set, tear.mm);

	if (!vm) {
		vm = set->ways;
		for (way = set->ways; way < set->ways + NC_TORN_WAYS; way++)
			if (set->turns - way->turn > set->turns - vm->turn)
				vm = way;
	}
	if (vm->mm != tear.mm || vm->pid != pid) {
		nc_torn_fill(vm, (struct nc_tear) { .end = ~0UL }, false);
		WRITE_ONCE(vm->mm, tear.mm);
		WRITE_ONCE(vm->pid, pid);
	}
	vm->turn = ++set->turns;
	nc_torn_fill(vm, tear, true);
}

/* Anyone else's, such as compaction's or the VMM's own. */
void nc_torn_remove(struct nc_torn_set *set, struct nc_tear tear)
{
	struct nc_torn *vm = nc_torn_find(set, tear.mm);

	if (vm)
		nc_torn_fill(vm, tear, false);
}

/* It needs no lock. */
bool nc_torn_has(struct nc_torn_set *set, const void *mm, pid_t pid, unsigned long address)
{
	const struct nc_torn *vm = nc_torn_find(set, mm);
	unsigned long i = address >> NC_TORN_SHIFT;

	return vm && READ_ONCE(vm->pid) == pid &&
	       READ_ONCE(vm->map[i % NC_TORN_BITS / 64]) & BIT(i % 64);
}
