/* SPDX-License-Identifier: GPL-2.0 */
/* A record with its when, where and who, for the slow log and the tracepoints. */
#ifndef NC_CORE_STATS_DETAIL_H
#define NC_CORE_STATS_DETAIL_H

#include <linux/sched.h>

#include "core/event.h"

/* Its texts are the module's own constants, and empty where they do not apply. */
struct nc_detail {
	u64 end_ns;
	u64 latency_ns;
	u64 causes[NC_CAUSES];
	u64 cgroup_id;
	unsigned long address;
	const char *kind;	/* fault, guest_fault, migration, scan, throttle or collapse */
	const char *name;	/* a fault's class, or a migration's reason */
	const char *fault_kind;
	const char *mapping;	/* heap, stack, anonymous, shared or file */
	u32 pages;
	s16 src, dst;		/* NUMA_NO_NODE where there is none */
	u8 type;
	u8 node;
	int cpu;
	pid_t pid, tid;
	struct nc_task_name holder;
	char comm[TASK_COMM_LEN];
	char file[NC_FILE_LEN];
};

void nc_detail_fill(struct nc_detail *detail, const struct nc_event *event);

#endif
