// SPDX-License-Identifier: GPL-2.0
/* Cgroups: their paths, their costs, and the flags that select and list them. */
#include "cgroups/cgroups.h"
#include "core/cmd/options.h"
#include "core/render/json.h"

DEFINE_TABLES(CGROUPS_TABLES)

static const char *subtree, *list_by;

static const struct flag flags[] = {
	{ "cgroup", 0, TEXT, &subtree, "show,run,top,report", "PATH",
	  "list only this cgroup and its subtree" },
	{ "by", 0, TEXT, &list_by, "show,run,top,report", "WHAT",
	  "a row per process (default) or cgroup", "top --by cgroup" },
	{}
};

static void take_options(struct options *options)
{
	if (list_by && !list_has("process,cgroup", list_by))
		die("--by takes process or cgroup, not '%s'", list_by);
	options->selection.by_cgroup = list_by && same(list_by, "cgroup");
	if (subtree)
		options->selection.cgroup = cgroups_strip_mount(subtree);
}

/* Returns NULL unless the cost is @selected. */
static struct cgroup *charge(struct cgroup_costs *cgroups, u64 id, u64 stall_ns, u64 cost_ns,
			     bool selected)
{
	struct cgroup *cgroup = cgroup_by_id(cgroups, id);

	cgroup->stall_ns += stall_ns;
	cgroup->cost_ns += cost_ns;
	cgroup->id = id;
	cgroup->charged |= selected;
	return selected ? cgroup : NULL;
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

	cgroup_costs_bound(cgroups, selection->cgroup);
	for_each_row(row, window, cgroup)
		cgroup_costs_name(cgroups, row);
	if (skipped)
		return;
	for_each_row(row, window, process) {
		cgroup = charge(cgroups, row->cgroup_id, row->stall_ns, row->cost_ns,
				has_pid(selection, row));
		if (!cgroup)
			continue;
		add_cost(&cgroup->cost, row);
		cgroup->marked |= process_is_marked(selection, row);
		cgroup->processes += !cgroup->processes || is_new(report, row, &next);
	}
	for_each_row(row, window, evicted) {
		cgroup = charge(cgroups, row->cgroup_id, row->stall_ns, row->cost_ns,
				!selection->pid);
		if (cgroup)
			add_cost(&cgroup->cost, row);
	}
}

static void finish(struct report *report)
{
	struct cgroup_costs *cgroups = report_cgroups(report);

	cgroup_costs_finish(cgroups, report->selection.cgroup);
	for (size_t i = 0; i < cgroups->count; i++)
		cut_cost(&cgroups->items[i]->cost, &report->limits);
	report->payers.folded = cgroups->folded;
}

static void release(struct report *report)
{
	cgroup_costs_free(report_cgroups(report));
}

static const char *path_of(const struct report *report, u64 id)
{
	return cgroup_path(report_cgroups(report), id);
}

static bool excludes(const struct report *report, const struct process_row *row)
{
	return report->selection.cgroup &&
	       !path_is_below(path_of(report, row->cgroup_id), report->selection.cgroup, NULL);
}

static size_t list_cgroups(const struct report *report, struct payer **list)
{
	const struct cgroup_costs *cgroups = report_cgroups(report);
	const char *root = report->selection.cgroup;
	size_t count = 0;

	for (size_t i = 0; i < cgroups->count; i++) {
		const struct cgroup *cgroup = cgroups->items[i];
		struct payer *payer;

		if (!cgroup_is_shown(cgroup) || (root && !path_is_below(cgroup->path, root, NULL)))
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
	.add_tables = add_tables,
	.take_options = take_options,
	.sample = cgroups_name,
	.subtract = evicted_subtract,
	.state_size = sizeof(struct cgroup_costs),
	.add = add,
	.finish = finish,
	.release = release,
	.excludes = excludes,
	.cgroup_path = path_of,
	.list_cgroups = list_cgroups,
};
