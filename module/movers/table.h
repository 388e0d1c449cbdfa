/* SPDX-License-Identifier: GPL-2.0 */
/* A bounded table with two sorts of row: a mover's calls for a reason, and a mover with an owner. */
#ifndef NC_MOVERS_TABLE_H
#define NC_MOVERS_TABLE_H

#include "core/event.h"

/* These follow the kernel's reasons. The second marks an owner's row. */
enum { NC_FOR_CPUSET = NC_REASONS, NC_OF_OWNER };

struct nc_mover_key {
	struct nc_task_name mover, owner;
	u32 reason;
	u32 scopes;	/* that either of the two is in */
	u64 cgroup_id;	/* of the owner, or else of the mover */
};

struct nc_mover_counts {
	u64 pages;
	struct nc_amount time;		/* of the mover's calls, or of the owner's waits */
	u64 phase_ns[NC_PHASES];
};

int nc_mover_table_init(void);
void nc_mover_table_add(const struct nc_mover_key *key, const struct nc_mover_counts *counts);

#endif
