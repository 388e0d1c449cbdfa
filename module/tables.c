// SPDX-License-Identifier: GPL-2.0
/* Allocates the tables, and keeps their total size. */
#include <linux/mm.h>

#include "tables.h"

static size_t nc_bytes;

void *nc_table_alloc(size_t count, size_t size, int node)
{
	nc_bytes += PAGE_ALIGN(count * size);
	return vzalloc_node(array_size(count, size), node);
}

size_t nc_table_bytes(void)
{
	return nc_bytes;
}
