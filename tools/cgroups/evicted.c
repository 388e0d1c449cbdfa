// SPDX-License-Identifier: GPL-2.0
/* The costs of processes whose rows the module has evicted, which it keeps by cgroup. */
#include "cgroups/cgroups.h"

/* @sums has an evicted row for each cgroup. */
void snapshot_add_cgroup_cost(struct snapshot *sums, const struct process_row *row)
{
	struct evicted_row sum = { .cgroup_id = row->cgroup_id };

	add_cost(&sum, row);
	snapshot_add_row(sums, TABLE_evicted, &sum);
}

static void sum_by_cgroup(struct snapshot *sums, const struct snapshot *snapshot)
{
	for_each_row(row, snapshot, process)
		snapshot_add_cgroup_cost(sums, row);
	snapshot_sum(sums, snapshot, TABLE_evicted, "set");
}

/* Takes from each counter of both rows as much as both have. */
static void cancel(struct evicted_row *a, struct evicted_row *b)
{
	struct evicted_row old = *a;

	row_subtract(TABLE_evicted, a, b);
	row_subtract(TABLE_evicted, b, &old);
}

/* What a cgroup has less than before, the module has folded into an ancestor: it is not new there. */
static void cancel_folded(struct snapshot *grown, struct evicted_row *shrunk, const char *list)
{
	struct evicted_row key = {};

	for (size_t len = strlen(list); take_ancestor(list, &len, &key.cgroup_id);) {
		struct evicted_row *row = snapshot_find(grown, TABLE_evicted, &key);

		if (row)
			cancel(row, shrunk);
	}
}

/* An evicted process takes along what earlier windows have had, so only a cgroup's sum tells. */
void evicted_subtract(struct snapshot *window, const struct snapshot *before,
		      const struct snapshot *after)
{
	struct snapshot known __cleanup(snapshot_free) = {}, all __cleanup(snapshot_free) = {};

	if (!ROWS(after, evicted))
		return;
	sum_by_cgroup(&known, before);
	sum_by_cgroup(&known, window);
	sum_by_cgroup(&all, after);
	for_each_row(row, &known, evicted) {
		struct evicted_row *now = snapshot_find(&all, TABLE_evicted, row);

		if (now)
			cancel(now, row);
	}
	for_each_row(row, &known, evicted)
		cancel_folded(&all, row, GET(before, cgroup, row->cgroup_id)->ancestors);
	for_each_row(row, &all, evicted)
		if (row_subtract(TABLE_evicted, row, &(struct evicted_row) {}))
			snapshot_put(window, TABLE_evicted, row);
}
