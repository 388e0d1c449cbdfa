// SPDX-License-Identifier: GPL-2.0
/* Subtracts rows, by their schema. */
#include "core/model/window.h"

/* True if any counter grew, or may have. */
static bool subtract_row(enum table_id table, void *row, const void *before)
{
	bool grew = false;

	for_each_field(field, table) {
		u64 *to = field_in(field, row);
		const u64 *from = field_in(field, before);

		if (field->role == MARGIN) {
			*to += *from;
			grew |= *to != 0;
		}
		for (size_t i = 0; field->role == COUNTER && i < field->size / sizeof(u64); i++) {
			to[i] = minus(to[i], from[i]);
			grew |= to[i] != 0;
		}
	}
	return grew;
}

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
	for_each_row(row, snapshot, evicted) {
		struct evicted_row sum = *row;

		sum.set = 0;
		snapshot_add_row(sums, TABLE_evicted, &sum);
	}
}

/* Takes from each counter of both rows as much as both have. */
static void cancel(struct evicted_row *a, struct evicted_row *b)
{
	struct evicted_row old = *a;

	subtract_row(TABLE_evicted, a, b);
	subtract_row(TABLE_evicted, b, &old);
}

/* What a cgroup has less than before, the module has folded into an ancestor: it is not new there. */
static void cancel_folded(struct snapshot *grown, struct evicted_row *shrunk, const char *ancestors)
{
	const char *next = strchr(ancestors, ',');
	struct evicted_row *row =
		snapshot_find(grown, TABLE_evicted,
			      &(struct evicted_row) { .cgroup_id = strtoull(ancestors, NULL, 10) });

	if (next)
		cancel_folded(grown, shrunk, next + 1);
	if (row && *ancestors)
		cancel(row, shrunk);
}

/* An evicted process takes along what earlier windows have had, so only a cgroup's sum tells. */
static void add_evicted(struct snapshot *window, const struct snapshot *before,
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
		if (subtract_row(TABLE_evicted, row, &(struct evicted_row) {}))
			snapshot_put(window, TABLE_evicted, row);
}

/*
 * With an empty @before, the window runs from the module's load. It does after a
 * reload too, as the counters started again, and it says so.
 */
void snapshot_window(struct snapshot *window, const struct snapshot *before,
		     const struct snapshot *after)
{
	static const struct snapshot empty;
	const struct module_row *module = GET(after, module);
	struct window_row span = {};
	union any_row row;

	span.reloads = ROWS(before, module) && GET(before, module)->loaded_ns != module->loaded_ns;
	if (span.reloads)
		before = &empty;
	span.probe_changes = minus(module->probe_changes_since_load,
				   GET(before, module)->probe_changes_since_load);
	span.ns = minus(GET(after, clock)->now_ns,
			MAX(GET(before, clock)->now_ns, module->loaded_ns));

	snapshot_free(window);
	for (enum table_id id = 0; id < NR_TABLES; id++) {
		const struct schema *schema = schema_of(id);

		if (schema->presence == MOVED_COUNTS || schema->presence == NEVER)
			continue;
		for (size_t i = 0; i < after->tables[id].count; i++) {
			memcpy(&row, after->tables[id].rows[i], schema->row_size);
			if (schema->presence == EVENTS && snapshot_find(before, id, &row))
				continue;
			if (schema->presence != COUNTS ||
			    subtract_row(id, &row, snapshot_get(before, id, &row)))
				snapshot_put(window, id, &row);
		}
	}
	add_evicted(window, before, after);
	snapshot_put(window, TABLE_window, &span);
}
