// SPDX-License-Identifier: GPL-2.0
/* Sums over a window. */
#include "model/summary.h"

const struct fault_class fault_classes[] = {
	{ "hint_local", "hint local", FIGURE_HINTS },
	{ "hint_remote", "hint remote", FIGURE_HINTS },
	{ "hint_migrated", "hint migrated", FIGURE_HINTS },
	{ "hint_failed", "hint failed", FIGURE_OUTCOMES },
	{ "followup", "follow-up", FIGURE_OUTCOMES },
	{ "migration_wait", "migration wait", FIGURE_WAITS },
	{ "thp_alloc", "THP first touch", FIGURE_THP },
	{ "major", "major", FIGURE_FAULTS },
	{ "minor", "minor", FIGURE_FAULTS },
	{}
};

static const struct {
	struct probe_row probe;
	enum table_id table;
} sources[NR_FIGURES] = {
	[FIGURE_FAULTS] = { { "faults" }, TABLE_fault },
	[FIGURE_THP] = { { "thp" }, TABLE_fault },
	[FIGURE_WAITS] = { { "wait" }, TABLE_fault },
	[FIGURE_HINTS] = { { "hints" }, TABLE_hint },
	[FIGURE_OUTCOMES] = { { "outcomes" }, TABLE_hint },
	[FIGURE_CALLS] = { { "migration_end" }, TABLE_calls },
	[FIGURE_ROUTES] = { { "routes" }, TABLE_migration },
	[FIGURE_SCANS] = { { "scanner" }, TABLE_scanner },
	[FIGURE_PTES] = { { "ptes" }, TABLE_scanner },
	[FIGURE_SKIPS] = { { "skip_vma" }, TABLE_skip },
	[FIGURE_TASKS] = { { "task_move" }, TABLE_task_move },
	[FIGURE_PHASES] = { { "phases" }, TABLE_phase },
};

/* NULL if the figure was measured; else "off", or "unavailable" and why. */
const char *figure_missing(const struct snapshot *window, enum figure figure)
{
	const struct probe_row *probe = snapshot_get(window, TABLE_probe, &sources[figure].probe);

	if (same(probe->state, "attached"))
		return NULL;
	if (same(probe->state, "off"))
		return window->tables[sources[figure].table].count ? NULL : "off";
	return fmt("unavailable: %s", *probe->why ? probe->why : "the module has no such probe");
}

/* Over all nodes, the classes that start with @prefix; of one @size, or all if NULL. */
void sum_faults(struct latency *sum, const struct snapshot *window, const char *prefix,
		const char *size)
{
	memset(sum, 0, sizeof(*sum));
	for_each_row(row, window, fault)
		if (starts(row->class, prefix) && (!size || same(row->size, size)))
			latency_add(sum, &row->hist, row->total_ns);
}

/* NULL and -1 stand for any. */
struct reason_sum sum_moves(const struct snapshot *window, const char *reason, s64 src, s64 dst)
{
	struct reason_sum sum = {};

	for_each_row(row, window, migration) {
		if ((src >= 0 && row->src != src) || (dst >= 0 && row->dst != dst) ||
		    (reason && !same(row->reason, reason)))
			continue;
		sum.pages += row->pages;
		sum.folios += row->folios;
		sum.total_ns += row->total_ns;
	}
	return sum;
}

/* As vmstat counts them: the routes, corrected by the two named differences. */
u64 pages_moved(const struct snapshot *window, const char *reason)
{
	u64 pages = sum_moves(window, reason, -1, -1).pages, uncounted = 0;

	for_each_row(row, window, calls) {
		if (reason && !same(row->reason, reason))
			continue;
		pages += row->unplaced_pages;
		uncounted += row->uncounted_pages;
	}
	return minus(pages, uncounted);
}

u64 sum_stayed(const struct snapshot *window, const char *stage, const char *cause)
{
	u64 pages = 0;

	for_each_row(row, window, stayed)
		if ((!stage || same(row->stage, stage)) && (!cause || same(row->cause, cause)))
			pages += row->pages;
	return pages;
}

bool node_has_memory(const struct snapshot *window, s64 node)
{
	return GET(window, node, .id = node)->memory_bytes;
}

u64 count_memory_nodes(const struct snapshot *window)
{
	u64 count = 0;

	for_each_row(node, window, node)
		count += node->memory_bytes != 0;
	return count;
}

static void summarize_faults(struct summary *summary, const struct snapshot *window)
{
	summary->thp_allocs = GET(window, untimed)->thp_allocs;
	for_each_row(row, window, fault) {
		summary->faults += row->count;
		summary->fault_ns += row->total_ns;
		if (starts(row->class, "hint_")) {
			summary->hint_ns += row->total_ns;
			summary->offcpu_ns += row->offcpu_ns;
		} else if (same(row->class, "followup")) {
			summary->followup_ns += row->total_ns;
			summary->offcpu_ns += row->offcpu_ns;
		} else if (same(row->class, "migration_wait")) {
			summary->waits += row->count;
			summary->wait_ns += row->total_ns;
		} else if (same(row->class, "thp_alloc")) {
			summary->thp_allocs += row->count;
			summary->thp_ns += row->total_ns;
		}
	}
	for_each_row(row, window, hint) {
		summary->hints += row->count;
		if (row->cpu_node == row->memory_node)
			summary->hints_local += row->count;
		else if (!node_has_memory(window, row->cpu_node))
			summary->hints_homeless += row->count;
	}
}

void summarize(struct summary *summary, const struct snapshot *window)
{
	*summary = (struct summary) {
		.window_ns = GET(window, window)->ns,
		.page_size = GET(window, machine)->page_size,
		.memory_nodes = count_memory_nodes(window),
		.scan_ns = GET(window, scanner)->total_ns,
		.in_fault_ns = GET(window, balancer)->in_fault_ns,
		.outside_ns = GET(window, balancer)->outside_ns,
		.pages = pages_moved(window, NULL),
		.balancer_pages = pages_moved(window, BALANCER),
		.compaction_pages = pages_moved(window, "compaction"),
	};
	for (enum figure figure = 0; figure < NR_FIGURES; figure++)
		summary->has[figure] = !figure_missing(window, figure);
	summarize_faults(summary, window);
	summary->stall_ns = summary->hint_ns + summary->followup_ns + summary->scan_ns +
			    summary->outside_ns;
	for_each_row(row, window, migration)
		if (row->src != row->dst)
			summary->crossed_pages += row->pages;
	for_each_row(row, window, pair)
		summary->pingpong_pages += row->pingpong_pages;
	for_each_row(row, window, calls)
		summary->failed_pages += row->failed_pages;
	for_each_row(row, window, lost)
		summary->lost += row->count;
}
