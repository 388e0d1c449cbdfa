/* SPDX-License-Identifier: GPL-2.0 */
/* Where a process's memory lies. Reading that holds its mmap_lock, a mapping at a time. */
#ifndef NC_COLLECT_MAPS_H
#define NC_COLLECT_MAPS_H

#include "placement/tables.h"

bool maps_read(struct snapshot *rows, s64 pid, u64 deadline_ns);

#endif
