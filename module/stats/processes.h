/* SPDX-License-Identifier: GPL-2.0 */
/* Who pays: a bounded table of costs per process and cgroup. */
#ifndef NC_STATS_PROCESSES_H
#define NC_STATS_PROCESSES_H

#include <linux/sched.h>

#define NC_WAYS 8
#define NC_REAPERS 3

struct nc_cost {
	u64 stall_ns;
	u64 scan_ns;
	u64 wait_ns;
	u64 migrate_ns;
	u64 hint_faults;
	u64 hint_local;
	u64 pages_migrated;
};

struct nc_process {
	u64 id;			/* 0 if the row is empty */
	u64 start_ns;
	u64 cgroup_id;
	u64 weight;
	struct nc_cost cost;
	char comm[TASK_COMM_LEN];
	pid_t pid;
	pid_t reapers[NC_REAPERS];	/* its nearest ancestors that are subreapers */
	s64 flow_votes;
	u8 flow_src, flow_dst;
	u16 nr_mems;
};

struct nc_process_set {
	struct nc_process rows[NC_WAYS];
	struct nc_cost evicted;
};

extern unsigned int nc_max_processes;

int nc_processes_init(void);
void nc_processes_exit(void);
void nc_charge(const struct nc_cost *cost, unsigned int src, unsigned int dst);
void nc_processes_read(unsigned int set, struct nc_process_set *copy);

#endif
