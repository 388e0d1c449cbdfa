// SPDX-License-Identifier: GPL-2.0
/* The table of thread slots: open addressing, with a bounded search and no lock. */
#include <linux/log2.h>
#include <linux/vmalloc.h>

#include "stats/counters.h"
#include "stats/inflight.h"

/* A thread's slot is at most this far past its home. The table has that many spares. */
#define NC_REACH 32

unsigned int nc_max_tasks;
struct nc_inflight nc_inflight __read_mostly;

int nc_inflight_init(void)
{
	nc_max_tasks = roundup_pow_of_two(nc_max_tasks ?: max(8192U, 128 * num_possible_cpus()));
	nc_inflight.bits = ilog2(nc_max_tasks);
	nc_inflight.owners = nc_table_alloc(nc_max_tasks + NC_REACH, sizeof(*nc_inflight.owners),
					    NUMA_NO_NODE);
	nc_inflight.slots = nc_table_alloc(nc_max_tasks + NC_REACH, sizeof(*nc_inflight.slots),
					   NUMA_NO_NODE);
	if (nc_inflight.owners && nc_inflight.slots)
		return 0;
	nc_inflight_exit();
	return -ENOMEM;
}

void nc_inflight_exit(void)
{
	vfree(nc_inflight.slots);
	vfree(nc_inflight.owners);
}

/* No probe may be running. */
void nc_inflight_clear(void)
{
	memset(nc_inflight.owners, 0, (nc_max_tasks + NC_REACH) * sizeof(*nc_inflight.owners));
}

/* Only a thread itself claims its slot, so it cannot end up with two. */
struct nc_task *nc_task_search(struct task_struct *owner, bool claim)
{
	unsigned int i, home = hash_ptr(owner, nc_inflight.bits);

	for (i = home; i < home + NC_REACH; i++)
		if (READ_ONCE(nc_inflight.owners[i]) == owner)
			return &nc_inflight.slots[i];

	for (i = home; claim && i < home + NC_REACH; i++) {
		if (READ_ONCE(nc_inflight.owners[i]) ||
		    cmpxchg(&nc_inflight.owners[i], NULL, owner))
			continue;
		memset(&nc_inflight.slots[i], 0, sizeof(*nc_inflight.slots));
		return &nc_inflight.slots[i];
	}
	return NULL;
}

void nc_task_release(struct nc_task *task)
{
	/* Orders our last use of the slot before the next owner's cmpxchg(). */
	smp_store_release(&nc_inflight.owners[task - nc_inflight.slots], NULL);
}
