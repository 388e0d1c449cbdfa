// SPDX-License-Identifier: GPL-2.0
/* The rules on migrations of any reason, and on huge pages. */
#include "base/text.h"
#include "model/evidence.h"
#include "model/rules.h"
#include "model/thp.h"

static bool matters(u64 ns, const struct summary *sum)
{
	return ns >= MIN_NS && ns >= sum->window_ns / 1000;
}

/* What to do about moves depends on who made them. */
static struct phrase advice_on(const char *reason)
{
	if (same(reason, BALANCER))
		return phrase("The balancer made these moves: run the threads that share the pages on one node, or interleave that memory (numactl --interleave).");
	if (same(reason, "syscall_or_cpuset") || same(reason, "mempolicy_mbind"))
		return phrase("System calls or cpuset changes are behind this (%s): find who makes them with --sort moved, and have it leave the pages in place.",
			      reason);
	if (same(reason, "demotion"))
		return phrase("Demotion is behind this, so a faster tier is short of room: free memory there.");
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

char *rule_pingpong(const struct facts *facts)
{
	const struct pair_row *worst = max_row(row, facts->window, pair, pingpong_pages, true);
	const struct summary *sum = facts->sum;

	/* One huge page that goes back is no pattern. */
	if (!worst || sum->pingpong_pages < MIN_PAGES || sum->pingpong_pages < sum->crossed_pages / 5 ||
	    !enough(sum_rows(row, facts->window, migration, folios, row->src != row->dst)))
		return NULL;
	return aprintf("Pages bounce between nodes: %s MiB of the %s MiB moved went back within %s, most often between nodes %lld and %lld. %s",
		       text_mib(sum->pingpong_pages * sum->page_size).s,
		       text_mib(sum->crossed_pages * sum->page_size).s,
		       text_ns(GET(facts->window, module)->pingpong_ms * NS_PER_MS).s, worst->src,
		       worst->dst, advice_on(bouncer(facts->window, worst)).s);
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
		       text_ns(sum->stall.wait_ns).s, sum->waits, reason ? advice_on(reason).s :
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
		       "kcompactd moved most, in the background: look at vm.compaction_proactiveness and vm.watermark_boost_factor." :
		       "Processes moved most themselves, as they do to get a large page or by writing to vm.compact_memory: see which with --sort moved.");
}

/* How many minor faults take as long as a huge first touch, on average; 0 if that is not known. */
static double thp_price(const struct snapshot *window, const struct summary *sum)
{
	struct latency huge = sum_faults(window, "thp_alloc", NULL);
	struct latency minor = sum_faults(window, "minor", NULL);

	if (!enough(huge.count) || !enough(minor.count) || !minor.total_ns || !sum->thp_pages)
		return 0;
	return (double)huge.total_ns / huge.count / minor.total_ns * minor.count;
}

/* An experiment must vary what made the huge pages. */
static struct phrase thp_experiment(const struct machine_row *machine)
{
	if (!thp_rules_huge(machine))
		return phrase("Their size has its own setting; compare with never in transparent_hugepage/hugepages-%llukB/enabled.",
			      machine->thp_size / 1024);
	return phrase("Compare: numacost ab --vary thp=%s -- COMMAND",
		      same(machine->thp, "always") ? "always,madvise" : "madvise,never");
}

/* Whether a huge page gets used is not known, so it must lose even if all of it is. */
char *rule_thp_first_touch(const struct facts *facts)
{
	double minors = thp_price(facts->window, facts->sum);
	const struct summary *sum = facts->sum;

	if (!matters(sum->thp_ns, sum) || !huge_pages_dominate(facts->window, sum) ||
	    minors <= sum->thp_pages)
		return NULL;
	return aprintf("First touches of huge pages dominate fault time: %llu of them took %s of %s. On average one took as long as %.0f minor faults, and saves at most %llu. %s",
		       sum->thp_allocs, text_ns(sum->thp_ns).s, text_ns(sum->fault_ns).s, minors,
		       sum->thp_pages, thp_experiment(GET(facts->window, machine)).s);
}

char *rule_thp_fallback(const struct facts *facts)
{
	const struct summary *sum = facts->sum;

	if (!has(sum, FIGURE_THP) || !enough(sum->thp_fallbacks) ||
	    sum->thp_fallbacks < sum->thp_allocs / 4)
		return NULL;
	return aprintf("Huge pages were not to be had: %llu of %llu first touches that tried for one fell back to base pages, and all the tries took %s. If thp_fault_fallback_charge in /proc/vmstat grows too, a cgroup is at its memory limit; otherwise free memory is short or fragmented (see /proc/buddyinfo).",
		       sum->thp_fallbacks, MAX(sum->thp_allocs, sum->thp_fallbacks),
		       text_ns(sum->thp_ns).s);
}
