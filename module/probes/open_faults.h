/* SPDX-License-Identifier: GPL-2.0 */
/* The faults that are under way, for a reader. A fault that hangs makes no record. */
#ifndef NC_PROBES_OPEN_FAULTS_H
#define NC_PROBES_OPEN_FAULTS_H

#include <linux/sched.h>

#define NC_LISTED_OPEN 32

struct nc_open_faults {
	u64 count, total_ns;
	/* The longest, in no order. */
	struct nc_open_fault {
		u64 open_ns;
		unsigned long address;
		pid_t pid, tid;
		char comm[TASK_COMM_LEN];
		u8 cause;	/* what its time is going to now */
	} listed[NC_LISTED_OPEN];
};

bool nc_find_open_faults(struct nc_open_faults *open, u64 min_ns);

#endif
