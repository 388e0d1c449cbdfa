/* SPDX-License-Identifier: GPL-2.0 */
/* What happened between two snapshots. */
#ifndef NC_MODEL_WINDOW_H
#define NC_MODEL_WINDOW_H

#include "core/model/snapshot.h"

void snapshot_add_cgroup_cost(struct snapshot *sums, const struct process_row *row);
void snapshot_window(struct snapshot *window, const struct snapshot *before,
		     const struct snapshot *after);

#endif
