// SPDX-License-Identifier: GPL-2.0
/* Selects, groups and sorts the process rows. */
#include "model/payers.h"

#define AT(member) offsetof(struct process_row, member)
#define ADD_COST(role, type, name, ...) sum->name += row->name;
#define TAKE_COST(role, type, name, ...) other->row.name = minus(total->name, listed.name);

const struct sort_key sort_keys[] = {
	{ "stall", AT(stall_ns), -1, 's' },
	{ "hints", AT(hint_faults), -1, 'h' },
	{ "moved", AT(pages_migrated), -1, 'm' },
	{ "scan", AT(scan_ns), -1, 'n' },
	{ "wait", AT(wait_ns), -1, 'w' },
	{ "pid", AT(pid), 1, 'p' },
	{}
};

static int by_key(const void *a, const void *b, void *data)
{
	const struct process_row *x = a, *y = b;
	const struct sort_key *key = data;
	int order = COMPARE(*(const u64 *)((const char *)x + key->offset),
			    *(const u64 *)((const char *)y + key->offset)) * key->direction;

	return order ?: COMPARE(process_weight(y), process_weight(x)) ?: COMPARE(x->id, y->id);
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

/* Returns how many are left. */
static size_t merge_cgroups(struct payer *payers, size_t count)
{
	struct payer *last = payers;

	qsort(payers, count, sizeof(*payers), by_cgroup);
	for_each(next, payers + 1, count - 1) {
		if (by_cgroup(last, next)) {
			*++last = *next;
			continue;
		}
		add_cost(&last->row, &next->row);
		last->processes++;
		last->marked |= next->marked;
	}
	return last + 1 - payers;
}

/*
 * Up to @limit payers, or all if it is 0, and last "other", with which they add up
 * to the machine's totals. The caller frees them.
 */
struct payer *payers_list(const struct snapshot *window, const struct selection *selection,
			  size_t limit)
{
	struct payer *other, *payers = must(calloc(ROWS(window, process) + 1, sizeof(*payers)));
	const struct process_total_row *total = GET(window, process_total);
	struct phrase reaper = phrase("%llu", selection->reaper);
	struct process_row listed = {};
	size_t count = 0;

	for_each_row(row, window, process) {
		const char *cgroup = cgroup_path(window, row->cgroup_id);

		if ((selection->pid && (u64)row->pid != selection->pid) ||
		    (selection->cgroup && !in_subtree(cgroup, selection->cgroup)))
			continue;
		payers[count++] = (struct payer) {
			*row, cgroup, 1, selection->reaper && list_has(row->reapers, reaper.s),
		};
	}
	if (selection->by_cgroup && count)
		count = merge_cgroups(payers, count);
	qsort_r(payers, count, sizeof(*payers), by_key, (void *)(selection->sort ?: sort_keys));
	other = payers + MIN(count, limit ?: count);
	for (const struct payer *payer = payers; payer < other; payer++)
		add_cost(&listed, &payer->row);
	*other = (struct payer) { .row.comm = "other", .cgroup = "" };
	COST(TAKE_COST)
	return payers;
}
