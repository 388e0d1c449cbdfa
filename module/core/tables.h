/* SPDX-License-Identifier: GPL-2.0 */
/* The module's memory. Tables are allocated in groups, and a group's are freed together. */
#ifndef NC_CORE_TABLES_H
#define NC_CORE_TABLES_H

#include <linux/spinlock.h>

struct nc_tables {
	struct nc_table *first;
	size_t bytes;
};

/* Those that last from the load to the unloading. */
extern struct nc_tables nc_tables;

void *nc_table_alloc(struct nc_tables *tables, size_t count, size_t size);
void __percpu *nc_table_alloc_percpu(struct nc_tables *tables, size_t size);
void nc_tables_free(struct nc_tables *tables);

/*
 * Allocates @count sets, each with a raw spinlock called "lock". Gives 0 or an error. As
 * a macro, it gives the locks of each table a class of their own for lockdep.
 */
#define nc_sets_alloc(tables, sets, count) ({					\
	size_t nr_ = (count);							\
										\
	(sets) = nc_table_alloc(tables, nr_, sizeof(*(sets)));		\
	while ((sets) && nr_--)							\
		raw_spin_lock_init(&(sets)[nr_].lock);				\
	(sets) ? 0 : -ENOMEM;							\
})

#endif
