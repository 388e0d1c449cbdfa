// SPDX-License-Identifier: GPL-2.0
/* Sorts nodes into the top tier and the slow ones, and moves by their direction. */
#include "tiers/tiers.h"

/* As Linux did before 6.1: the nodes without CPUs are the slower of two tiers. */
void tiers_by_cpus(struct snapshot *machine)
{
	for (s64 slow = 0; slow < 2; slow++) {
		char *nodes __free = NULL;
		struct tier_row tier = { slow, .inferred = true };

		for_each_row(node, machine, node)
			if (node->memory_bytes && (*node->cpus ? !slow : slow))
				append(&nodes, ",", "%lld", node->id);
		COPY(tier.nodes, nodes ?: "");
		if (nodes)
			snapshot_put(machine, TABLE_tier, &tier);
	}
}

/* A released reader recorded no tiers, but two kinds of event happen only where there are some. */
void tiers_infer(struct snapshot *window)
{
	if (!ROWS(window, tier) &&
	    (pages_moved(window, DEMOTION) ||
	     (GET(window, machine)->balancing == MODE_TIERING && ROWS(window, hint) &&
	      !sum_rows(row, window, hint, count, *GET(window, node, row->memory_node)->cpus))))
		tiers_by_cpus(window);
}

bool route_crosses_tiers(const struct snapshot *window, s64 src, s64 dst)
{
	return tier_of(window, src) != tier_of(window, dst);
}

static bool promotes(const struct snapshot *window, s64 src, s64 dst)
{
	return node_is_slow(window, src) && !node_is_slow(window, dst);
}

static void add_route(struct tier_moves_row *sum, const struct snapshot *window,
		      const struct migration_row *route)
{
	if (same(route->reason, DEMOTION)) {
		sum->demoted_ns += route->total_ns;
	} else if (same(route->reason, BALANCER) && promotes(window, route->src, route->dst)) {
		sum->promoted_pages += route->pages;
		sum->promoted_ns += route->total_ns;
	} else if (route_crosses_tiers(window, route->src, route->dst)) {
		sum->other_pages += route->pages;
		sum->other_ns += route->total_ns;
	} else {
		sum->within_pages += route->pages;
		sum->within_ns += route->total_ns;
	}
}

/*
 * The kernel counts the candidates that it puts to its rate limit, and the module those that
 * come through. So do pages that skip the limit as the top tier is half empty, which makes
 * the difference a lower bound.
 */
struct tier_moves_row sum_tier_moves(const struct snapshot *window)
{
	const struct vmstat_row *candidates = GET(window, vmstat, .name = "pgpromote_candidate");
	struct tier_moves_row sum = {
		.demoted_pages = pages_moved(window, DEMOTION),
		.demoted_ns = GET(window, calls, DEMOTION)->futile_ns,
		.kswapd_pages = GET(window, demotion, "kswapd")->pages,
		.kswapd_ns = GET(window, demotion, "kswapd")->total_ns,
		.candidate_pages = candidates->events,
	};
	u64 tried = 0;

	if (!*slow_nodes(window).s)
		return (struct tier_moves_row) {};
	for_each_row(route, window, migration)
		add_route(&sum, window, route);
	for_each_row(row, window, stayed) {
		if (!promotes(window, row->src, row->dst))
			continue;
		tried += row->pages;
		sum.top_full_pages += same(row->cause, "node_full") ? row->pages : 0;
	}
	for_each_row(pair, window, pair) {
		u64 pages = pair->pingpong_pages + pair->tier_return_pages;

		if (tier_of(window, pair->src) > tier_of(window, pair->dst))
			sum.back_up_pages += pages;
		else if (route_crosses_tiers(window, pair->src, pair->dst))
			sum.back_down_pages += pages;
	}
	sum.rate_limited_pages = minus(candidates->events,
				       sum.promoted_pages + tried + candidates->moving);
	return sum;
}

/* Returns have no reason. Tiering made most if all other moves between tiers are under half. */
bool tiers_bounce_pages(const struct snapshot *window)
{
	struct tier_moves_row moves = sum_tier_moves(window);

	return moves.promoted_pages && moves.demoted_pages &&
	       moves.other_pages < (moves.back_up_pages + moves.back_down_pages) / 2;
}

struct phrase describe_tiers(const struct snapshot *window)
{
	char *list __free = NULL;

	for_each_row(tier, window, tier)
		append(&list, ", then ", "%s", tier->nodes);
	return phrase("nodes %s", list ?: "");
}
