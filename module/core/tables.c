// SPDX-License-Identifier: GPL-2.0
/* Allocates the tables, and keeps a list of them and their total size. */
#include <linux/mm.h>
#include <linux/percpu.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>

#include "core/tables.h"

struct nc_table {
	struct nc_table *next;
	void *memory;
	void __percpu *per_cpu;
};

struct nc_tables nc_tables;

static struct nc_table *nc_table_add(struct nc_tables *tables, size_t bytes)
{
	struct nc_table *table = kzalloc(sizeof(*table), GFP_KERNEL);

	if (table) {
		table->next = tables->first;
		tables->first = table;
		tables->bytes += bytes;
	}
	return table;
}

/* Returns zeroed memory, or NULL. */
void *nc_table_alloc(struct nc_tables *tables, size_t count, size_t size)
{
	struct nc_table *table = nc_table_add(tables, PAGE_ALIGN(count * size));

	if (!table)
		return NULL;
	table->memory = vzalloc(array_size(count, size));
	return table->memory;
}

/* Likewise, on each CPU's own node. The kernel gives at most 32 KiB. */
void __percpu *nc_table_alloc_percpu(struct nc_tables *tables, size_t size)
{
	struct nc_table *table = nc_table_add(tables, size * num_possible_cpus());

	if (!table)
		return NULL;
	table->per_cpu = __alloc_percpu(size, SMP_CACHE_BYTES);
	return table->per_cpu;
}

void nc_tables_free(struct nc_tables *tables)
{
	struct nc_table *table;

	while ((table = tables->first)) {
		tables->first = table->next;
		vfree(table->memory);
		free_percpu(table->per_cpu);
		kfree(table);
	}
}
