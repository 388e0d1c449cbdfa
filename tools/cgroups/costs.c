// SPDX-License-Identifier: GPL-2.0
/* Adds up costs by cgroup, and folds light cgroups into their parents when there are too many. */
#include <search.h>

#include "cgroups/cgroups.h"

#define UNKNOWN "(unknown)"
/* Takes those that have no path, and so no parent. */
#define OTHERS "(other cgroups)"
/* A cgroup takes some 200 bytes while it is kept, and 2 KiB in a JSON document. */
#define MAX_KEPT 250000
#define MAX_SHOWN 4096

static int by_path(const void *a, const void *b)
{
	return strcmp(((const struct cgroup *)a)->path, ((const struct cgroup *)b)->path);
}

static struct cgroup *cgroup_at(struct cgroup_costs *cgroups, const char *path)
{
	struct cgroup **found = tfind(&(struct cgroup) { path }, &cgroups->by_path, by_path);
	struct cgroup *cgroup;

	if (found)
		return *found;
	cgroup = must(calloc(1, sizeof(*cgroup) + strlen(path) + 1));
	cgroup->path = memcpy(cgroup + 1, path, strlen(path));
	must(tsearch(cgroup, &cgroups->by_path, by_path));
	/* NOLINTNEXTLINE(bugprone-sizeof-expression) */
	*push(cgroups->items, cgroups->count) = cgroup;
	return cgroup;
}

/* True if @id is there; either way *index is where it belongs. */
static bool search(const struct cgroup_costs *cgroups, u64 id, size_t *index)
{
	size_t end = cgroups->nr_names;

	for (*index = 0; *index < end;) {
		size_t middle = (*index + end) / 2;

		if (cgroups->names[middle].id < id)
			*index = middle + 1;
		else
			end = middle;
	}
	return *index < cgroups->nr_names && cgroups->names[*index].id == id;
}

void cgroup_costs_name(struct cgroup_costs *cgroups, const struct cgroup_row *row)
{
	size_t index;

	if (!*row->path)
		return;
	if (!search(cgroups, row->id, &index)) {
		cgroups->names = grow(cgroups->names, cgroups->nr_names, sizeof(*cgroups->names));
		memmove(cgroups->names + index + 1, cgroups->names + index,
			(cgroups->nr_names++ - index) * sizeof(*cgroups->names));
	}
	cgroups->names[index] = (struct cgroup_id) { row->id, cgroup_at(cgroups, row->path) };
}

struct cgroup *cgroup_by_id(struct cgroup_costs *cgroups, u64 id)
{
	size_t index;

	return search(cgroups, id, &index) ? cgroups->names[index].cgroup :
					    cgroup_at(cgroups, UNKNOWN);
}

const char *cgroup_path(const struct cgroup_costs *cgroups, u64 id)
{
	size_t index;

	return search(cgroups, id, &index) ? cgroups->names[index].cgroup->path : UNKNOWN;
}

/* 0 for the two that have nowhere to go. */
static size_t depth_of(const char *path)
{
	return *path == '/' ? path_depth(path) : !same(path, OTHERS);
}

static char *parent_of(const char *path)
{
	if (*path != '/')
		return aprintf(OTHERS);
	return aprintf("%.*s", (int)MAX(strrchr(path, '/') - path, 1), path);
}

static void fold_one(struct cgroup_costs *cgroups, struct cgroup *cgroup)
{
	char *parent __free = parent_of(cgroup->path);
	struct cgroup *into = cgroup_at(cgroups, parent);

	row_add(TABLE_process_total, &into->cost, &cgroup->cost);
	into->stall_ns += cgroup->stall_ns;
	into->cost_ns += cgroup->cost_ns;
	into->processes += cgroup->processes;
	into->folded += cgroup->folded + cgroup->charged;
	into->marked |= cgroup->marked;
	cgroups->folded += cgroup->charged;
	cgroup->into = into;
}

static u64 weight_of(const struct cgroup *cgroup)
{
	return WEIGHT(&cgroup->cost);
}

/*
 * Leaves at most about @count: those with more than an even share of the weight, and
 * @keep. The deepest go first, so that a parent is weighed with what it was given.
 */
static void fold(struct cgroup_costs *cgroups, size_t count, const char *keep)
{
	size_t depth = 0;
	u64 total = 0;

	for (size_t i = 0; i < cgroups->count; i++) {
		total += weight_of(cgroups->items[i]);
		depth = MAX(depth, depth_of(cgroups->items[i]->path));
	}
	for (; depth; depth--) {
		for (size_t i = 0; i < cgroups->count; i++) {
			struct cgroup *cgroup = cgroups->items[i];
			bool kept = false;

			if (cgroup->into || weight_of(cgroup) > total / count ||
			    depth_of(cgroup->path) != depth)
				continue;
			if (!keep || !path_is_below(cgroup->path, keep, &kept) || !kept)
				fold_one(cgroups, cgroup);
		}
	}
}

/* Between samples. A cgroup that is folded here has its parent's path from now on. */
void cgroup_costs_bound(struct cgroup_costs *cgroups, const char *keep)
{
	size_t kept = 0;

	if (cgroups->count <= MAX_KEPT)
		return;
	fold(cgroups, MAX_KEPT / 8, keep);
	for_each(name, cgroups->names, cgroups->nr_names)
		while (name->cgroup->into)
			name->cgroup = name->cgroup->into;
	for (size_t i = 0; i < cgroups->count; i++) {
		struct cgroup *cgroup = cgroups->items[i];

		if (!cgroup->into) {
			cgroups->items[kept++] = cgroup;
			continue;
		}
		tdelete(cgroup, &cgroups->by_path, by_path);
		free(cgroup);
	}
	cgroups->count = kept;
}

/* After the last sample. A cgroup without a name is its parent's affair, as it is to the kernel. */
void cgroup_costs_finish(struct cgroup_costs *cgroups, const char *keep)
{
	bool crowded = cgroups->folded;
	size_t used = 0;

	for (size_t i = 0; i < cgroups->count; i++)
		if (path_is_removed(cgroups->items[i]->path))
			fold_one(cgroups, cgroups->items[i]);
	for (size_t i = 0; i < cgroups->count; i++)
		used += cgroup_is_shown(cgroups->items[i]) &&
			(!keep || path_is_below(cgroups->items[i]->path, keep, NULL));
	if (used > MAX_SHOWN || crowded)
		fold(cgroups, MAX_SHOWN, keep);
}

void cgroup_costs_free(struct cgroup_costs *cgroups)
{
	tdestroy(cgroups->by_path, free);
	free(cgroups->items);
	free(cgroups->names);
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

	row_subtract(TABLE_evicted, a, b);
	row_subtract(TABLE_evicted, b, &old);
}

/* What a cgroup has less than before, the module has folded into an ancestor: it is not new there. */
static void cancel_folded(struct snapshot *grown, struct evicted_row *shrunk, const char *list)
{
	struct ancestors ancestors = ancestors_parse(list);

	while (ancestors.count) {
		struct evicted_row key = { .cgroup_id = ancestors.ids[--ancestors.count] };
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
