// SPDX-License-Identifier: GPL-2.0
/* Counts the pages that moved. */
#include "model/moves.h"

/* A node of -1 stands for any. */
u64 pages_between(const struct snapshot *window, s64 src, s64 dst)
{
	return sum_rows(row, window, migration, pages,
			(src < 0 || row->src == src) && (dst < 0 || row->dst == dst));
}

/* As vmstat counts them: the routes, corrected by the two named differences. NULL is any. */
u64 pages_moved(const struct snapshot *window, const char *reason)
{
	u64 placed = sum_rows(row, window, migration, pages, !reason || same(row->reason, reason));
	u64 unplaced = sum_rows(row, window, calls, unplaced_pages,
				!reason || same(row->reason, reason));

	return minus(placed + unplaced, sum_rows(row, window, calls, uncounted_pages,
						 !reason || same(row->reason, reason)));
}
