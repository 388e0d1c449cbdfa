// SPDX-License-Identifier: GPL-2.0
/* Selects, groups and sorts the process rows. */
#include "model/payers.h"

#define ADD_COST(role, type, name) sum->name += row->name;
#define TAKE_COST(role, type, name) payers->other.row.name = minus(total->name, listed.name);

static const struct sort_key {
	const char *name;
	size_t offset;
	int direction;
} sort_keys[] = {
	{ "stall", offsetof(struct process_row, stall_ns), -1 },
	{ "hints", offsetof(struct process_row, hint_faults), -1 },
	{ "moved", offsetof(struct process_row, pages_migrated), -1 },
	{ "scan", offsetof(struct process_row, scan_ns), -1 },
	{ "wait", offsetof(struct process_row, wait_ns), -1 },
	{ "pid", offsetof(struct process_row, pid), 1 },
};

static const struct sort_key *find_key(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(sort_keys); i++)
		if (!name || same(name, sort_keys[i].name))
			return &sort_keys[i];
	return NULL;
}

bool payers_can_sort(const char *key)
{
	return find_key(key);
}

static int by_key(const void *a, const void *b, void *data)
{
	const struct process_row *x = a, *y = b;
	const struct sort_key *key = data;
	int order = COMPARE(*(const u64 *)((const char *)x + key->offset),
			    *(const u64 *)((const char *)y + key->offset)) * key->direction;

	if (!order)
		order = COMPARE(process_weight(y), process_weight(x));
	return order ? order : COMPARE(x->id, y->id);
}

static int by_cgroup(const void *a, const void *b)
{
	return COMPARE(((const struct payer *)a)->row.cgroup_id,
		       ((const struct payer *)b)->row.cgroup_id);
}

const char *cgroup_path(const struct snapshot *window, u64 id)
{
	const char *path = GET(window, cgroup, .id = id)->path;

	return *path ? path : "(unknown)";
}

static bool in_subtree(const char *path, const char *root)
{
	size_t len;

	root += strspn(root, "/");
	for (len = strlen(root); len && root[len - 1] == '/';)
		len--;
	if (*path++ != '/')
		return false;
	return !len || (!strncmp(path, root, len) && (!path[len] || path[len] == '/'));
}

static void add_cost(struct process_row *sum, const struct process_row *row)
{
	COST(ADD_COST)
}

static void merge_cgroups(struct payers *payers)
{
	struct payer *last = payers->items;

	qsort(payers->items, payers->count, sizeof(*payers->items), by_cgroup);
	for (struct payer *next = last + 1; next < payers->items + payers->count; next++) {
		if (by_cgroup(last, next)) {
			*++last = *next;
			continue;
		}
		add_cost(&last->row, &next->row);
		last->processes++;
		last->marked |= next->marked;
	}
	payers->count = last + 1 - payers->items;
}

/* The caller frees payers->items. */
void payers_list(struct payers *payers, const struct snapshot *window,
		 const struct selection *selection)
{
	const struct process_total_row *total = GET(window, process_total);
	struct process_row listed = {};

	*payers = (struct payers) { .other = { .row.comm = "other", .cgroup = "" } };
	payers->items = must(calloc(ROWS(window, process) + 1, sizeof(*payers->items)));
	for_each_row(row, window, process) {
		const char *cgroup = cgroup_path(window, row->cgroup_id);

		if ((selection->pid && (u64)row->pid != selection->pid) ||
		    (selection->cgroup && !in_subtree(cgroup, selection->cgroup)))
			continue;
		payers->items[payers->count++] = (struct payer) {
			*row, cgroup, 1,
			selection->reaper && list_has(row->reapers, fmt("%llu", selection->reaper)),
		};
	}
	if (selection->by_cgroup && payers->count)
		merge_cgroups(payers);
	qsort_r(payers->items, payers->count, sizeof(*payers->items), by_key,
		(void *)find_key(selection->sort));
	if (selection->limit)
		payers->count = MIN(payers->count, selection->limit);
	for (size_t i = 0; i < payers->count; i++)
		add_cost(&listed, &payers->items[i].row);
	COST(TAKE_COST)
}
