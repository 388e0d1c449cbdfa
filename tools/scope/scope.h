/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A report on one process, cgroup or command. While it measures, the reader has the module count
 * for that scope. Figures that were counted for a wider one are cut down to it instead.
 */
#ifndef NC_SCOPE_SCOPE_H
#define NC_SCOPE_SCOPE_H

#include "cgroups/cgroups.h"

/* live.c */
__must_check struct error *scope_find(struct scope_row *scope);
__must_check struct error *scope_read(const struct scope_row *scope, struct snapshot *now);

/* cut.c */
struct cut {
	struct snapshot own;	/* the scope's rows of the latest sample */
	struct snapshot view;	/* those, and the tables that it borrows from the sample */
	uint8_t *pids;		/* a bit for each that was last seen in the scope */
	bool was_scoped;	/* the samples are of a wider scope, and not of the machine */
	bool seen;		/* the chosen process has been */
	u64 cgroup_id;		/* its latest */
	u64 unattributed_ns;	/* in faults of that cgroup's processes that had no row */
};

const struct snapshot *scope_cut(struct report *report, const struct snapshot *window, bool skipped);
void scope_finish_cut(struct report *report);

DECLARE_STATE(scope, struct cut, report_cut)

#endif
