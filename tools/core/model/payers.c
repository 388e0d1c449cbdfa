// SPDX-License-Identifier: GPL-2.0
/* Lists a report's processes or cgroups. */
#include "core/model/report.h"

#define AT(member) offsetof(struct process_row, member)

const struct sort_key sort_keys[] = {
	{ "stall", AT(stall_ns), -1, 's' },
	{ "hints", AT(hint_faults), -1, 'h' },
	{ "moved", AT(pages_migrated), -1, 'm' },
	{ "scan", AT(scan_ns), -1, 'n' },
	{ "wait", AT(wait_ns), -1, 'w' },
	{ "faults", AT(fault_ns), -1, 'f' },
	{ "pid", AT(pid), 1, 'p' },
	{}
};

const struct sort_key by_weight = { "weight" };

/* NULL if there is none. */
const struct sort_key *sort_key_named(const char *name)
{
	for (const struct sort_key *key = sort_keys; key->name; key++)
		if (same(name, key->name))
			return key;
	return NULL;
}

static int by_key(const void *a, const void *b, void *data)
{
	const struct process_row *x = a, *y = b;
	const struct sort_key *key = data;
	int order = COMPARE(*(const u64 *)((const char *)x + key->offset),
			    *(const u64 *)((const char *)y + key->offset)) * key->direction;

	if (key != &by_weight)
		order = order ?: COMPARE(MOVE_WEIGHT(y), MOVE_WEIGHT(x));
	return order ?: COMPARE(WEIGHT(y), WEIGHT(x)) ?: COMPARE(x->id, y->id) ?:
	       COMPARE(x->cgroup_id, y->cgroup_id);
}

static size_t list_processes(const struct report *report, struct payer **list)
{
	size_t count = 0;

	for_each_row(row, &report->window, process)
		*push(*list, count) = (struct payer) {
			*row, ask_subjects(cgroup_path, report, row->cgroup_id), 1,
			.marked = process_is_marked(&report->selection, row),
		};
	return count;
}

/*
 * Up to @limit payers, or all if it is 0, and last "other", with which they add up
 * to the report's totals. The caller frees them.
 */
struct payer *payers_list(const struct report *report, bool by_cgroup,
			  const struct sort_key *usual_sort, size_t limit)
{
	const struct sort_key *sort = report->selection.sort ?: usual_sort ?: sort_keys;
	struct process_total_row listed = {}, rest = *GET(&report->window, process_total);
	struct payer *other, *list = NULL;
	size_t count = by_cgroup ? ask_subjects(list_cgroups, report, &list) :
				   list_processes(report, &list);

	list = must(reallocarray(list, count + 1, sizeof(*list)));
	qsort_r(list, count, sizeof(*list), by_key, (void *)sort);
	other = list + MIN(count, limit ?: count);
	for (const struct payer *payer = list; payer < other; payer++)
		add_cost(&listed, &payer->row);
	row_subtract(TABLE_process_total, &rest, &listed);
	*other = (struct payer) { .row.comm = "other", .other = true };
	other->cgroup = any_subject_has(list_cgroups) ? "" : NULL;
	add_cost(&other->row, &rest);
	return list;
}
