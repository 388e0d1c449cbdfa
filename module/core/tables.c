// SPDX-License-Identifier: GPL-2.0
/* Allocates the tables, and keeps a list of them and their total size. */
#include <linux/mm.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>

#include "core/tables.h"

static struct nc_table {
	struct nc_table *next;
	void *memory;
} *nc_tables;

size_t nc_table_bytes;

/* Returns zeroed memory, or NULL. */
void *nc_table_alloc(size_t count, size_t size, int node)
{
	struct nc_table *table = kmalloc(sizeof(*table), GFP_KERNEL);

	if (!table)
		return NULL;
	*table = (struct nc_table) { nc_tables, vzalloc_node(array_size(count, size), node) };
	nc_tables = table;
	nc_table_bytes += PAGE_ALIGN(count * size);
	return table->memory;
}

void nc_tables_free(void)
{
	struct nc_table *table;

	while ((table = nc_tables)) {
		nc_tables = table->next;
		vfree(table->memory);
		kfree(table);
	}
}
