// SPDX-License-Identifier: GPL-2.0
/* Eviction from the process table. */
#include "core/payers.h"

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

	nc_sum(&set->evicted, &lightest->cost, sizeof(set->evicted));
	*lightest = (struct nc_process) {
		.id = id,
		.payer = *payer,
		.weight = lightest->weight + 1,
	};
	return lightest;
}
