/* SPDX-License-Identifier: GPL-2.0 */
/* A record with its when, where and who, for the slow log and the tracepoints. */
#ifndef NC_CORE_STATS_DETAIL_H
#define NC_CORE_STATS_DETAIL_H

#include <linux/sched.h>

#include "subjects.h"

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
	const char *slept_in;	/* a function of the kernel's */
	struct nc_code code;	/* only for the slow log */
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
const char *nc_mapping_of(const struct nc_fault_record *fault);

static inline const char *nc_slept_in(const struct nc_event *event)
{
	const char *name = "";

	if (event->delays)
		nc_subjects_call(name_sleep, event->delays->site, &name);
	return name;
}

/* Other threads may be moving its borders. */
#define nc_is_heap(mm, address) data_race((address) >= (mm)->start_brk && (address) < PAGE_ALIGN((mm)->brk))

#endif
