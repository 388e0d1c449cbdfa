/* SPDX-License-Identifier: GPL-2.0 */
/* The sink that keeps the latest events that took longer than a threshold. */
#ifndef NC_SINKS_SLOW_H
#define NC_SINKS_SLOW_H

#include <linux/sched.h>
#include <linux/time64.h>

#include "core/event.h"

#define NC_SLOW_EVENTS 1024

struct nc_slow_event {
	u64 end_ns;
	u64 latency_ns;
	u32 pages;
	s16 src, dst;		/* NUMA_NO_NODE where there is none */
	u8 origin;		/* a fault, a scan or a migration */
	u8 detail;		/* a fault's class, or a migration's reason */
	u8 node;
	int cpu;
	pid_t pid, tid;
	char comm[TASK_COMM_LEN];
};

extern unsigned int nc_slow_us;

int nc_slow_init(void);
void nc_slow_exit(void);
void nc_slow_add(const struct nc_event *event);
void nc_slow_write(u64 latency_ns, u32 pages, s16 src, s16 dst, u8 origin, u8 detail);
u64 nc_slow_count(void);
bool nc_slow_read(u64 seq, struct nc_slow_event *event);

static inline bool nc_is_slow(u64 ns)
{
	return unlikely(ns >= (u64)READ_ONCE(nc_slow_us) * NSEC_PER_USEC);
}

#endif
