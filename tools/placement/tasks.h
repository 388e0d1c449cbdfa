/* SPDX-License-Identifier: GPL-2.0 */
/* Processes and threads, as /proc describes them. None of this takes their mmap_lock. */
#ifndef NC_PLACEMENT_TASKS_H
#define NC_PLACEMENT_TASKS_H

#include "core/base/util.h"

struct task {
	s64 id;
	char comm[32];
	u64 cpu_ns;		/* so far */
	u64 start;		/* in clock ticks since the boot */
	s64 cpu;		/* on which it last ran */
};

struct tasks {
	struct task *items;	/* sorted by id */
	size_t count;
};

bool task_read(struct task *task, const char *folder, s64 id);
struct tasks tasks_list(const char *folder);
const struct task *tasks_find(const struct tasks *tasks, s64 id);
u64 process_bytes(s64 pid, const char *name);

#endif
