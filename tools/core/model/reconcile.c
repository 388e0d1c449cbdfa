// SPDX-License-Identifier: GPL-2.0
/*
 * A part can be ahead of its whole: it may be an estimate from a sample, or be counted as
 * an event goes on while the whole waits for its end, or be read a moment later. The part
 * is then cut to the whole. The lesser of two counters still only grows, as a metric must.
 */
#include "core/model/reconcile.h"
#include "fates/worth.h"

static void cap(u64 *part, u64 whole)
{
	*part = MIN(*part, whole);
}

/* For parts that add up. The largest ones give way, as that changes them least. */
static void fit(u64 **parts, size_t count, u64 whole)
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

#define FIT(whole, ...) fit((u64 *[]) { __VA_ARGS__ }, ARRAY_SIZE(((u64 *[]) { __VA_ARGS__ })), whole)

static void fit_causes(u64 *ns, u64 whole_ns)
{
	u64 *parts[NC_CAUSES];

	for_each_cause(cause)
		parts[cause] = &ns[cause];
	fit(parts, NC_CAUSES, whole_ns);
}

static void reconcile_faults(struct snapshot *window)
{
	struct latency major = sum_faults(window, "major", NULL);
	struct latency minor = sum_faults(window, "minor", NULL);

	for_each_in(table, fault_tables) {
		for_each_fault(row, window, *table) {
			fit_causes(row->causes, row->total_ns);
			cap(&row->offcpu_ns, row->total_ns);
			cap(&row->offcpu_count, row->count);
		}
	}
	for_each_row(row, window, fault_kind) {
		cap(&row->count, major.count + minor.count);
		cap(&row->total_ns, major.total_ns + minor.total_ns);
	}
	for_each_row(row, window, scanner)
		fit_causes(row->causes, row->total_ns);
	for_each_row(row, window, throttle)
		fit_causes(row->causes, row->total_ns);
	for_each_row(row, window, collapse)
		fit_causes(row->causes, row->total_ns);
	for_each_row(row, window, balancer)
		fit_causes(row->causes, minus(row->outside_ns, row->guest_ns));
}

static void reconcile_calls(struct snapshot *window, struct calls_row *calls)
{
	u64 ns = time_of_moves(window, calls->reason), **phases __free = NULL;
	size_t count = 0;

	cap(&calls->mmu_notifier_ns, ns);
	for_each_row(row, window, phase)
		if (same(row->reason, calls->reason))
			*push(phases, count) = &row->total_ns;
	fit(phases, count, ns);
}

static void reconcile_moves(struct snapshot *window)
{
	for_each_row(row, window, calls)
		reconcile_calls(window, row);
	/* A return is one of its route's moves. The move that it undoes may precede the window. */
	for_each_row(row, window, pair) {
		u64 pages = pages_between(window, row->src, row->dst);

		cap(&row->pingpong_pages, pages);
		cap(&row->tier_return_pages, pages - row->pingpong_pages);
	}
	for_each_row(row, window, demotion) {
		cap(&row->pages, pages_moved(window, DEMOTION));
		cap(&row->total_ns, time_of_moves(window, DEMOTION));
	}
	for_each_row(row, window, stayed)
		FIT(row->pages, &row->pinned_pages, &row->no_huge_pages, &row->limited_pages);
}

#define CAP_FATE(role, type, name, ...) cap(&row->name, all.counts.name);

static void reconcile_fates(struct snapshot *window)
{
	struct fates all;

	for_each_row(row, window, fate) {
		cap(&row->moved_pages, GET(window, migration, row->src, row->dst, BALANCER)->pages);
		cap(&row->freed_at_exit_pages, row->freed_pages);
		FIT(row->kept_pages, &row->kept_local_pages, &row->kept_remote_pages);
	}
	all = fates_sum(window, ALL_FATES);
	for_each_row(row, window, process) {
		FATES(CAP_FATE)
	}
}

/* Before the summary. */
void reconcile_machine(struct snapshot *window)
{
	reconcile_faults(window);
	reconcile_moves(window);
	reconcile_fates(window);
}

/* The machine's figures, and how far the processes' own total is ahead of them. */
struct bounds {
	struct process_total_row machine, ahead;
};

static void cut(u64 *parts, const u64 *wholes, const u64 *ahead, size_t size)
{
	for (size_t i = 0; i < size / sizeof(u64); i++)
		cap(&parts[i], MAX(wholes[i], minus(parts[i], ahead[i])));
}

#define CUT_COST(role, type, name, ...)						\
	cut((u64 *)&cost->name, (const u64 *)&bounds->machine.name,		\
	    (const u64 *)&bounds->ahead.name, sizeof(cost->name));
#define PUT_COST(role, type, name, ...) memcpy(&row->name, &cost.name, sizeof(cost.name));

static void cut_cost(struct process_total_row *cost, const struct bounds *bounds)
{
	struct process_total_row before = *cost;
	u64 fault_ns = cost->fault_ns;

	COST(CUT_COST)
	/* The causes go on adding up. */
	for_each_cause(cause)
		fault_ns = minus(fault_ns, before.causes[cause] - cost->causes[cause]);
	cap(&cost->fault_ns, fault_ns);
	if (cost->fault_ns < before.fault_ns)
		cap(&cost->wait_ns, cost->fault_ns);
}

static void cut_process(struct process_row *row, const struct bounds *bounds)
{
	u64 *in_faults[] = {
		&row->held_ns, &row->limit_ns, &row->high_ns, &row->cow_thp_ns, &row->guest_ns,
		&row->guest_cost_ns,
	};
	struct process_total_row cost = {};

	add_cost(&cost, row);
	cut_cost(&cost, bounds);
	if (cost.fault_ns < row->fault_ns)
		for_each_in(ns, in_faults)
			cap(*ns, cost.fault_ns);
	if (cost.hint_faults < row->hint_faults)
		cap(&row->futile_count, cost.hint_faults);
	COST(PUT_COST)
}

static struct bounds bounds_of(const struct snapshot *window, const struct summary *sum)
{
	struct bounds bounds = { {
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
	u64 *ahead = (u64 *)&bounds.ahead;

	memcpy(bounds.machine.causes, sum->fault_causes, sizeof(sum->fault_causes));
	for (size_t i = 0; i < sizeof(bounds.ahead) / sizeof(u64); i++)
		ahead[i] = minus(ahead[i], ((const u64 *)&bounds.machine)[i]);
	return bounds;
}

/* The processes are read after the machine's counts. None may show more than all had. */
void reconcile_payers(struct snapshot *window, struct ledger *ledger, struct timeline *timeline,
		      const struct summary *sum)
{
	struct bounds bounds = bounds_of(window, sum);
	u64 guest_ns = sum_rows(row, window, guest_fault, total_ns, true);

	for_each_row(row, window, process) {
		cut_process(row, &bounds);
		if (guest_ns)
			cap(&row->guest_ns, guest_ns);
		if (!sum->tiered)
			continue;
		cap(&row->promoted_pages, sum->tiers.promoted_pages);
		cap(&row->promoted_ns, sum->tiers.promoted_ns);
		cap(&row->demoted_pages, sum->tiers.demoted_pages);
		cap(&row->demoted_ns, sum->tiers.demoted_ns);
	}
	for_each_row(row, window, process_total)
		cut_cost(row, &bounds);
	for (size_t i = 0; i < ledger->count; i++)
		cut_cost(&ledger->accounts[i]->cost, &bounds);
	for_each(point, timeline->points, timeline->count)
		cap(&point->stall_ns, sum->stall.total_ns);
}
