// SPDX-License-Identifier: GPL-2.0
/* The rules on migrations of any reason. */
#include "core/base/text.h"
#include "core/model/evidence.h"
#include "findings/rules.h"

static struct phrase who_moved(const char *reason)
{
	if (same(reason, BALANCER))
		return phrase("The balancer made these moves.");
	if (same(reason, "syscall_or_cpuset") || same(reason, "mempolicy_mbind"))
		return phrase("System calls or cpuset changes are behind this (%s): see who makes them with --sort moved.",
			      reason);
	if (same(reason, DEMOTION))
		return phrase("Demotion is behind this, so it takes pages that are in use.");
	if (same(reason, "compaction"))
		return phrase("Compaction is behind this: see who runs it with --sort moved.");
	return phrase("Moves for the reason %s are behind this: see who makes them with --sort moved.",
		      reason);
}

static bool joins(const struct migration_row *route, const struct pair_row *pair)
{
	return (route->src == pair->src && route->dst == pair->dst) ||
	       (route->src == pair->dst && route->dst == pair->src);
}

/* Returns are not counted by reason. They are the balancer's if others moved too few for half. */
static const char *bouncer(const struct snapshot *window, const struct pair_row *pair)
{
	u64 others = sum_rows(row, window, migration, pages,
			      joins(row, pair) && !same(row->reason, BALANCER));
	const struct migration_row *other = max_row(row, window, migration, pages,
						    joins(row, pair) && !same(row->reason, BALANCER));

	return other && others >= pair->pingpong_pages / 2 ? other->reason : BALANCER;
}

/* Promotions and demotions that undo each other have a finding of their own. */
static bool is_judged(const struct facts *facts, s64 src, s64 dst)
{
	return src != dst && !(tiers_bounce_pages(&facts->sum->tiers) &&
			       route_crosses_tiers(facts->window, src, dst));
}

char *rule_pingpong(const struct facts *facts)
{
	const struct snapshot *window = facts->window;
	const struct pair_row *worst = max_row(row, window, pair, pingpong_pages,
					       is_judged(facts, row->src, row->dst));
	u64 back = sum_rows(row, window, pair, pingpong_pages, is_judged(facts, row->src, row->dst));
	u64 moved = sum_rows(row, window, migration, pages, is_judged(facts, row->src, row->dst));
	const char *reason;

	/* One huge page that goes back is no pattern. */
	if (!worst || back < MIN_PAGES || back < moved / 5 ||
	    !enough(sum_rows(row, window, migration, folios, is_judged(facts, row->src, row->dst))))
		return NULL;
	reason = bouncer(window, worst);
	return aprintf("Pages bounce between nodes: %s MiB of the %s MiB moved went back within %s, most often between nodes %lld and %lld. %s%s",
		       text_mib(back * facts->sum->page_size).s,
		       text_mib(moved * facts->sum->page_size).s,
		       text_ns(GET(window, module)->pingpong_ms * NS_PER_MS).s, worst->src,
		       worst->dst, who_moved(reason).s, !same(reason, BALANCER) ? "" :
		       phrase(REMEDY(pingpong, "start the process under numactl --interleave %s, which spreads its pages and leaves them in place."),
			      home_nodes(window).s).s);
}

/* The reason that had four fifths of all migration time, or NULL. */
static const char *main_reason(const struct snapshot *window)
{
	u64 total_ns = sum_rows(row, window, migration, total_ns, true);

	for_each_row(calls, window, calls)
		if (sum_rows(row, window, migration, total_ns, same(row->reason, calls->reason)) >
		    total_ns - total_ns / 5)
			return calls->reason;
	return NULL;
}

char *rule_migration_waits(const struct facts *facts)
{
	const char *reason = main_reason(facts->window);
	const struct summary *sum = facts->sum;

	if (sum->waits < 10 || !matters(sum->stall.wait_ns, sum) ||
	    sum->stall.wait_ns < sum->stall.total_ns / 10)
		return NULL;
	return aprintf("Threads waited %s, in %llu faults, for pages that another thread was migrating. %s",
		       text_ns(sum->stall.wait_ns).s, sum->waits, reason ? who_moved(reason).s :
		       "No one reason has most of the migrations' time; see who makes them with --sort moved.");
}

char *rule_compaction(const struct facts *facts)
{
	const struct summary *sum = facts->sum;
	u64 in_daemon = sum_rows(row, facts->window, process, pages_migrated,
				 starts(row->comm, "kcompactd"));

	if (sum->compaction_pages < MIN_PAGES || sum->compaction_pages <= sum->pages / 2)
		return NULL;
	return aprintf("Compaction, not the balancer, is behind pgmigrate_success: it moved %llu of %llu pages, and the balancer %llu. %s",
		       sum->compaction_pages, sum->pages, sum->balancer_pages,
		       in_daemon > sum->compaction_pages / 2 ?
		       "kcompactd moved most, in the background." :
		       "Processes moved most themselves, as they do to get a large page or by writing to vm.compact_memory: see which with --sort moved.");
}
