// SPDX-License-Identifier: GPL-2.0
/* Adds up and lists costs by cgroup. If there are too many, light ones fold into their parents. */
#include <search.h>

#include "cgroups/cgroups.h"
#include "core/cmd/options.h"
#include "core/render/json.h"

#define UNKNOWN "(unknown)"
/* Takes those that have no path, and so no parent. */
#define OTHERS "(other cgroups)"
/* A cgroup takes some 200 bytes while it is kept, and 2 KiB in a JSON document. */
#define MAX_KEPT 250000
#define MAX_SHOWN 4096

DEFINE_TABLES(CGROUPS_TABLES)

static const char *list_by;

static const struct flag flags[] = {
	{ "by", 0, TEXT, &list_by, "show,run,top,report", "WHAT",
	  "a row per process (default) or cgroup", "top --by cgroup" },
	{}
};

static void take_options(struct options *options)
{
	if (list_by && !list_has("process,cgroup", list_by))
		die("--by takes process or cgroup, not '%s'", list_by);
	options->selection.by_cgroup = list_by && same(list_by, "cgroup");
}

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
	*index = BISECT(i, cgroups->nr_names, cgroups->names[i].id >= id);
	return *index < cgroups->nr_names && cgroups->names[*index].id == id;
}

static void name_id(struct cgroup_costs *cgroups, const struct cgroup_row *row)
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
	into->processes += cgroup->processes;
	into->folded += cgroup->folded + cgroup->charged;
	into->marked |= cgroup->marked;
	cgroups->folded += cgroup->charged;
	cgroup->into = into;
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
		total += WEIGHT(&cgroups->items[i]->cost);
		depth = MAX(depth, depth_of(cgroups->items[i]->path));
	}
	for (; depth; depth--) {
		for (size_t i = 0; i < cgroups->count; i++) {
			struct cgroup *cgroup = cgroups->items[i];
			bool kept = false;

			if (cgroup->into || WEIGHT(&cgroup->cost) > total / count ||
			    depth_of(cgroup->path) != depth)
				continue;
			if (!keep || !path_is_below(cgroup->path, keep, &kept) || !kept)
				fold_one(cgroups, cgroup);
		}
	}
}

/* Between samples. A cgroup that is folded here has its parent's path from now on. */
static void bound(struct cgroup_costs *cgroups, const char *keep)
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

static bool is_listed(const struct cgroup *cgroup)
{
	return !cgroup->into && (cgroup->charged || cgroup->folded);
}

/* After the last sample. A cgroup without a name is its parent's affair, as it is to the kernel. */
static void finish(struct report *report)
{
	struct cgroup_costs *cgroups = report_cgroups(report);
	const char *keep = report->selection.cgroup;
	bool crowded = cgroups->folded;
	size_t used = 0;

	for (size_t i = 0; i < cgroups->count; i++)
		if (path_is_removed(cgroups->items[i]->path))
			fold_one(cgroups, cgroups->items[i]);
	for (size_t i = 0; i < cgroups->count; i++)
		used += is_listed(cgroups->items[i]);
	if (used > MAX_SHOWN || crowded)
		fold(cgroups, MAX_SHOWN, keep);
	for (size_t i = 0; i < cgroups->count; i++)
		cut_cost(&cgroups->items[i]->cost, &report->limits);
	report->payers.folded = cgroups->folded;
}

static void release(struct report *report)
{
	struct cgroup_costs *cgroups = report_cgroups(report);

	tdestroy(cgroups->by_path, free);
	free(cgroups->items);
	free(cgroups->names);
}

static struct cgroup *charge(struct cgroup_costs *cgroups, u64 id)
{
	size_t index;
	struct cgroup *cgroup = search(cgroups, id, &index) ? cgroups->names[index].cgroup :
							      cgroup_at(cgroups, UNKNOWN);

	cgroup->id = id;
	cgroup->charged = true;
	return cgroup;
}

/* Ids only grow, which tells a new process from one whose row was dropped. */
static bool is_new(const struct report *report, const struct process_row *row, size_t *next)
{
	return row->id > report->payers.highest_id ||
	       ((!report->payers.dropped || row->id > report->payers.dropped_id) &&
		!snapshot_find_next(&report->window, TABLE_process, row, next));
}

static void add(struct report *report, const struct snapshot *window, bool skipped)
{
	const struct selection *selection = &report->selection;
	struct cgroup_costs *cgroups = report_cgroups(report);
	struct cgroup *cgroup;
	size_t next = 0;

	bound(cgroups, selection->cgroup);
	for_each_row(row, window, cgroup)
		name_id(cgroups, row);
	if (skipped)
		return;
	for_each_row(row, window, process) {
		cgroup = charge(cgroups, row->cgroup_id);
		add_cost(&cgroup->cost, row);
		cgroup->marked |= process_is_marked(selection, row);
		cgroup->processes += !cgroup->processes || is_new(report, row, &next);
	}
	for_each_row(row, window, evicted)
		add_cost(&charge(cgroups, row->cgroup_id)->cost, row);
}

static const char *path_of(const struct report *report, u64 id)
{
	return cgroup_path(report_cgroups(report), id);
}

static size_t list_cgroups(const struct report *report, struct payer **list)
{
	const struct cgroup_costs *cgroups = report_cgroups(report);
	size_t count = 0;

	for (size_t i = 0; i < cgroups->count; i++) {
		const struct cgroup *cgroup = cgroups->items[i];
		struct payer *payer;

		if (!is_listed(cgroup))
			continue;
		payer = push(*list, count);
		*payer = (struct payer) {
			{ .cgroup_id = cgroup->id }, cgroup->path, cgroup->processes,
			cgroup->folded, cgroup->marked,
		};
		add_cost(&payer->row, &cgroup->cost);
	}
	return count;
}

static void add_json(struct json_object *document, const struct report *report)
{
	json_add_payers(json_add_array(document, "cgroups"), report, true);
}

const struct subject cgroups_subject = {
	.flags = flags,
	.sections = {
		{ CHAPTER_PAYERS, .json = add_json },
	},
	.take_options = take_options,
	.sample = cgroups_name,
	.subtract = evicted_subtract,
	.state_size = sizeof(struct cgroup_costs),
	.add = add,
	.finish = finish,
	.release = release,
	.cgroup_path = path_of,
	.list_cgroups = list_cgroups,
};
