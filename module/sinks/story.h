/* SPDX-License-Identifier: GPL-2.0 */
/* A record with its when, where and who, for the sinks that keep single events. */
#ifndef NC_SINKS_STORY_H
#define NC_SINKS_STORY_H

#include <linux/sched.h>

#include "core/holders.h"
#include "core/thread.h"

/* Its texts are the module's own constants, and empty where they do not apply. */
struct nc_story {
	u64 end_ns;
	u64 latency_ns;
	u64 causes[NC_CAUSES];
	unsigned long address;
	const char *kind;	/* fault, guest_fault, migration, scan, throttle or collapse */
	const char *detail;	/* a fault's class, or a migration's reason */
	const char *fault_kind;
	const char *mapping;	/* heap, stack, anonymous, shared or file */
	u32 pages;
	s16 src, dst;		/* NUMA_NO_NODE where there is none */
	u8 origin;
	u8 node;
	bool hint;
	int cpu;
	pid_t pid, tid;
	struct nc_holder holder;
	char comm[TASK_COMM_LEN];
	char file[NC_FILE_LEN];
};

void nc_story_tell(struct nc_story *story, const struct nc_event *event);

#endif
