// SPDX-License-Identifier: GPL-2.0
/* The rules on the balancer: whether it runs, what it costs, and what is in its way. */
#include "base/text.h"
#include "model/evidence.h"
#include "model/rules.h"
#include "model/window.h"

#define PATH_COLUMNS 200

static bool is_costly(u64 stall_ns, double threads, const struct summary *sum)
{
	return sum->window_ns && stall_ns >= 10 * MIN_NS && stall_ns >= threads * sum->window_ns / 20;
}

static bool pays_dearly(const struct process_row *row, const struct summary *sum)
{
	return is_costly(row->stall_ns, 1, sum) && enough(row->hint_faults);
}

static char *clipped_path(const char *path)
{
	return text_clip(text_escape(path, TEXT_UNICODE), PATH_COLUMNS);
}

static char *costly_process(const struct snapshot *window, const struct summary *sum)
{
	const struct process_row *worst = max_row(row, window, process, stall_ns,
						  pays_dearly(row, sum));
	double share = worst ? (double)worst->stall_ns / sum->window_ns : 0;
	size_t others = 0;

	if (!worst)
		return NULL;
	for_each_row(row, window, process)
		others += row != worst && pays_dearly(row, sum);
	return aprintf("%s (pid %lld) lost %s to balancing: its threads stalled for %s in all, in %s.%s",
		       worst->comm, worst->pid,
		       share <= 1 ? phrase("%.1f%% of a thread's time", 100 * share).s :
		       phrase("the whole time of %.1f threads", share).s, text_ns(worst->stall_ns).s,
		       text_ns(sum->window_ns).s, !others ? "" :
		       phrase(" %zu more process%s lost 5%% or more.", others,
			      others > 1 ? "es each" : "").s);
}

/* Short jobs each lose little, so they are judged together, against the CPUs that they can fill. */
static char *costly_cgroup(const struct facts *facts)
{
	char *path __free = NULL;
	u64 cpus = MAX(GET(facts->window, machine)->nr_cpus, 1);
	const struct account *worst = NULL;

	for (size_t i = 0; i < facts->ledger->count; i++)
		if (!worst || facts->ledger->accounts[i]->stall_ns > worst->stall_ns)
			worst = facts->ledger->accounts[i];
	if (!worst || !is_costly(worst->stall_ns, cpus, facts->sum) || !enough(facts->sum->hints))
		return NULL;
	path = clipped_path(worst->path);
	return aprintf("The processes of cgroup %s lost %s to balancing in %s, which is %.1f%% of the time of all %llu CPUs.",
		       path, text_ns(worst->stall_ns).s, text_ns(facts->sum->window_ns).s,
		       100.0 * worst->stall_ns / facts->sum->window_ns / cpus, cpus);
}

char *rule_balancing_costly(const struct facts *facts)
{
	char *who __free = costly_process(facts->window, facts->sum) ?: costly_cgroup(facts);

	return who ? aprintf("%s Measure whether that pays: numacost ab --vary numa_balancing=0,%lld -- COMMAND",
			     who, MAX(GET(facts->window, machine)->balancing, 1)) : NULL;
}

char *rule_balancing_off(const struct facts *facts)
{
	if (facts->sum->memory_nodes < 2 || GET(facts->window, machine)->balancing)
		return NULL;
	return aprintf("NUMA balancing is off on a machine with %llu memory nodes, so pages do not follow their threads. Unless placement is managed by hand, measure what it would gain: numacost ab --vary numa_balancing=0,1 -- COMMAND",
		       facts->sum->memory_nodes);
}

char *rule_balancing_not_built(const struct facts *facts)
{
	if (facts->sum->memory_nodes < 2 ||
	    GET(facts->window, machine)->balancing != BALANCING_NOT_BUILT)
		return NULL;
	return aprintf("This kernel lacks CONFIG_NUMA_BALANCING, on a machine with %llu memory nodes. Boot a kernel that has it, or place memory by hand with numactl.",
		       facts->sum->memory_nodes);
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
	char *path __free = NULL;
	const struct evicted_row *worst;

	for_each_row(row, facts->window, process)
		if (faults_in_vain(row))
			snapshot_add_cgroup_cost(&stuck, row);
	worst = max_row(row, &stuck, evicted, stall_ns, row->hint_faults >= MIN_PAGES);
	if (facts->sum->memory_nodes < 2 || !worst)
		return NULL;
	path = clipped_path(ledger_path(facts->ledger, worst->cgroup_id));
	return aprintf("Cgroup %s is confined to one node by its cpuset, so its pages have nowhere to go, yet scans and %llu hint faults wasted %s. Give it a memory policy (numactl --membind), which stops the scans, or widen cpuset.mems.",
		       path, worst->hint_faults, text_ns(worst->stall_ns).s);
}

/* Latency is wall time, so any one scan may have been slow only for being preempted. */
static u64 longest_scan_ns(const struct snapshot *window, s64 pid)
{
	const struct slow_row *longest = max_row(row, window, slow, latency_ns,
						 row->pid == pid && same(row->kind, "scan"));

	return longest ? longest->latency_ns : 0;
}

/* The periods are those of a pass over all memory. A smaller scan size only cuts that finer. */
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
	return aprintf("%s (pid %lld) stalls in the scanner rather than in faults: scans took %s of its %s. Make them rarer by raising scan_period_min_ms and scan_period_max_ms (numacost check shows them), or stop them with a memory policy (numactl).",
		       worst->comm, worst->pid, text_ns(worst->scan_ns).s,
		       text_ns(worst->stall_ns).s);
}

static u64 turned_away(const struct snapshot *window, s64 node)
{
	return sum_rows(row, window, stayed, pages, row->dst == node && same(row->cause, "node_full"));
}

char *rule_node_full(const struct facts *facts)
{
	const struct snapshot *window = facts->window;
	u64 tries = 0;
	s64 node = 0;

	for_each_row(row, window, node) {
		if (turned_away(window, row->id) > tries) {
			node = row->id;
			tries = turned_away(window, node);
		}
	}
	if (tries < MIN_PAGES || tries < facts->sum->balancer_pages / 10)
		return NULL;
	return aprintf("Node %lld is full: the balancer's pages were turned away %llu times, counting each base page at each attempt, while pgmigrate_fail, which does not count refusals, rose by %llu. Free memory there (numastat -m shows what holds it), or run the work on another node.",
		       node, tries, GET(window, vmstat, .name = "pgmigrate_fail")->events);
}
