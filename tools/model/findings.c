// SPDX-License-Identifier: GPL-2.0
/* The rules. Each returns its evidence and next step, or NULL. docs/report.md lists them. */
#include "base/text.h"
#include "model/findings.h"
#include "model/payers.h"

/* Below these, an idle or settled machine would raise findings. */
#define MIN_PAGES 256
#define MIN_NS (10 * NS_PER_MS)

static bool matters(u64 ns, const struct summary *summary)
{
	return ns >= MIN_NS && ns >= summary->window_ns / 1000;
}

static char *balancing_off(const struct snapshot *window, const struct summary *summary)
{
	if (summary->memory_nodes < 2 || GET(window, machine)->balancing)
		return NULL;
	return aprintf("NUMA balancing is off on a machine with %llu memory nodes, so pages stay where they were first touched. Unless placement is managed by hand, measure what it would gain: numacost ab --vary numa_balancing=0,1 -- COMMAND",
		       summary->memory_nodes);
}

static char *not_built(const struct snapshot *window, const struct summary *summary)
{
	if (summary->memory_nodes < 2 || GET(window, machine)->balancing != BALANCING_NOT_BUILT)
		return NULL;
	return aprintf("This kernel lacks CONFIG_NUMA_BALANCING, on a machine with %llu memory nodes. Boot a kernel that has it, or place memory by hand with numactl.",
		       summary->memory_nodes);
}

/* Stray pages still come home to the one node, and compaction moves pages within it. */
static bool faults_in_vain(const struct process_row *row)
{
	return row->nr_mems == 1 && row->hint_faults &&
	       (row->flow_src == row->flow_dst || row->pages_migrated <= row->hint_faults / 10);
}

static char *confined(const struct snapshot *window, const struct summary *summary)
{
	struct snapshot stuck __cleanup(snapshot_free) = {};
	struct payer *worst __free = NULL;
	char *path __free = NULL;

	for_each_row(row, window, process)
		if (faults_in_vain(row))
			snapshot_put(&stuck, TABLE_process, row);
	worst = payers_list(&stuck, &(struct selection) { .by_cgroup = true }, 1);
	if (summary->memory_nodes < 2 || worst->row.hint_faults < MIN_PAGES)
		return NULL;
	path = text_escape(cgroup_path(window, worst->row.cgroup_id), TEXT_UNICODE);
	return aprintf("Cgroup %s is confined to one node by its cpuset, so its pages have nowhere to go, yet scans and %llu hint faults wasted %s. Give it a memory policy (numactl --membind), which stops the scans, or widen cpuset.mems.",
		       text_clip(path, 200), worst->row.hint_faults,
		       text_ns(worst->row.stall_ns).s);
}

/* Latency is wall time, so any one scan may have been slow only for being preempted. */
static u64 longest_scan_ns(const struct snapshot *window, s64 pid)
{
	const struct slow_row *longest = max_row(row, window, slow, latency_ns,
						 row->pid == pid && same(row->kind, "scan"));

	return longest ? longest->latency_ns : 0;
}

static char *scanner(const struct snapshot *window, const struct summary *summary)
{
	/* A settled process is still scanned now and then; the kernel's own cap is 3%. */
	u64 floor_ns = MAX(25 * NS_PER_MS, summary->window_ns / 200);
	const struct process_row *worst =
		max_row(row, window, process, scan_ns, row->scan_ns >= floor_ns &&
			row->scan_ns > row->stall_ns / 2 &&
			minus(row->scan_ns, longest_scan_ns(window, row->pid)) >= floor_ns);

	/* Without fault timing, the scanner is all that there is to see. */
	if (!worst || !has(summary, FIGURE_HINT_TIME))
		return NULL;
	return aprintf("%s (pid %lld) stalls in the scanner rather than in migrations: scans took %s of its %s. Lower scan_size_mb or raise scan_period_min_ms (numacost check shows them), or back its memory with huge pages.",
		       worst->comm, worst->pid, text_ns(worst->scan_ns).s,
		       text_ns(worst->stall_ns).s);
}

static char *pingpong(const struct snapshot *window, const struct summary *summary)
{
	const struct pair_row *worst = max_row(row, window, pair, pingpong_pages, true);

	if (!worst || summary->pingpong_pages < MIN_PAGES ||
	    summary->pingpong_pages < summary->crossed_pages / 5)
		return NULL;
	return aprintf("Pages bounce between nodes: %s MiB of the %s MiB moved went back within %s, most between nodes %lld and %lld. Run the threads that share them on one node, or interleave that memory (numactl --interleave).",
		       text_mib(summary->pingpong_pages * summary->page_size).s,
		       text_mib(summary->crossed_pages * summary->page_size).s,
		       text_ns(GET(window, module)->pingpong_ms * NS_PER_MS).s, worst->src,
		       worst->dst);
}

static char *node_full(const struct snapshot *window, const struct summary *summary)
{
	u64 pages = sum_rows(row, window, stayed, pages, same(row->cause, "node_full"));
	const struct stayed_row *worst = max_row(row, window, stayed, pages,
						 same(row->cause, "node_full"));

	if (!worst || pages < MIN_PAGES || pages < summary->balancer_pages / 10)
		return NULL;
	return aprintf("Node %lld is full: the balancer could not place %s MiB, while pgmigrate_fail, which does not count refusals, rose by %llu. Free memory there (numastat -m shows what holds it), or run the work on another node.",
		       worst->dst, text_mib(pages * summary->page_size).s,
		       GET(window, vmstat, .name = "pgmigrate_fail")->events);
}

static char *compaction(const struct snapshot *window, const struct summary *summary)
{
	if (summary->compaction_pages < MIN_PAGES ||
	    summary->compaction_pages <= summary->pages / 2)
		return NULL;
	return aprintf("Compaction, not the balancer, is behind pgmigrate_success: it moved %llu of %llu pages, and the balancer %llu. Look at THP's defrag setting and vm.compaction_proactiveness; switching balancing off will not help.",
		       summary->compaction_pages, summary->pages, summary->balancer_pages);
}

static char *thp_first_touch(const struct snapshot *window, const struct summary *summary)
{
	if (!matters(summary->thp_ns, summary) || summary->thp_ns <= summary->fault_ns / 2)
		return NULL;
	return aprintf("First touches of huge pages dominate fault time: %llu of them took %s of %s. If much of that memory goes unused, compare: numacost ab --vary thp=always,madvise -- COMMAND",
		       summary->thp_allocs, text_ns(summary->thp_ns).s,
		       text_ns(summary->fault_ns).s);
}

static char *waits(const struct snapshot *window, const struct summary *summary)
{
	if (summary->waits < 10 || !matters(summary->stall.wait_ns, summary) ||
	    summary->stall.wait_ns < summary->stall.total_ns / 10)
		return NULL;
	return aprintf("Threads waited %s, in %llu faults, for pages that another thread was migrating. See which reason moves the most, and pin or interleave the memory that threads share.",
		       text_ns(summary->stall.wait_ns).s, summary->waits);
}

static char *lost(const struct snapshot *window, const struct summary *summary)
{
	u64 count = GET(window, lost, .kind = "fault_no_slot")->count +
		    GET(window, lost, .kind = "migration_no_slot")->count;

	return count ? aprintf("%llu events went untimed because the table of %llu threads was too full. Reload the module with a larger max_tasks.",
			       count, GET(window, module)->max_tasks) : NULL;
}

static const struct rule {
	const char *id;
	char *(*judge)(const struct snapshot *window, const struct summary *summary);
} rules[] = {
	{ "balancing_off", balancing_off },
	{ "balancing_not_built", not_built },
	{ "cpuset_confined", confined },
	{ "scanner_dominates", scanner },
	{ "pingpong", pingpong },
	{ "node_full", node_full },
	{ "compaction", compaction },
	{ "thp_first_touch", thp_first_touch },
	{ "migration_waits", waits },
	{ "lost_events", lost },
};

/* Takes @text over. Does nothing if it is NULL. */
void findings_add(struct findings *findings, const char *id, char *text)
{
	if (text && findings->count < MAX_FINDINGS) {
		COPY(findings->items[findings->count].id, id);
		COPY(findings->items[findings->count].text, text);
		findings->count++;
	}
	free(text);
}

void findings_judge(struct findings *findings, const struct snapshot *window,
		    const struct summary *summary)
{
	for_each_in(rule, rules)
		findings_add(findings, rule->id, rule->judge(window, summary));
}
