// SPDX-License-Identifier: GPL-2.0
/*
 * A part can be ahead of its whole: it may be an estimate from a sample, or be counted as
 * an event goes on while the whole waits for its end, or be read a moment later. The part
 * is then cut to the whole. The lesser of two counters still only grows, as a metric must.
 */
#include "core/model/report.h"

/* For parts that add up. The largest ones give way, as that changes them least. */
void fit(u64 **parts, size_t count, u64 whole)
{
	u64 sum = 0;

	for_each(part, parts, count)
		sum += **part;
	for (size_t round = 0; round < count && sum > whole; round++) {
		u64 *largest = *parts, excess;

		for_each(part, parts, count)
			largest = **part > *largest ? *part : largest;
		excess = MIN(sum - whole, *largest);
		*largest -= excess;
		sum -= excess;
	}
}

void fit_causes(u64 *ns, u64 whole_ns)
{
	u64 *parts[NC_CAUSES];

	for_each_cause(cause)
		parts[cause] = &ns[cause];
	fit(parts, NC_CAUSES, whole_ns);
}

static void reconcile_faults(struct snapshot *window)
{
	struct latency major = sum_faults(window, EVERYONE, "major", NULL);
	struct latency minor = sum_faults(window, EVERYONE, "minor", NULL);

	for_each_fault(row, window, EVERYONE) {
		fit_causes(row->causes, row->total_ns);
		cap(&row->offcpu_ns, row->total_ns);
		cap(&row->offcpu_count, row->count);
	}
	for_each_row(row, window, fault_kind) {
		cap(&row->count, major.count + minor.count);
		cap(&row->total_ns, major.total_ns + minor.total_ns);
	}
	for_each_row(row, window, scanner)
		fit_causes(row->causes, row->total_ns);
	for_each_row(row, window, throttle)
		fit_causes(row->causes, row->total_ns);
	for_each_row(row, window, balancer)
		fit_causes(row->causes, minus(row->outside_ns, row->guest_ns));
}

static void reconcile_moves(struct snapshot *window)
{
	for_each_row(row, window, calls)
		cap(&row->mmu_notifier_ns, time_of_moves(window, row->reason));
	/* A return is one of its route's moves. The move that it undoes may precede the window. */
	for_each_row(row, window, pair) {
		u64 pages = pages_between(window, row->src, row->dst);

		cap(&row->pingpong_pages, pages);
		cap(&row->tier_return_pages, pages - row->pingpong_pages);
	}
	for_each_row(row, window, stayed)
		FIT(row->pages, &row->pinned_pages, &row->no_huge_pages, &row->limited_pages);
}

/* Before the summary. */
void reconcile_machine(struct snapshot *window)
{
	reconcile_faults(window);
	reconcile_moves(window);
	call_subjects(reconcile, window);
}

#define PUT_COST(role, type, name, ...) memcpy(&row->name, &cost.name, sizeof(cost.name));

/* Of a process, a cgroup or all of them. The row has nothing but counters. */
void cut_cost(struct process_total_row *cost, const struct cost_limits *limits)
{
	const u64 *machine = (const u64 *)&limits->machine, *ahead = (const u64 *)&limits->ahead;
	struct process_total_row before = *cost;
	u64 *parts = (u64 *)cost, fault_ns = cost->fault_ns;

	for (size_t i = 0; i < sizeof(*cost) / sizeof(u64); i++)
		cap(&parts[i], MAX(machine[i], minus(parts[i], ahead[i])));
	/* The causes go on adding up. */
	for_each_cause(cause)
		fault_ns = minus(fault_ns, before.causes[cause] - cost->causes[cause]);
	cap(&cost->fault_ns, fault_ns);
	if (cost->fault_ns < before.fault_ns)
		cap(&cost->wait_ns, cost->fault_ns);
}

static void cut_process(struct process_row *row, const struct cost_limits *limits)
{
	u64 *in_faults[] = {
		&row->held_ns, &row->limit_ns, &row->high_ns, &row->cow_thp_ns, &row->guest_ns,
		&row->guest_cost_ns,
	};
	struct process_total_row cost = {};

	add_cost(&cost, row);
	cut_cost(&cost, limits);
	if (cost.fault_ns < row->fault_ns)
		for_each_in(ns, in_faults)
			cap(*ns, cost.fault_ns);
	if (cost.hint_faults < row->hint_faults)
		cap(&row->futile_count, cost.hint_faults);
	COST(PUT_COST)
}

/* The processes are read after the machine's counts. None may show more than all had. */
struct cost_limits reconcile_processes(struct snapshot *window, const struct summary *sum)
{
	struct cost_limits limits = { {
		.stall_ns = sum->stall.total_ns,
		.scan_ns = sum->stall.scan_ns,
		.wait_ns = sum->stall.wait_ns,
		.migrate_ns = time_of_moves(window, NULL),
		.hint_faults = sum->hints,
		.hint_local = sum->hints_local,
		.pages_migrated = pages_in_all(window, NULL),
		.cost_ns = sum->stall.cost_ns,
		.throttle_ns = GET(window, throttle)->total_ns,
		.fault_ns = sum->fault_ns,
	}, *GET(window, process_total) };
	u64 guest_ns = sum_rows(row, window, guest_fault, total_ns, true);

	memcpy(limits.machine.causes, sum->fault_causes, sizeof(sum->fault_causes));
	row_subtract(TABLE_process_total, &limits.ahead, &limits.machine);
	for_each_row(row, window, process) {
		cut_process(row, &limits);
		if (guest_ns)
			cap(&row->guest_ns, guest_ns);
	}
	for_each_row(row, window, process_total)
		cut_cost(row, &limits);
	return limits;
}
