/* SPDX-License-Identifier: GPL-2.0 */
/* The running machine, as /proc and /sys describe it. Needs no module and no root. */
#ifndef NC_COLLECT_SYSTEM_H
#define NC_COLLECT_SYSTEM_H

#include "model/snapshot.h"

#define PATH_BALANCING "/proc/sys/kernel/numa_balancing"
#define PATH_THP "/sys/kernel/mm/transparent_hugepage"

const char *system_path(const char *path);
const char *system_read(const char *path);
const char *system_setting(const char *path);
u64 system_vmstat(const char *name);
void system_describe(struct snapshot *snapshot);
void system_name_cgroups(struct snapshot *snapshot, const struct snapshot *previous);

#endif
