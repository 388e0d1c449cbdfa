// SPDX-License-Identifier: GPL-2.0
/* Sums over a window. */
#include "core/model/summary.h"

const struct fault_class fault_classes[] = {
	{ "hint_local", "hint local", FIGURE_HINTS },
	{ "hint_remote", "hint remote", FIGURE_HINTS },
	{ "hint_migrated", "hint migrated", FIGURE_HINTS },
	{ "hint_failed", "hint failed", FIGURE_OUTCOMES },
	{ "followup", "follow-up", FIGURE_OUTCOMES, "refill" },
	{ "migration_wait", "migration wait", FIGURE_WAITS },
	{ "thp_alloc", "THP first touch", FIGURE_THP },
	{ "major", "major", FIGURE_FAULTS },
	{ "minor", "minor", FIGURE_FAULTS },
	{ "aborted", "aborted", FIGURE_ABORTS },
	{}
};

#define SOURCE(name, probe, table) { { #probe }, FIGURE_##name, #table },

static const struct source {
	struct probe_row probe;
	enum figure figure;
	const char *table;
} sources[] = { FIGURES(SOURCE) };

/* Why @probe is unavailable; or, if it needs another, why that one is. */
const char *probe_failure(const struct snapshot *window, const struct probe_row *probe)
{
	static const char needs[] = "needs the probe ";

	/* A damaged recording may have a circle. */
	for (size_t i = 0; i < ROWS(window, probe) && starts(probe->failure, needs); i++) {
		struct probe_row key = {};
		const struct probe_row *needed;

		COPY(key.name, probe->failure + strlen(needs));
		needed = snapshot_get(window, TABLE_probe, &key);
		if (!*needed->failure)
			break;
		probe = needed;
	}
	return probe->failure;
}

/* Empty if the figure was measured; else "off", or "unavailable" and the reason. */
struct phrase figure_missing(const struct snapshot *window, enum figure figure)
{
	if (figure & FIGURES_OF_EVENTS && GET(window, scope)->derived)
		return phrase("unavailable: not counted for this scope");
	for_each_in(source, sources) {
		const struct probe_row *probe = snapshot_get(window, TABLE_probe, &source->probe);

		if (source->figure != figure || same(probe->state, "attached"))
			continue;
		if (!same(probe->state, "off"))
			return phrase("unavailable: %s", *probe->failure ?
				      probe_failure(window, probe) : "the module has no such probe");
		if (table_named(source->table) == nr_tables ||
		    !window->tables[table_named(source->table)].count)
			return phrase("off");
	}
	return (struct phrase) {};
}

/* Over all nodes, the classes that start with @prefix; of one @size, or all if NULL. */
struct latency sum_faults(const struct snapshot *window, enum whose whose, const char *prefix,
			  const char *size)
{
	struct latency sum = {};

	for_each_fault(row, window, whose) {
		if (!starts(row->class, prefix) || (size && !same(row->size, size)))
			continue;
		add_counters(sum.hist.buckets, row->hist.buckets, sizeof(sum.hist));
		add_counters(sum.causes, row->causes, sizeof(sum.causes));
		sum.count += hist_count(&row->hist);
		sum.total_ns += row->total_ns;
	}
	return sum;
}

/* Whether the module hooks functions through kprobes. */
bool uses_kprobes(const struct snapshot *window)
{
	for_each_row(probe, window, probe)
		if (same(probe->hook, "kprobe"))
			return true;
	return false;
}

/* Whether the faults of @class are balancing's doing. */
static bool stalls(const char *class)
{
	return starts(class, "hint_") || same(class, "followup");
}

static void add_faults(struct summary *summary, const struct fault_row *row)
{
	struct stall_row *stall = &summary->stall;

	summary->fault_ns += row->total_ns;
	add_counters(summary->fault_causes, row->causes, sizeof(row->causes));
	if (stalls(row->class)) {
		if (same(row->class, "followup"))
			stall->followup_ns += row->total_ns;
		else
			stall->hint_ns += row->total_ns;
		stall->offcpu_ns += row->offcpu_ns;
		add_counters(stall->causes, row->causes, sizeof(row->causes));
	} else if (same(row->class, "migration_wait")) {
		summary->waits += row->count;
		stall->wait_ns += row->total_ns;
	} else if (same(row->class, "thp_alloc")) {
		summary->thp_allocs += row->count;
		summary->thp_ns += row->total_ns;
	}
}

static void add_causes(struct summary *summary, const struct snapshot *window)
{
	struct stall_row *stall = &summary->stall;

	add_counters(stall->causes, GET(window, scanner)->causes, sizeof(stall->causes));
	add_counters(stall->causes, GET(window, balancer)->causes, sizeof(stall->causes));
	stall->cost_ns = minus(stall->total_ns, stall->causes[NC_RUNQUEUE]);

	for_each_row(row, window, cause)
		for_each_cause(cause)
			if (row->measured && same(row->name, causes[cause].name))
				summary->measured |= FIGURE_CAUSE(cause) | FIGURE_CAUSE(NC_UNKNOWN);
	if (GET(window, kinds)->measured)
		summary->measured |= FIGURE_KINDS;
}

/* The guests' share is in these rows too, as their released keys have always had it. */
static void add_untimed_and_outside(struct summary *summary, const struct snapshot *window)
{
	const struct balancer_row *balancer = GET(window, balancer);
	struct untimed_row *untimed = &summary->untimed;
	struct stall_row *stall = &summary->stall;

	*untimed = *GET(window, untimed);
	untimed->hint_faults = minus(untimed->hint_faults, untimed->guest_hint_faults);
	untimed->thp_allocs = minus(untimed->thp_allocs, untimed->guest_thp_allocs);
	summary->thp_allocs = untimed->thp_allocs;
	stall->in_fault_migration_ns = balancer->in_fault_ns + balancer->guest_ns;
	stall->outside_ns = minus(balancer->outside_ns, balancer->guest_ns);
	stall->guest_ns = sum_rows(row, window, guest_fault, total_ns, stalls(row->class));
}

static void add_tiers(struct summary *summary, const struct snapshot *window)
{
	/* A scope is not told who outside it demotes its pages. */
	if (GET(window, tiering)->measured && has(summary, FIGURE_ROUTES) &&
	    !GET(window, calls, DEMOTION)->others_pages)
		summary->measured |= FIGURE_TIERING;
	summary->tiered = *slow_nodes(window).s;
	if (!summary->tiered)
		return;
	/* The mode is the window's last, and may not have held throughout. */
	summary->top_unscanned = GET(window, machine)->balancing == MODE_TIERING &&
				 !summary->hints_local;
	if (summary->top_unscanned)
		summary->hints_could_be_local = 0;
}

static u64 cost_of_faults(const struct snapshot *window, const char *class)
{
	struct latency sum = sum_faults(window, EVERYONE, class, NULL);

	return minus(sum.total_ns, sum.causes[NC_RUNQUEUE]);
}

/* Each is without the wait for a CPU, where that is known; faults are without the others. */
static void add_costs(struct summary *summary, const struct snapshot *window)
{
	const struct throttle_row *throttle = GET(window, throttle);
	u64 *costs = summary->costs;

	costs[COST_BALANCING] = summary->stall.cost_ns;
	costs[COST_WAITS] = cost_of_faults(window, "migration_wait");
	costs[COST_THROTTLING] = minus(throttle->total_ns, throttle->causes[NC_RUNQUEUE]);
	costs[COST_FAULTS] = minus(cost_of_faults(window, ""),
				   cost_of_faults(window, "hint_") + cost_of_faults(window, "followup") +
				   costs[COST_WAITS] + sum_rows(row, window, process, high_ns, true));
	costs[COST_CALLS] = time_of_moves(window, NULL) - time_of_moves(window, BALANCER);
}

void summarize(struct summary *summary, const struct snapshot *window)
{
	struct stall_row *stall = &summary->stall;

	*summary = (struct summary) {
		.window_ns = GET(window, window)->ns,
		.page_size = GET(window, machine)->page_size,
		.stall.scan_ns = GET(window, scanner)->total_ns,
		.thp_fallbacks = GET(window, vmstat, .name = "thp_fault_fallback")->events,
		.thp_pages = GET(window, machine)->thp_size / MAX(GET(window, machine)->page_size, 1),
		.hints = sum_rows(row, window, hint, count, true),
		.hints_local = sum_rows(row, window, hint, count,
					row->cpu_node == row->memory_node),
		.hints_could_be_local = sum_rows(row, window, hint, count,
						 row->cpu_node == row->memory_node ||
						 node_has_memory(window, row->cpu_node)),
		.pages = pages_moved(window, NULL),
		.balancer_pages = pages_moved(window, BALANCER),
		.compaction_pages = pages_moved(window, "compaction"),
		.crossed_pages = sum_rows(row, window, migration, pages, row->src != row->dst),
		.pingpong_pages = sum_rows(row, window, pair, pingpong_pages, true),
		.failed_pages = sum_rows(row, window, calls, failed_pages, true),
		.lost = sum_rows(row, window, lost, count, true),
	};
	for_each_row(node, window, node)
		summary->memory_nodes += node->memory_bytes != 0;
	add_untimed_and_outside(summary, window);
	for_each_fault(row, window, EVERYONE)
		add_faults(summary, row);
	stall->total_ns = stall->hint_ns + stall->followup_ns + stall->scan_ns + stall->outside_ns;
	/* A call is counted before the fault around it ends. */
	stall->in_fault_migration_ns = MIN(stall->in_fault_migration_ns, stall->hint_ns);
	add_causes(summary, window);
	add_costs(summary, window);
	for_each_in(source, sources)
		if (!*figure_missing(window, source->figure).s)
			summary->measured |= source->figure;
	summary->measured |= (ROWS(window, scope) ? 0 : FIGURE_MACHINE) |
			     (GET(window, scope)->derived ? 0 : FIGURE_DETAIL);
	if (summary->measured & (FIGURE_HINTS | FIGURE_SCANS))
		summary->measured |= FIGURE_STALL;
	/* A module that is built without ping-pong has no time limit for it. */
	if (has(summary, FIGURE_ROUTES) &&
	    (GET(window, module)->pingpong_ms || summary->pingpong_pages))
		summary->measured |= FIGURE_PINGPONG;
	if (GET(window, module)->sample_us && summary->measured & (FIGURE_FAULT_PAYERS | FIGURE_CALLS))
		summary->measured |= FIGURE_SITES;
	if (GET(window, module)->counts_reads && has(summary, FIGURE_KINDS))
		summary->measured |= FIGURE_READS;
	if (GET(window, module)->max_uses && has(summary, FIGURE_FAULT_PAYERS))
		summary->measured |= FIGURE_USES;
	/* An older recording has the time of a process's scans, and no more. */
	if (has(summary, FIGURE_SCANS) &&
	    (sum_rows(row, window, process, scans, true) || !sum_rows(row, window, process, scan_ns, true)))
		summary->measured |= FIGURE_OWN_SCANS;
	add_tiers(summary, window);
}

const char *describe_main_cause(const struct summary *summary, const u64 *ns)
{
	enum nc_cause most = cause_most(ns);

	return has(summary, FIGURE_COST) && ns[most] ? cause_label(most) : "-";
}
