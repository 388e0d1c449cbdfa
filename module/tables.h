/* SPDX-License-Identifier: GPL-2.0 */
/* The module's memory. Every table comes from here, at load, and is freed with vfree(). */
#ifndef NC_TABLES_H
#define NC_TABLES_H

#include <linux/vmalloc.h>

void *nc_table_alloc(size_t count, size_t size, int node);
size_t nc_table_bytes(void);

#endif
