// SPDX-License-Identifier: GPL-2.0
/* The thresholds, sums and phrases that the rules of several subjects share. */
#include "findings/findings.h"
#include "movers/movers.h"

/* A finding may name a cgroup twice, and must still have room for its remedy. */
#define MAX_PATH_BYTES 200

bool time_matters(const struct facts *facts, u64 ns)
{
	return ns >= MIN_NS && ns >= facts->sum->window_ns / 1000;
}

/* For a cause that a healthy machine hardly has, so that a little of it is trouble. */
bool is_notable(const struct facts *facts, const struct process_row *row, u64 ns)
{
	return time_matters(facts, ns) && ns >= minus(row->fault_ns, row->causes[NC_RUNQUEUE]) / 20;
}

bool refusals_matter(const struct facts *facts, u64 pages)
{
	return pages >= MIN_PAGES && pages >= facts->sum->balancer_pages / 10;
}

/* A slow tier is meant to hold remote memory, if the kernel demotes to it or promotes from it. */
bool holds_cold_pages(const struct snapshot *window, s64 node)
{
	return node_is_slow(window, node) &&
	       (mode_has(window, MODE_TIERING) || !demotion_is_off(window));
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

struct nodes nodes_of_mask(u64 mask)
{
	struct nodes nodes = {};

	for (int node = 0; node < 64; node++)
		nodes.has[node] = mask >> node & 1;
	return nodes;
}

/* As in "0-2,5". */
struct phrase list_nodes(struct nodes nodes)
{
	char *list __free = NULL;

	for (int first = 0, end; first < NC_MAX_NODES; first = end + 1) {
		for (end = first; nodes.has[end];)
			end++;
		if (end > first)
			append(&list, ",", end - first > 1 ? "%d-%d" : "%d", first, end - 1);
	}
	return phrase("%s", list ?: "");
}

/* For a sentence, as in "nodes 0-2,5". */
struct phrase describe_nodes(struct nodes nodes)
{
	struct phrase list = list_nodes(nodes);

	return phrase("node%s %.40s", strpbrk(list.s, ",-") ? "s" : "", list.s);
}

/* The one that has the process's present policy, or one of zeroes. */
const struct process_row *latest_row_of(const struct snapshot *window, s64 pid)
{
	return max_row(row, window, process, id, row->pid == pid && *row->policy) ?: GET(window, process);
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

static bool moves_for(const struct mover_row *row, const char *reason)
{
	return !reason || same(same(row->reason, CPUSET) ? "syscall_or_cpuset" : row->reason, reason);
}

/*
 * A sentence on who moves pages for the kernel's @reason, or with NULL for any. A recording of
 * release 1.0.0 has no movers, but the processes that spent their time on it.
 */
struct phrase name_mover(const struct snapshot *window, const char *reason)
{
	const struct mover_row *mover = max_row(row, window, mover, total_ns, moves_for(row, reason));
	const struct process_row *payer = max_row_by(row, window, process,
						     minus(row->migrate_ns, row->stall_ns),
						     row->migrate_ns > row->stall_ns);
	struct phrase why = reason ? phrase("The kernel's reason for these moves is %s.", reason) :
				     phrase("The moves had several reasons.");

	if (reason && same(reason, BALANCER))
		return phrase("The balancer made these moves.");
	if (reason && same(reason, DEMOTION))
		return phrase("Demotion made these moves, so it is taking pages that are in use.");
	if (mover && same(mover->reason, CPUSET))
		return phrase("Most of the moving was for %s (pid %lld), which changed a cpuset.",
			      mover->comm, mover->pid);
	if (mover)
		return phrase("%s %s (pid %lld) spent most time on them.", why.s, mover->comm, mover->pid);
	return payer ? phrase("%s %s spent most time on them.", why.s, name_process(payer).s) : why;
}
