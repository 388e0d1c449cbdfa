/* SPDX-License-Identifier: GPL-2.0 */
/* Costs by cgroup, as rows of the table "evicted". */
#ifndef NC_CGROUPS_EVICTED_H
#define NC_CGROUPS_EVICTED_H

#include "cgroups/tables.h"

void snapshot_add_cgroup_cost(struct snapshot *sums, const struct process_row *row);
void evicted_subtract(struct snapshot *window, const struct snapshot *before,
		      const struct snapshot *after);

#endif
