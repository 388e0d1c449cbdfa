/* SPDX-License-Identifier: GPL-2.0 */
/* Turns cgroup ids into paths. */
#ifndef NC_CGROUPS_PATHS_H
#define NC_CGROUPS_PATHS_H

#include "cgroups/tables.h"

/* With its id and a bracket, the last part of the path of a cgroup that no reader saw in time. */
#define REMOVED "(removed "

/* Of a cgroup, from the root down. In a row's text each takes two bytes or more. */
struct ancestors {
	u64 ids[sizeof(((struct ancestry_row *)0)->ids) / 2];
	size_t count;
};

struct ancestors ancestors_parse(const char *list);
size_t path_depth(const char *path);
void cgroups_name(struct snapshot *snapshot, const struct snapshot *previous);
char *cgroups_path_of(s64 pid);
const char *cgroups_strip_mount(const char *path);
u64 cgroups_room(void);

static inline bool path_is_removed(const char *path)
{
	return *path == '/' && starts(strrchr(path, '/') + 1, REMOVED);
}

#endif
