/* SPDX-License-Identifier: GPL-2.0 */
/* The running machine, as /proc and /sys describe it. Needs no module and no root. */
#ifndef NC_COLLECT_SYSTEM_H
#define NC_COLLECT_SYSTEM_H

#include "core/model/snapshot.h"

#define PATH_BALANCING "/proc/sys/kernel/numa_balancing"
#define PATH_NODES "/sys/devices/system/node"
#define PATH_TIERS "/sys/devices/virtual/memory_tiering"
#define PATH_THP "/sys/kernel/mm/transparent_hugepage"
#define PATH_DEBUGFS "/sys/kernel/debug"
#define PATH_LOCKDOWN "/sys/kernel/security/lockdown"
#define PATH_MODULE "/sys/module/numacost"
#define PATH_TRANSIENT PATH_MODULE "/parameters/transient"
#define PATH_PROBES PATH_MODULE "/parameters/probes"

/* One that was cut to fit is still too long for the kernel, and so names no other file. */
struct path {
	char s[PATH_MAX + 1];
};

#define COPY_SETTING(array, path, otherwise) ({		\
	char *setting_ __free = system_setting(path);	\
							\
	COPY(array, setting_ ?: (otherwise));		\
})

/* In order, over the numbers *@number of the entries of @folder that are named @prefix and that. */
#define for_each_numbered(number, folder, prefix) \
	for (s64 *number##_all __free = system_numbered(folder, prefix), *number = number##_all; *(number) >= 0; (number)++)

PRINTF(1) struct path system_path(const char *format, ...);
bool system_has(const char *path);
s64 *system_numbered(const char *folder, const char *prefix);
char *system_read(const char *path);
bool system_write(const char *path, const char *line);
char *system_setting(const char *path);
bool system_setting_is(const char *path, const char *value);
char *process_status(s64 pid, const char *name);
u64 system_number(const char *path, const char *label);
void system_describe(struct snapshot *snapshot);

#endif
