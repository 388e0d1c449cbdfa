// SPDX-License-Identifier: GPL-2.0
/*
 * Cuts samples down to a scope. A row that names a process or a cgroup goes by that. All other
 * counts are the machine's, and go to a second report, report->whole.
 */
#include "scope/scope.h"

/* The kernel has no greater pid. */
#define MAX_PIDS (1 << 22)

/* What the recording says that its scope is, narrowed by the user's choice. */
static struct scope_row narrowed(const struct scope_row *recorded, const struct selection *selection)
{
	struct scope_row scope = *recorded;

	if (selection->pid && scope.pid != (s64)selection->pid) {
		scope.pid = (s64)selection->pid;
		*scope.comm = '\0';
	}
	if (selection->cgroup && !path_is_below(scope.cgroup, selection->cgroup, NULL))
		COPY(scope.cgroup, selection->cgroup);
	scope.derived |= scope.pid != recorded->pid || !same(scope.cgroup, recorded->cgroup);
	return scope;
}

/* Without a @cgroup_id, the process is taken to be where its last row was. */
static bool is_inside(const struct report *report, u64 pid, u64 cgroup_id)
{
	const struct selection *selection = &report->selection;

	if (selection->pid && pid != selection->pid)
		return false;
	if (selection->cgroup && cgroup_id)
		return path_is_below(cgroup_path(report_cgroups(report), cgroup_id),
				     selection->cgroup, NULL);
	return !selection->cgroup || report_cut(report)->pids[pid % MAX_PIDS / 8] >> pid % 8 & 1;
}

static void note_processes(struct report *report, const struct snapshot *window, bool skipped)
{
	struct cut *cut = report_cut(report);

	for_each_row(row, window, process) {
		uint8_t *byte = &cut->pids[(u64)row->pid % MAX_PIDS / 8], bit = 1 << (u64)row->pid % 8;

		*byte = is_inside(report, row->pid, row->cgroup_id) ? *byte | bit : *byte & ~bit;
		if ((u64)row->pid == report->selection.pid)
			cut->cgroup_id = row->cgroup_id;
	}
	if (!skipped && cut->cgroup_id)
		cut->unattributed_ns += sum_rows(row, window, evicted, fault_ns,
						 row->cgroup_id == cut->cgroup_id);
}

static u64 value_of(const struct field *field, const void *row)
{
	return field ? field_u64(field, row) : 0;
}

/*
 * False if the table is not about processes. One that says of each row whether it is in the scope
 * keeps them all, as a mover's time is shared among all its owners. An owner's row has its cgroup.
 */
static bool cut_table(struct report *report, const struct snapshot *window, enum table_id id)
{
	const struct field *pid = field_named(id, "pid"), *cgroup = field_named(id, "cgroup_id");
	const struct field *owner = field_named(id, "owner_pid"), *mark = field_named(id, "in_scope");
	struct cut *cut = report_cut(report);

	/* What the reader finds out about live processes, it finds only for the scope's. */
	if ((!pid && !cgroup) || id == TABLE_scope ||
	    (schema_of(id)->presence == STATE && !report->selection.recorded))
		return false;
	for_each(row, window->tables[id].rows, window->tables[id].count) {
		u64 first = value_of(owner ?: pid, *row), second = value_of(pid, *row);
		bool inside = is_inside(report, first, value_of(cgroup, *row)) ||
			      (owner && is_inside(report, second, 0));

		/* A recording of a scope has the movers and owners outside it too. */
		cut->seen |= first == report->selection.pid && !(mark && cut->was_scoped);
		if (mark)
			*(u64 *)field_in(mark, snapshot_put(&cut->own, id, *row)) = inside;
		else if (inside)
			snapshot_put(&cut->own, id, *row);
	}
	return true;
}

static void add_totals(struct snapshot *own, const struct snapshot *window)
{
	struct process_total_row total = {};

	for_each_row(row, own, process)
		add_cost(&total, row);
	for_each_row(row, own, evicted)
		add_cost(&total, row);
	snapshot_put(own, TABLE_process_total, &total);
	snapshot_put(own, TABLE_throttle, &(struct throttle_row) { .total_ns = total.throttle_ns });
	snapshot_put(own, TABLE_slow_total, &(struct slow_total_row) {
		ROWS(own, slow), minus(GET(window, slow_total)->count, ROWS(window, slow))
	});
	snapshot_put(own, TABLE_open_total, &(struct open_total_row) {
		ROWS(own, open_fault), sum_rows(row, own, open_fault, open_ns, true),
		minus(GET(window, open_total)->count, ROWS(window, open_fault)),
	});
}

static void begin(struct report *report, const struct snapshot *first)
{
	const struct scope_row *recorded = GET(first, scope);
	struct scope_row scope = narrowed(recorded, &report->selection);

	if (scope.derived == recorded->derived)
		return;
	report_cut(report)->was_scoped = ROWS(first, scope);
	report->whole = report_new(&(struct selection) {});
	report_cut(report)->pids = must(calloc(MAX_PIDS / 8, 1));
	snapshot_put(&report->window, TABLE_scope, &scope);
}

/* Returns the scope's part of the @window, or NULL if that is all of it. */
const struct snapshot *scope_cut(struct report *report, const struct snapshot *window, bool skipped)
{
	struct cut *cut = report_cut(report);
	struct snapshot rest = *window;

	if ((report->selection.pid || report->selection.cgroup) && !ROWS(&report->window, machine))
		begin(report, window);
	if (!report->whole)
		return NULL;
	cgroups_subject.add(report, window, true);
	note_processes(report, window, skipped);
	snapshot_reuse(&cut->own);
	for (enum table_id id = 0; id < nr_tables; id++)
		if (window->tables[id].count && (cut_table(report, window, id) || id == TABLE_cgroup))
			rest.tables[id] = (struct table) {};
	add_totals(&cut->own, window);
	(skipped ? report_skip : report_add)(report->whole, &rest);

	cut->view = cut->own;
	for (enum table_id id = 0; id < nr_tables; id++)
		if (rest.tables[id].count && id != TABLE_scope &&
		    (schema_of(id)->presence == STATE || id == TABLE_window || id == TABLE_lost))
			cut->view.tables[id] = rest.tables[id];
	return &cut->view;
}

/* As summarize() would, but from what the processes have paid. */
static void sum_payers(struct summary *sum, const struct snapshot *window)
{
	const struct process_total_row *paid = GET(window, process_total);
	u64 stalled_faults_ns = minus(paid->cost_ns, paid->scan_ns);

	sum->stall = (struct stall_row) {
		.total_ns = paid->stall_ns, .scan_ns = paid->scan_ns, .wait_ns = paid->wait_ns,
		.cost_ns = COST_OF(sum, paid),
		.causes[NC_RUNQUEUE] = minus(paid->stall_ns, COST_OF(sum, paid)),
	};
	sum->fault_ns = paid->fault_ns;
	memcpy(sum->fault_causes, paid->causes, sizeof(paid->causes));
	sum->hints = paid->hint_faults;
	sum->hints_local = paid->hint_local;
	sum->hints_could_be_local = sum->top_unscanned ? 0 : sum->hints;
	sum->costs[COST_BALANCING] = sum->stall.cost_ns;
	sum->costs[COST_WAITS] = paid->wait_ns;
	sum->costs[COST_FAULTS] = minus(paid->fault_ns, paid->causes[NC_RUNQUEUE] + paid->wait_ns +
					stalled_faults_ns + sum_rows(row, window, process, high_ns, true));
	sum->costs[COST_CALLS] = sum_rows(row, window, process, called_ns, true);
}

void scope_finish_cut(struct report *report)
{
	struct scope_row *scope = snapshot_find(&report->window, TABLE_scope, NULL);
	const struct process_row *last = max_row(row, &report->window, process, id, true);

	report_finish(report->whole);
	report->checks = report->whole->checks;
	report->summary.top_unscanned = report->whole->summary.top_unscanned;
	sum_payers(&report->summary, &report->window);
	/* Its totals are the sums of its rows, so no row is ahead of them. */
	memset(&report->limits.machine, 0xff, sizeof(report->limits.machine));
	if (scope->pid && last)
		COPY(scope->comm, last->comm);
}
