// SPDX-License-Identifier: GPL-2.0
/* The thresholds, sums and phrases that the rules of several subjects share. */
#include "findings/findings.h"

/* A finding may name a cgroup twice, and must still have room for its remedy. */
#define MAX_PATH_BYTES 200

bool time_matters(const struct facts *facts, u64 ns)
{
	return ns >= MIN_NS && ns >= facts->sum->window_ns / 1000;
}

/* Whether pages that moved @back are a pattern. One huge page that goes back is not. */
bool returns_matter(u64 back, u64 moved_pages, u64 moved_folios)
{
	return back >= MIN_PAGES && back >= moved_pages / 5 && enough(moved_folios);
}

u64 balancing_cost_ns(const struct facts *facts, const struct process_row *row)
{
	return COST_OF(facts->sum, row);
}

/* The pages that could not move to @node because it was full, counted at each attempt. */
u64 pages_turned_away(const struct snapshot *window, s64 node)
{
	return sum_rows(row, window, stayed, pages, row->dst == node &&
			same(row->cause, "node_full") && !is_refused_promotion(window, row));
}

/* The nodes that the balancer can move pages to, as in "0,1": those with CPUs and memory. */
struct phrase balanced_nodes(const struct snapshot *window)
{
	char *list __free = NULL;

	for_each_row(node, window, node)
		if (*node->cpus && node->memory_bytes)
			append(&list, ",", "%lld", node->id);
	return phrase("%s", list ?: "");
}

struct phrase name_process(const struct process_row *row)
{
	return phrase("%s (pid %lld)", row->comm, row->pid);
}

struct phrase name_cgroup(const char *path)
{
	char *safe __free = text_escape(path, TEXT_UNICODE);
	size_t columns = MAX_PATH_BYTES;

	while (strlen(safe) > MAX_PATH_BYTES && columns >= 2)
		text_clip(safe, columns--);
	return phrase("%s", safe);
}

/* A sentence on who moves pages for the kernel's @reason. */
struct phrase name_mover(const char *reason)
{
	if (same(reason, BALANCER))
		return phrase("The balancer made these moves.");
	if (same(reason, DEMOTION))
		return phrase("Demotion made these moves, so it is taking pages that are in use.");
	if (same(reason, "compaction"))
		return phrase("Compaction made these moves; --sort moved shows which processes ran it.");
	if (same(reason, "syscall_or_cpuset") || same(reason, "mempolicy_mbind"))
		return phrase("System calls or cpuset changes made these moves (%s); --sort moved shows by which processes.",
			      reason);
	return phrase("The kernel's reason for these moves is %s; --sort moved shows which processes made them.",
		      reason);
}
