// SPDX-License-Identifier: GPL-2.0
/* The rule on pages that move back to the node that they have just left. */
#include "findings/findings.h"
#include "tiers/tiers.h"

/* Whether @route is between the nodes of @pair, in either direction, and not the balancer's. */
static bool is_other_mover(const struct migration_row *route, const struct pair_row *pair)
{
	return !same(route->reason, BALANCER) &&
	       ((route->src == pair->src && route->dst == pair->dst) ||
		(route->src == pair->dst && route->dst == pair->src));
}

/*
 * The module does not count returns by reason. They are put down to the balancer, unless moves
 * for other reasons are enough to explain half of them.
 */
static const char *likely_reason(const struct snapshot *window, const struct pair_row *pair)
{
	const struct migration_row *other = max_row(row, window, migration, pages,
						    is_other_mover(row, pair));
	u64 pages = sum_rows(row, window, migration, pages, is_other_mover(row, pair));

	return other && pages >= pair->pingpong_pages / 2 ? other->reason : BALANCER;
}

/* If the tiers @thrash, the moves between them have a finding of their own. */
static bool counts(const struct snapshot *window, bool thrash, s64 src, s64 dst)
{
	return src != dst && !(thrash && route_crosses_tiers(window, src, dst));
}

static char *pingpong(const struct facts *facts)
{
	const struct snapshot *window = facts->window;
	bool thrash = tiers_bounce_pages(window);
	const struct pair_row *worst = max_row(row, window, pair, pingpong_pages,
					       counts(window, thrash, row->src, row->dst));
	u64 back = sum_rows(row, window, pair, pingpong_pages,
			    counts(window, thrash, row->src, row->dst));
	u64 moved = sum_rows(row, window, migration, pages,
			     counts(window, thrash, row->src, row->dst));
	u64 folios = sum_rows(row, window, migration, folios,
			      counts(window, thrash, row->src, row->dst));
	const char *reason;

	if (!worst || !returns_matter(back, moved, folios))
		return NULL;
	reason = likely_reason(window, worst);
	return aprintf("Pages bounce between nodes: %s MiB of the %s MiB that moved went back within %s, most often between nodes %lld and %lld. %s%s",
		       show_mib(facts->sum, back).s, show_mib(facts->sum, moved).s,
		       text_ns(GET(window, module)->pingpong_ms * NS_PER_MS).s, worst->src,
		       worst->dst, name_mover(window, reason).s, !same(reason, BALANCER) ? "" :
		       phrase(REMEDY(pingpong, "start the process under numactl --interleave %s, which spreads its pages and leaves them in place."),
			      balanced_nodes(window).s).s);
}

const struct rule pingpong_rules[] = {
	{ 52, "pingpong", .judge = pingpong },
	{}
};
