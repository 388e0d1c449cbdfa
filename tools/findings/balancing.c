// SPDX-License-Identifier: GPL-2.0
/* The rules on the balancer: whether it runs, what it costs, and what is in its way. */
#include "core/base/text.h"
#include "core/model/evidence.h"
#include "findings/rules.h"
#include "core/model/window.h"

static bool is_costly(u64 ns, double threads, const struct summary *sum)
{
	return sum->window_ns && ns >= 10 * MIN_NS && ns >= threads * sum->window_ns / 20;
}

static bool pays_dearly(const struct process_row *row, const struct summary *sum)
{
	return is_costly(COST_OF(sum, row), 1, sum) && enough(row->hint_faults);
}

static char *costly_process(const struct snapshot *window, const struct summary *sum)
{
	const struct process_row *worst = NULL;
	size_t payers = 0;
	double share;

	for_each_row(row, window, process) {
		if (!pays_dearly(row, sum))
			continue;
		if (!payers++ || COST_OF(sum, row) > COST_OF(sum, worst))
			worst = row;
	}
	if (!worst)
		return NULL;
	share = (double)COST_OF(sum, worst) / sum->window_ns;
	return aprintf("%s lost %s to balancing: its threads stalled for %s in all%s, in %s.%s",
		       name_process(worst).s,
		       share <= 1 ? phrase("%.1f%% of a thread's time", 100 * share).s :
		       phrase("the whole time of %.1f threads", share).s,
		       text_ns(COST_OF(sum, worst)).s,
		       has(sum, FIGURE_COST) ? ", waits for a CPU aside" : "",
		       text_ns(sum->window_ns).s, payers == 1 ? "" :
		       phrase(" %zu more process%s lost 5%% or more.", payers - 1,
			      payers > 2 ? "es each" : "").s);
}

/* Short jobs each lose little, so they are judged together, against the CPUs that they can fill. */
static char *costly_cgroup(const struct facts *facts)
{
	u64 cpus = MAX(GET(facts->window, machine)->nr_cpus, 1);
	const struct summary *sum = facts->sum;
	const struct account *worst = NULL;

	for (size_t i = 0; i < facts->ledger->count; i++)
		if (!worst || COST_OF(sum, facts->ledger->accounts[i]) > COST_OF(sum, worst))
			worst = facts->ledger->accounts[i];
	if (!worst || !is_costly(COST_OF(sum, worst), cpus, sum) || !enough(sum->hints))
		return NULL;
	return aprintf("The processes of cgroup %s lost %s to balancing in %s, which is %.1f%% of the time of all %llu CPUs.",
		       clipped_path(worst->path).s, text_ns(COST_OF(sum, worst)).s,
		       text_ns(sum->window_ns).s,
		       100.0 * COST_OF(sum, worst) / sum->window_ns / cpus, cpus);
}

char *rule_balancing_costly(const struct facts *facts)
{
	char *who __free = costly_process(facts->window, facts->sum) ?: costly_cgroup(facts);

	return who ? aprintf("%s Measure whether that pays: numacost ab --vary numa_balancing=0,%lld -- COMMAND",
			     who, MAX(GET(facts->window, machine)->balancing, 1)) : NULL;
}

/* Pages go only to nodes with CPUs. With one of those, only demotion would take them away. */
static bool could_balance(const struct facts *facts)
{
	return strchr(home_nodes(facts->window).s, ',') ||
	       (facts->sum->tiered && same(GET(facts->window, machine)->demotion, "on"));
}

static bool is_placed_by_hand(const struct snapshot *window)
{
	return pages_moved(window, "syscall_or_cpuset") + pages_moved(window, "mempolicy_mbind") >=
	       MIN_PAGES;
}

char *rule_balancing_off(const struct facts *facts)
{
	const struct machine_row *machine = GET(facts->window, machine);

	if (machine->balancing || !could_balance(facts) || is_placed_by_hand(facts->window))
		return NULL;
	return aprintf("NUMA balancing is off on a machine with %llu memory nodes, so pages do not follow their threads. Unless placement is managed by hand, measure what it would gain: numacost ab --vary numa_balancing=%s -- COMMAND",
		       facts->sum->memory_nodes,
		       facts->sum->tiered && *machine->balancing_modes ? machine->balancing_modes : "0,1");
}

char *rule_balancing_not_built(const struct facts *facts)
{
	if (GET(facts->window, machine)->balancing != BALANCING_NOT_BUILT || !could_balance(facts))
		return NULL;
	return aprintf("This kernel lacks CONFIG_NUMA_BALANCING, on a machine with %llu memory nodes, so pages do not follow their threads.",
		       facts->sum->memory_nodes);
}

static bool is_scanned_for_nothing(const struct process_row *row, const struct summary *sum)
{
	return enough(row->futile_count) && row->futile_count >= row->hint_faults / 10 * 9 &&
	       COST_OF(sum, row) >= MAX(MIN_NS, sum->window_ns / 200);
}

static const char *why_futile(const char *futility)
{
	static const struct {
		const char *name, *why;
	} reasons[] = {
		{ "affinity", "its threads are tied to the nodes that their pages are on" },
		{ "cpuset", "its cpuset leaves its pages no other node" },
		{ "policy", "its memory policy leaves its pages no other node" },
		{ "memoryless", "it runs on CPUs whose node has no memory" },
	};

	for_each_in(reason, reasons)
		if (same(reason->name, futility))
			return reason->why;
	return "they were on shared or dirty pages, which the balancer refuses";
}

char *rule_balancing_futile(const struct facts *facts)
{
	const struct process_row *worst = max_row(row, facts->window, process, futile_ns,
						  is_scanned_for_nothing(row, facts->sum));

	if (!worst)
		return NULL;
	/* The remedy would replace a policy that it has. */
	return aprintf("%s is scanned for nothing: %llu of its %llu hint faults could not lead to a move, as %s. Balancing cost it %s.%s",
		       name_process(worst).s, worst->futile_count,
		       MAX(worst->hint_faults, worst->futile_count),
		       why_futile(worst->futility), text_ns(COST_OF(facts->sum, worst)).s,
		       same(worst->futility, "policy") ? "" :
		       REMEDY(memory_that_was_placed_by_hand, "start it under numactl --localalloc, which stops the scans."));
}

/* Stray pages still come home to the one node, and compaction moves pages within it. */
static bool faults_in_vain(const struct process_row *row)
{
	return row->nr_mems == 1 && row->hint_faults &&
	       (row->flow_src == row->flow_dst || row->pages_migrated <= row->hint_faults / 10);
}

char *rule_cpuset_confined(const struct facts *facts)
{
	struct snapshot stuck __cleanup(snapshot_free) = {};
	const struct evicted_row *worst;

	for_each_row(row, facts->window, process)
		if (faults_in_vain(row))
			snapshot_add_cgroup_cost(&stuck, row);
	worst = max_row(row, &stuck, evicted, stall_ns, row->hint_faults >= MIN_PAGES);
	if (facts->sum->memory_nodes < 2 || !worst)
		return NULL;
	return aprintf("Cgroup %s is confined to one node by its cpuset, so its pages have nowhere to go, yet scans and %llu hint faults wasted %s."
		       REMEDY(confined_by_a_cpuset, "start its processes under numactl --localalloc, which stops the scans."),
		       name_cgroup(facts, worst->cgroup_id).s, worst->hint_faults,
		       text_ns(worst->stall_ns).s);
}

/* Latency is wall time, so any one scan may have been slow only for being preempted. */
static u64 longest_scan_ns(const struct snapshot *window, s64 pid)
{
	const struct slow_row *longest = max_row(row, window, slow, latency_ns,
						 row->pid == pid && same(row->kind, "scan"));

	return longest ? longest->latency_ns : 0;
}

char *rule_scanner_dominates(const struct facts *facts)
{
	const struct snapshot *window = facts->window;
	/* A settled process is still scanned now and then; the kernel's own cap is 3%. */
	u64 floor_ns = MAX(25 * NS_PER_MS, facts->sum->window_ns / 200);
	const struct process_row *worst =
		max_row(row, window, process, scan_ns, row->scan_ns >= floor_ns &&
			row->scan_ns > row->stall_ns / 2 &&
			minus(row->scan_ns, longest_scan_ns(window, row->pid)) >= floor_ns);

	/* Without fault timing, the scanner is all that there is to see. */
	if (!worst || !has(facts->sum, FIGURE_HINT_TIME))
		return NULL;
	/* Without a hint fault, it may have such a policy already. */
	return aprintf("%s (pid %lld) stalls in the scanner rather than in faults: scans took %s of its %s.%s",
		       worst->comm, worst->pid, text_ns(worst->scan_ns).s,
		       text_ns(MAX(worst->stall_ns, worst->scan_ns)).s, !worst->hint_faults ? "" :
		       REMEDY(scanner_dominates, "start it under numactl --localalloc, which has the scanner pass over its memory. Its pages then no longer follow its threads."));
}

char *rule_node_full(const struct facts *facts)
{
	const struct snapshot *window = facts->window;
	u64 tries = 0;
	s64 node = 0;

	/* The top tier is meant to be full, and each refusal has kswapd make room. */
	if (facts->sum->tiered && mode_has(window, MODE_TIERING))
		return NULL;
	for_each_row(row, window, node) {
		if (pages_turned_away(window, row->id) > tries) {
			node = row->id;
			tries = pages_turned_away(window, node);
		}
	}
	if (tries < MIN_PAGES || tries < facts->sum->balancer_pages / 10)
		return NULL;
	return aprintf("Node %lld is full: the balancer's pages were turned away %llu times, counting each base page at each attempt, while pgmigrate_fail, which does not count refusals, rose by %llu."
		       REMEDY(destination_is_full, "free memory there; numastat -m shows what holds it."),
		       node, tries, GET(window, vmstat, .name = "pgmigrate_fail")->events);
}

char *rule_rate_limit(const struct facts *facts)
{
	const struct stayed_row *worst = max_row(row, facts->window, stayed, limited_pages, true);
	u64 tries = sum_rows(row, facts->window, stayed, limited_pages, true);

	if (!worst || tries < MIN_PAGES || tries < facts->sum->balancer_pages / 10)
		return NULL;
	return aprintf("This kernel lets the balancer try only 128 MiB per node in each 100 ms: %llu pages were refused for that, counting each attempt, most on their way to node %lld. vmstat does not show them, and they stay remote until a later scan. The limit has no setting and is gone from Linux 4.19.",
		       tries, worst->dst);
}
