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

static const char *mib(u64 pages, const struct summary *summary)
{
	return fmt("%s MiB", text_mib(pages * summary->page_size));
}

const char *finding_balancing_off(const struct snapshot *window, const struct summary *summary)
{
	if (summary->memory_nodes < 2 || GET(window, machine)->balancing)
		return NULL;
	return fmt("NUMA balancing is off on a machine with %llu memory nodes, so pages stay where they were first touched. Unless placement is managed by hand, measure what it would gain: numacost ab --vary numa_balancing=0,1 -- COMMAND",
		   summary->memory_nodes);
}

const char *finding_balancing_not_built(const struct snapshot *window,
					const struct summary *summary)
{
	if (summary->memory_nodes < 2 || GET(window, machine)->balancing != BALANCING_NOT_BUILT)
		return NULL;
	return fmt("This kernel lacks CONFIG_NUMA_BALANCING, on a machine with %llu memory nodes. Boot a kernel that has it, or place memory by hand with numactl.",
		   summary->memory_nodes);
}

/* Stray pages still come home to the one node, and compaction moves pages within it. */
static bool faults_in_vain(const struct process_row *row)
{
	return row->nr_mems == 1 && row->hint_faults &&
	       (row->flow_src == row->flow_dst || row->pages_migrated <= row->hint_faults / 10);
}

static const char *confined(const struct snapshot *window, const struct summary *summary)
{
	struct snapshot stuck = {};
	const char *text = NULL;
	struct payers payers;

	for_each_row(row, window, process)
		if (faults_in_vain(row))
			snapshot_put(&stuck, TABLE_process, row);
	payers_list(&payers, &stuck, &(struct selection) { .by_cgroup = true });
	if (summary->memory_nodes > 1 && payers.items->row.hint_faults >= MIN_PAGES)
		text = fmt("Cgroup %s is confined to one node by its cpuset, so its pages have nowhere to go, yet scans and %llu hint faults wasted %s. Give it a memory policy (numactl --membind), which stops the scans, or widen cpuset.mems.",
			   text_clip(text_escape(cgroup_path(window, payers.items->row.cgroup_id),
						 TEXT_UNICODE), 200),
			   payers.items->row.hint_faults, text_ns(payers.items->row.stall_ns));
	free(payers.items);
	snapshot_free(&stuck);
	return text;
}

/* Latency is wall time, so any one scan may have been slow only for being preempted. */
static u64 all_but_longest_scan(const struct snapshot *window, const struct process_row *process)
{
	u64 longest_ns = 0;

	for_each_row(row, window, slow)
		if (row->pid == process->pid && same(row->kind, "scan"))
			longest_ns = MAX(longest_ns, row->latency_ns);
	return minus(process->scan_ns, longest_ns);
}

static const char *scanner(const struct snapshot *window, const struct summary *summary)
{
	/* A settled process is still scanned now and then; the kernel's own cap is 3%. */
	u64 floor_ns = MAX(25 * NS_PER_MS, summary->window_ns / 200);
	const struct process_row *worst = NULL;

	for_each_row(row, window, process)
		if (row->scan_ns >= floor_ns && row->scan_ns > row->stall_ns / 2 &&
		    (!worst || row->scan_ns > worst->scan_ns) &&
		    all_but_longest_scan(window, row) >= floor_ns)
			worst = row;
	/* Without fault timing, the scanner is all that there is to see. */
	if (!worst || !summary->has[FIGURE_FAULTS] || !summary->has[FIGURE_HINTS])
		return NULL;
	return fmt("%s (pid %lld) stalls in the scanner rather than in migrations: scans took %s of its %s. Lower scan_size_mb or raise scan_period_min_ms (numacost check shows them), or back its memory with huge pages.",
		   worst->comm, worst->pid, text_ns(worst->scan_ns), text_ns(worst->stall_ns));
}

static const char *pingpong(const struct snapshot *window, const struct summary *summary)
{
	const struct pair_row *worst = NULL;

	if (summary->pingpong_pages < MIN_PAGES ||
	    summary->pingpong_pages < summary->crossed_pages / 5)
		return NULL;
	for_each_row(row, window, pair)
		if (!worst || row->pingpong_pages > worst->pingpong_pages)
			worst = row;
	return worst ? fmt("Pages bounce between nodes: %s of the %s moved went back within %s, most between nodes %lld and %lld. Run the threads that share them on one node, or interleave that memory (numactl --interleave).",
			   mib(summary->pingpong_pages, summary),
			   mib(summary->crossed_pages, summary),
			   text_ns(GET(window, module)->pingpong_ms * NS_PER_MS), worst->src,
			   worst->dst) : NULL;
}

static const char *node_full(const struct snapshot *window, const struct summary *summary)
{
	u64 pages = sum_stayed(window, NULL, "node_full");
	const struct stayed_row *worst = NULL;

	for_each_row(row, window, stayed)
		if (same(row->cause, "node_full") && (!worst || row->pages > worst->pages))
			worst = row;
	if (!worst || pages < MIN_PAGES || pages < summary->balancer_pages / 10)
		return NULL;
	return fmt("Node %lld is full: the balancer could not place %s, while pgmigrate_fail, which does not count refusals, rose by %llu. Free memory there (numastat -m shows what holds it), or run the work on another node.",
		   worst->dst, mib(pages, summary),
		   GET(window, vmstat, .name = "pgmigrate_fail")->events);
}

static const char *compaction(const struct snapshot *window, const struct summary *summary)
{
	if (summary->compaction_pages < MIN_PAGES ||
	    summary->compaction_pages <= summary->pages / 2)
		return NULL;
	return fmt("Compaction, not the balancer, is behind pgmigrate_success: it moved %llu of %llu pages, and the balancer %llu. Look at THP's defrag setting and vm.compaction_proactiveness; switching balancing off will not help.",
		   summary->compaction_pages, summary->pages, summary->balancer_pages);
}

static const char *thp_first_touch(const struct snapshot *window, const struct summary *summary)
{
	if (!matters(summary->thp_ns, summary) || summary->thp_ns <= summary->fault_ns / 2)
		return NULL;
	return fmt("First touches of huge pages dominate fault time: %llu of them took %s of %s. If much of that memory goes unused, compare: numacost ab --vary thp=always,madvise -- COMMAND",
		   summary->thp_allocs, text_ns(summary->thp_ns), text_ns(summary->fault_ns));
}

static const char *waits(const struct snapshot *window, const struct summary *summary)
{
	if (summary->waits < 10 || !matters(summary->wait_ns, summary) ||
	    summary->wait_ns < summary->stall_ns / 10)
		return NULL;
	return fmt("Threads waited %s, in %llu faults, for pages that another thread was migrating. See which reason moves the most, and pin or interleave the memory that threads share.",
		   text_ns(summary->wait_ns), summary->waits);
}

static const char *lost(const struct snapshot *window, const struct summary *summary)
{
	u64 count = GET(window, lost, .kind = "fault_no_slot")->count +
		    GET(window, lost, .kind = "migration_no_slot")->count;

	return count ? fmt("%llu events went untimed because the table of %llu threads was too full. Reload the module with a larger max_tasks.",
			   count, GET(window, module)->max_tasks) : NULL;
}

static const struct rule {
	const char *id;
	const char *(*judge)(const struct snapshot *window, const struct summary *summary);
} rules[] = {
	{ "balancing_off", finding_balancing_off },
	{ "balancing_not_built", finding_balancing_not_built },
	{ "cpuset_confined", confined },
	{ "scanner_dominates", scanner },
	{ "pingpong", pingpong },
	{ "node_full", node_full },
	{ "compaction", compaction },
	{ "thp_first_touch", thp_first_touch },
	{ "migration_waits", waits },
	{ "lost_events", lost },
};

/* Does nothing if @text is NULL. */
void findings_add(struct findings *findings, const char *id, const char *text)
{
	if (!text || findings->count == MAX_FINDINGS)
		return;
	findings->items[findings->count].id = id;
	COPY(findings->items[findings->count].text, text);
	findings->count++;
}

void findings_judge(struct findings *findings, const struct snapshot *window,
		    const struct summary *summary)
{
	for (size_t i = 0; i < ARRAY_SIZE(rules); i++)
		findings_add(findings, rules[i].id, rules[i].judge(window, summary));
}
