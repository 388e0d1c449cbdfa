/* SPDX-License-Identifier: GPL-2.0 */
/* Tables come from the heap. */
#ifndef NC_HOST_TABLES_H
#define NC_HOST_TABLES_H

#include <errno.h>
#include <stdlib.h>

#define nc_table_alloc(tables, count, size) calloc(count, size)

#endif
