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

const char *name_wider(const struct facts *facts)
{
	return ROWS(facts->wider, scope) ? "In all that was measured" : "On the whole machine";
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
