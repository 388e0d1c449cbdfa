/* SPDX-License-Identifier: GPL-2.0 */
/* The module's memory. Every table is allocated at load, and all are freed together. */
#ifndef NC_CORE_TABLES_H
#define NC_CORE_TABLES_H

#include <linux/spinlock.h>

extern size_t nc_table_bytes;

void *nc_table_alloc(size_t count, size_t size, int node);
void nc_tables_free(void);

/*
 * Allocates @count sets, each with a raw spinlock called "lock". Gives 0 or an error. As
 * a macro, it gives the locks of each table a class of their own for lockdep.
 */
#define nc_sets_alloc(sets, count) ({						\
	size_t nr_ = (count);							\
										\
	(sets) = nc_table_alloc(nr_, sizeof(*(sets)), NUMA_NO_NODE);		\
	while ((sets) && nr_--)							\
		raw_spin_lock_init(&(sets)[nr_].lock);				\
	(sets) ? 0 : -ENOMEM;							\
})

#endif
