/* SPDX-License-Identifier: GPL-2.0 */
/* Turns cgroup ids into paths. */
#ifndef NC_COLLECT_CGROUPS_H
#define NC_COLLECT_CGROUPS_H

#include "core/model/snapshot.h"

void cgroups_name(struct snapshot *snapshot, const struct snapshot *previous);
char *cgroups_path_of(s64 pid);
const char *cgroups_strip_mount(const char *path);
u64 cgroups_room(void);

#endif
