// SPDX-License-Identifier: GPL-2.0
/* The rules on transparent huge pages. */
#include "findings/findings.h"
#include "thp/thp.h"

/* One huge page is many base pages, so these are far below MIN_PAGES. */
#define MIN_SPLITS 8
#define MIN_FAILED_MOVES 4

static bool copies_often(const struct facts *facts, const struct process_row *row, u64 count)
{
	return count >= MIN_SPLITS;
}

static char *thp_cow(const struct facts *facts, const struct victim *victim)
{
	return aprintf("%s wrote to %llu huge pages that it shared after a fork, as a server does during a snapshot. Each write split the mapping into base pages, which took %s in all. %s, copy-on-write of base pages took another %s."
		       REMEDY(copy_on_write_of_thp, "mark memory that is written after a fork MADV_NOHUGEPAGE, before its first use."),
		       victim->name.s, victim->amount, text_ns(victim->row.cow_thp_ns).s,
		       ROWS(facts->wider, scope) ? "In all that was measured" : "On the whole machine",
		       text_ns(GET(facts->wider, fault_kind, .kind = "cow")->total_ns).s);
}

/* Freeing part of a huge page is everyday work, so it must split a good share of those made. */
static bool splits_matter(const struct facts *facts, const struct thp_split_row *row)
{
	u64 splits = MAX(row->mappings, row->folios);

	if (list_has("mbind,migration", row->trigger))
		return splits >= MIN_SPLITS;
	return !same(row->trigger, "fault") && enough(splits) &&
	       splits >= facts->sum->thp_allocs / 4;
}

static struct phrase why_split(const struct facts *facts, const char *trigger)
{
	if (same(trigger, "migration"))
		return phrase(" Migration splits a huge page if the target node has none free (see /proc/buddyinfo), or if the kernel cannot move it whole.");
	if (same(trigger, "mbind"))
		return phrase(REMEDY(mbind_that_splits_thp, "give mbind() ranges that start and end on %s boundaries."),
			      text_bytes(facts->machine->thp_size).s);
	return (struct phrase) {};
}

static char *thp_splits(const struct facts *facts)
{
	const struct thp_split_row *splits = max_row(row, facts->window, thp_split, mappings,
						     splits_matter(facts, row));
	const struct process_row *worst = max_row(row, facts->window, process, split_count, true);

	if (!splits || !worst || !worst->split_count)
		return NULL;
	return aprintf("Huge pages were split in %s: %llu mappings%s. That memory is now mapped by base pages. %s made %llu of the %llu splits outside page faults.%s",
		       same(splits->trigger, "other") ? "various calls" : splits->trigger,
		       splits->mappings, !splits->folios ? "" :
		       phrase(", and %llu of the huge pages themselves", splits->folios).s,
		       name_process(worst).s, worst->split_count,
		       facts->all_processes.split_count,
		       why_split(facts, splits->trigger).s);
}

static bool has_pinned(const struct facts *facts, const struct process_row *row, u64 count)
{
	return count >= MIN_FAILED_MOVES &&
	       unmoved_pages(facts, row, pinned) >= MAX(MIN_PAGES, row->pages_migrated / 10);
}

static u64 pinned_ns(const struct facts *facts, const struct process_row *row)
{
	return row->pinned_ns;
}

static char *thp_pinned(const struct facts *facts, const struct victim *victim)
{
	return aprintf("%s has pinned huge pages, which the balancer tries to move after each scan: %llu attempts failed, in faults that took %s."
		       REMEDY(pinned_thp, "mbind() such buffers (RDMA, io_uring, VFIO, direct I/O) to the node that uses them, before they are touched and pinned."),
		       victim->name.s, victim->amount, text_ns(victim->row.pinned_ns).s);
}

static bool lacks_huge(const struct facts *facts, const struct process_row *row, u64 count)
{
	return count >= MIN_FAILED_MOVES &&
	       unmoved_pages(facts, row, no_huge) >= MAX(MIN_PAGES, row->pages_migrated / 10);
}

static u64 no_huge_ns(const struct facts *facts, const struct process_row *row)
{
	return row->no_huge_ns;
}

static char *no_huge_page(const struct facts *facts, const struct victim *victim)
{
	const struct stayed_row *route = max_row(row, facts->wider, stayed, no_huge_pages, true);

	if (!route)
		return NULL;
	return aprintf("Node %lld has free memory but no free huge page, and the balancer does not compact memory. So the huge pages of %s stay remote: %llu attempts failed, in faults that took %s."
		       REMEDY(no_free_huge_page, "echo 1 >/sys/devices/system/node/node%lld/compact"),
		       route->dst, victim->name.s, victim->amount,
		       text_ns(victim->row.no_huge_ns).s, route->dst);
}

/* An experiment must vary the setting that made the huge pages. */
static struct phrase suggest_experiment(const struct machine_row *machine)
{
	if (!thp_rules_huge(machine))
		return phrase("This size has its own setting; to compare, write never to transparent_hugepage/hugepages-%llukB/enabled.",
			      machine->thp_size / 1024);
	return phrase("To see whether they are worth that: numacost ab --vary thp=%s -- COMMAND",
		      same(machine->thp, "always") ? "always,madvise" : "madvise,never");
}

/* How much of a huge page gets used is not known, so it must be a loss even if all of it is. */
static char *thp_first_touch(const struct facts *facts)
{
	struct latency huge = sum_faults(facts->window, EVERYONE, "thp_alloc", NULL);
	struct latency minor = sum_faults(facts->window, EVERYONE, "minor", NULL);
	const struct summary *sum = facts->sum;
	double price;	/* in minor faults */

	if (!enough(huge.count) || !enough(minor.count) || !minor.total_ns || !sum->thp_pages ||
	    !time_matters(facts, sum->thp_ns) || !huge_pages_dominate(facts->window, sum))
		return NULL;
	price = (double)huge.total_ns / huge.count / minor.total_ns * minor.count;
	if (price <= sum->thp_pages)
		return NULL;
	return aprintf("Most of the time in page faults went to first touches of huge pages: %llu of them took %s of %s. On average one took as long as %.0f minor faults, and saves at most %llu. %s",
		       sum->thp_allocs, text_ns(sum->thp_ns).s, text_ns(sum->fault_ns).s, price,
		       sum->thp_pages, suggest_experiment(facts->machine).s);
}

static char *thp_fallback(const struct facts *facts)
{
	const struct summary *sum = facts->sum;

	if (!has(sum, FIGURE_THP) || !enough(sum->thp_fallbacks) ||
	    sum->thp_fallbacks < sum->thp_allocs / 4)
		return NULL;
	return aprintf("Huge pages could not be allocated: %llu of %llu first touches that tried for one fell back to base pages, and all the attempts took %s. Either a cgroup is at its memory limit, or free memory is short or fragmented (see /proc/buddyinfo).",
		       sum->thp_fallbacks, MAX(sum->thp_allocs, sum->thp_fallbacks),
		       text_ns(sum->thp_ns).s);
}

const struct rule thp_rules[] = {
	{ 30, "thp_cow", thp_cow, copies_often, FIELD(cow_thp_count) },
	{ 31, "thp_splits", .judge = thp_splits },
	{ 32, "thp_pinned", thp_pinned, has_pinned, FIELD(pinned_count), .explains = pinned_ns },
	{ 33, "no_huge_page", no_huge_page, lacks_huge, FIELD(no_huge_count), .explains = no_huge_ns },
	{ 61, "thp_first_touch", .judge = thp_first_touch },
	{ 62, "thp_fallback", .judge = thp_fallback, .of_machine = true },
	{}
};
