// SPDX-License-Identifier: GPL-2.0
/* Sums moves by their direction between the tiers. */
#include "tiers/tiers.h"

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
