// SPDX-License-Identifier: GPL-2.0
/* Eviction from the process table. */
#include "core/payers.h"

/* Cgroups compete for their places as processes do for rows. */
static void nc_keep_remains(struct nc_process_set *set, const struct nc_process *row)
{
	struct nc_remains *place, *lightest = set->remains, *end = set->remains + NC_CGROUPS;
	const struct nc_cost *cost = &row->cost;

	for (place = set->remains; place < end; place++) {
		if (place->cgroup_id == row->payer.cgroup_id)
			break;
		if (place->weight < lightest->weight)
			lightest = place;
	}
	if (place == end) {
		place = lightest;
		*place = (struct nc_remains) { row->payer.cgroup_id, place->weight };
	}
	place->weight += cost->stall_ns + cost->wait_ns + cost->migrate_ns + 1;
	nc_sum(&place->cost, cost, sizeof(*cost));
	nc_sum(&set->evicted, cost, sizeof(*cost));
}

/*
 * A newcomer replaces the set's lightest row and inherits its weight, though not
 * its counts (Space-Saving): no crowd of small processes can keep a heavy one out.
 * An empty row weighs nothing, and any other does.
 */
struct nc_process *nc_row_replace(struct nc_process_set *set, const struct nc_payer *payer, u64 id)
{
	struct nc_process *row, *lightest = set->rows;

	for (row = set->rows + 1; row < set->rows + NC_WAYS; row++)
		if (row->weight < lightest->weight)
			lightest = row;

	if (lightest->id)
		nc_keep_remains(set, lightest);
	*lightest = (struct nc_process) {
		.id = id,
		.payer = *payer,
		.weight = lightest->weight + 1,
	};
	return lightest;
}
