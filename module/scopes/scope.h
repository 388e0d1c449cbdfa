/* SPDX-License-Identifier: GPL-2.0 */
/* A scope, and who is in it. */
#ifndef NC_SCOPES_SCOPE_H
#define NC_SCOPES_SCOPE_H

#include "core/stats/counters.h"

/* One for each hierarchy in which a process can be named. */
#define NC_SCOPE_CGROUPS 4

/* A thread is a member if all of these that are not 0 say so, and there is one. */
struct nc_members {
	u64 cgroup_ids[NC_SCOPE_CGROUPS];	/* it is in one of these, or below */
	u64 start_ns;				/* of the process @pid, as that may be reused */
	pid_t pid;
	pid_t ancestor;				/* it descends from a new child of this process */
};

struct nc_scope {
	struct nc_ledger ledger;
	struct nc_tables tables;
	u64 opened_ns;
	pid_t reader;
	struct nc_members members;
};

#define nc_scope_of(open) container_of(open, struct nc_scope, ledger)

void nc_scope_set_members(struct nc_scope *scope, const struct nc_members *members);

#endif
