// SPDX-License-Identifier: GPL-2.0
/* Allocates the tables, and keeps a list of them and their total size. */
#include <linux/mm.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>

#include "core/tables.h"

struct nc_table {
	struct nc_table *next;
	void *memory;
};

struct nc_tables nc_tables;

/* Returns zeroed memory, or NULL. */
void *nc_table_alloc(struct nc_tables *tables, size_t count, size_t size, int node)
{
	struct nc_table *table = kmalloc(sizeof(*table), GFP_KERNEL);

	if (!table)
		return NULL;
	*table = (struct nc_table) { tables->first, vzalloc_node(array_size(count, size), node) };
	tables->first = table;
	tables->bytes += PAGE_ALIGN(count * size);
	return table->memory;
}

void nc_tables_free(struct nc_tables *tables)
{
	struct nc_table *table;

	while ((table = tables->first)) {
		tables->first = table->next;
		vfree(table->memory);
		kfree(table);
	}
}
