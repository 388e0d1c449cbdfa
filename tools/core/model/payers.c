// SPDX-License-Identifier: GPL-2.0
/* Adds up processes and cgroups, in bounded memory, and lists them. */
#include "core/model/payers.h"

/* What is dropped stays in its cgroup's total. */
#define MAX_PROCESSES 16384

#define AT(member) offsetof(struct process_row, member)
#define TAKE_COST(role, type, name, ...) \
	take((u64 *)&other->row.name, (const u64 *)&total->name, (u64 *)&listed.name, \
	     sizeof(listed.name));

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

static bool has_pid(const struct selection *selection, const struct process_row *row)
{
	return !selection->pid || (u64)row->pid == selection->pid;
}

static bool has_cgroup(const struct selection *selection, const char *path)
{
	return !selection->cgroup || path_is_below(path, selection->cgroup, NULL);
}

static bool is_marked(const struct selection *selection, const struct process_row *row)
{
	return selection->reaper && list_has(row->reapers, phrase("%llu", selection->reaper).s);
}

struct choice {
	const struct ledger *ledger;
	const struct selection *selection;
};

static bool is_chosen(const struct choice *choice, const struct process_row *row)
{
	const struct selection *selection = choice->selection;

	return has_pid(selection, row) &&
	       (!selection->cgroup ||
		has_cgroup(selection, ledger_path(choice->ledger, row->cgroup_id)));
}

/* Any that is chosen outweighs all that are not. */
static u64 weight_if_chosen(const void *process, const void *choice)
{
	const struct process_row *row = process;

	return (u64)is_chosen(choice, row) << 63 | MIN(WEIGHT(row), ~0ULL >> 1);
}

static void drop_light_rows(struct payers *payers, struct snapshot *sum,
			    const struct selection *selection)
{
	payers->dropped += minus(ROWS(sum, process), MAX_PROCESSES);
	payers->dropped_id = payers->highest_id;
	snapshot_keep(sum, TABLE_process, MAX_PROCESSES, weight_if_chosen,
		      &(struct choice) { &payers->ledger, selection });
}

/* Returns NULL unless the cost is @selected. */
static struct account *charge(struct ledger *ledger, u64 cgroup_id, u64 stall_ns, u64 cost_ns,
			      bool selected)
{
	struct account *account = ledger_account(ledger, cgroup_id);

	account->stall_ns += stall_ns;
	account->cost_ns += cost_ns;
	account->id = cgroup_id;
	account->charged |= selected;
	return selected ? account : NULL;
}

/* Enters @window's costs in the ledger, and its processes in @sum. Its cgroups must be named. */
void payers_add(struct payers *payers, struct snapshot *sum, const struct snapshot *window,
		const struct selection *selection)
{
	struct account *account;
	size_t next = 0;

	for_each_row(row, window, process) {
		bool added = snapshot_add_next(sum, TABLE_process, row, &next);

		account = charge(&payers->ledger, row->cgroup_id, row->stall_ns, row->cost_ns,
				 has_pid(selection, row));
		payers->highest_id = MAX(payers->highest_id, row->id);
		if (!account)
			continue;
		add_cost(&account->cost, row);
		account->marked |= is_marked(selection, row);
		/* Ids only grow, which tells a new process from one whose row was dropped. */
		if (!account->processes || (added && (!payers->dropped || row->id > payers->dropped_id)))
			account->processes++;
	}
	for_each_row(row, window, evicted) {
		account = charge(&payers->ledger, row->cgroup_id, row->stall_ns, row->cost_ns,
				 !selection->pid);
		if (account)
			add_cost(&account->cost, row);
	}
	if (ROWS(sum, process) > 2 * MAX_PROCESSES)
		drop_light_rows(payers, sum, selection);
}

void payers_finish(struct payers *payers, struct snapshot *sum, const struct selection *selection)
{
	if (payers->dropped)
		drop_light_rows(payers, sum, selection);
	ledger_finish(&payers->ledger, selection->cgroup);
}

static size_t list_cgroups(struct payer **list, const struct ledger *ledger,
			   const struct selection *selection)
{
	size_t count = 0;

	for (size_t i = 0; i < ledger->count; i++) {
		const struct account *account = ledger->accounts[i];
		struct payer *payer;

		if (!account_is_shown(account) || !has_cgroup(selection, account->path))
			continue;
		payer = push(*list, count);
		*payer = (struct payer) {
			{ .cgroup_id = account->id }, account->path, account->processes,
			account->folded, account->marked,
		};
		add_cost(&payer->row, &account->cost);
	}
	return count;
}

static size_t list_processes(struct payer **list, const struct ledger *ledger,
			     const struct snapshot *sum, const struct selection *selection)
{
	size_t count = 0;

	for_each_row(row, sum, process)
		if (is_chosen(&(struct choice) { ledger, selection }, row))
			*push(*list, count) = (struct payer) {
				*row, ledger_path(ledger, row->cgroup_id), 1,
				.marked = is_marked(selection, row),
			};
	return count;
}

static void take(u64 *rest, const u64 *total, const u64 *listed, size_t size)
{
	for (size_t i = 0; i < size / sizeof(u64); i++)
		rest[i] = minus(total[i], listed[i]);
}

/*
 * Up to @limit payers, or all if it is 0, and last "other", with which they add up
 * to the machine's totals. The caller frees them.
 */
struct payer *payers_list(const struct payers *payers, const struct snapshot *sum,
			  const struct selection *selection, size_t limit)
{
	const struct process_total_row *total = GET(sum, process_total);
	struct payer *other, *list = NULL;
	size_t count = selection->by_cgroup ? list_cgroups(&list, &payers->ledger, selection) :
					      list_processes(&list, &payers->ledger, sum, selection);
	struct process_total_row listed = {};

	list = grow(list, count, sizeof(*list));
	qsort_r(list, count, sizeof(*list), by_key, (void *)(selection->sort ?: sort_keys));
	other = list + MIN(count, limit ?: count);
	for (const struct payer *payer = list; payer < other; payer++)
		add_cost(&listed, &payer->row);
	*other = (struct payer) { .row.comm = "other", .cgroup = "", .other = true };
	COST(TAKE_COST)
	return list;
}
