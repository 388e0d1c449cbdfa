/* SPDX-License-Identifier: GPL-2.0 */
/* What happened between two snapshots. */
#ifndef NC_MODEL_WINDOW_H
#define NC_MODEL_WINDOW_H

#include "core/model/snapshot.h"

bool row_subtract(enum table_id table, void *row, const void *before);
void snapshot_window(struct snapshot *window, const struct snapshot *before,
		     const struct snapshot *after);

#endif
