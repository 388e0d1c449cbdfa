// SPDX-License-Identifier: GPL-2.0
/* Makes room among the recent moves, by sampling. */
#include "core/pingpong.h"

/* Halves the sample of a full set. Returns a way that this freed, if any. */
struct nc_past_move *nc_history_halve(struct nc_history *set, u32 now)
{
	struct nc_past_move *way, *free = NULL;

	set->level++;
	set->level_tick = now;
	for (way = set->ways; way < set->ways + NC_HISTORY_WAYS; way++) {
		way->level = max_t(u32, way->level, set->level);
		if (!nc_in_sample(way->tag, way->level)) {
			way->tag = 0;
			free = way;
		}
	}
	return free;
}
