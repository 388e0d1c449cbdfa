// SPDX-License-Identifier: GPL-2.0
/* The rules on transparent huge pages. */
#include "core/base/text.h"
#include "core/model/evidence.h"
#include "findings/rules.h"
#include "thp/thp.h"

/* Each stands for many pages, so these are far below MIN_PAGES. */
#define MIN_SPLITS 8
#define MIN_FAILED_MOVES 4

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
	return aprintf("Huge pages were not to be had: %llu of %llu first touches that tried for one fell back to base pages, and all the tries took %s. Either a cgroup is at its memory limit, or free memory is short or fragmented (see /proc/buddyinfo).",
		       sum->thp_fallbacks, MAX(sum->thp_allocs, sum->thp_fallbacks),
		       text_ns(sum->thp_ns).s);
}

char *rule_thp_cow(const struct facts *facts)
{
	const struct process_row *worst = max_row(row, facts->window, process, cow_thp_count, true);
	const struct fault_kind_row *cow = GET(facts->window, fault_kind, .kind = "cow");

	if (!worst || worst->cow_thp_count < MIN_SPLITS)
		return NULL;
	return aprintf("%s wrote to %llu huge pages that it shared after a fork, as a server does during a snapshot. Each write split the mapping into base pages, which took %s; copying base pages took %s more, on the whole machine."
		       REMEDY(copy_on_write_of_thp, "give memory that is written after a fork MADV_NOHUGEPAGE, before its first use."),
		       name_process(worst).s, worst->cow_thp_count, text_ns(worst->cow_thp_ns).s,
		       text_ns(cow->total_ns).s);
}

/* Freeing part of a huge page is everyday work, so it must undo a good share of those made. */
static bool splits_matter(const struct thp_split_row *row, const struct summary *sum)
{
	u64 splits = MAX(row->mappings, row->folios);

	if (list_has("mbind,migration", row->trigger))
		return splits >= MIN_SPLITS;
	return !same(row->trigger, "fault") && enough(splits) && splits >= sum->thp_allocs / 4;
}

static struct phrase why_split(const char *trigger, u64 thp_size)
{
	if (same(trigger, "migration"))
		return phrase(" A move splits a huge page if the target node has none free (see /proc/buddyinfo), or if the kernel cannot move it whole.");
	if (same(trigger, "mbind"))
		return phrase(REMEDY(mbind_that_splits_thp, "give mbind() ranges that start and end on %s borders."),
			      text_bytes(thp_size).s);
	return (struct phrase) {};
}

char *rule_thp_splits(const struct facts *facts)
{
	const struct snapshot *window = facts->window;
	const struct thp_split_row *splits = max_row(row, window, thp_split, mappings,
						     splits_matter(row, facts->sum));
	const struct process_row *worst = max_row(row, window, process, split_count, true);

	if (!splits || !worst || !worst->split_count)
		return NULL;
	return aprintf("Huge pages were split in %s: %llu mappings%s, so that memory now runs on base pages. %s made %llu of the %llu splits outside faults.%s",
		       same(splits->trigger, "other") ? "various calls" : splits->trigger,
		       splits->mappings,
		       splits->folios ? phrase(" and %llu of the pages themselves", splits->folios).s : "",
		       name_process(worst).s, worst->split_count,
		       sum_rows(row, window, process, split_count, true),
		       why_split(splits->trigger, GET(window, machine)->thp_size).s);
}

/* A process's row counts folios, of any size. They are taken to have the machine's mean size. */
#define pages_of(facts, payer, trouble) ({							\
	u64 folios_ = sum_rows(each, (facts)->window, process, trouble##_count, true);		\
	u64 pages_ = sum_rows(each, (facts)->window, stayed, trouble##_pages, true);		\
												\
	(payer)->trouble##_count * MIN(pages_ / MAX(folios_, 1), (facts)->sum->thp_pages);	\
})

u64 pinned_pages_of(const struct facts *facts, const struct process_row *row)
{
	return row->pinned_count ? pages_of(facts, row, pinned) : 0;
}

#define fails_often(facts, row, trouble)		\
	((row)->trouble##_count >= MIN_FAILED_MOVES &&	\
	 pages_of(facts, row, trouble) >= MAX(MIN_PAGES, (row)->pages_migrated / 10))

char *rule_thp_pinned(const struct facts *facts)
{
	const struct process_row *worst = max_row(row, facts->window, process, pinned_count,
						  fails_often(facts, row, pinned));

	if (!worst)
		return NULL;
	return aprintf("%s has pinned huge pages, which the balancer tries to move at each scan: %llu tries failed, in faults that cost %s."
		       REMEDY(pinned_thp, "mbind() such buffers (RDMA, io_uring, VFIO, direct I/O) to the node that uses them, before they are touched and pinned."),
		       name_process(worst).s, worst->pinned_count, text_ns(worst->pinned_ns).s);
}

char *rule_no_huge_page(const struct facts *facts)
{
	const struct process_row *worst = max_row(row, facts->window, process, no_huge_count,
						  fails_often(facts, row, no_huge));
	const struct stayed_row *route = max_row(row, facts->window, stayed, no_huge_pages, true);

	if (!worst || !route)
		return NULL;
	return aprintf("Node %lld has free memory but no free huge page, and the balancer does not compact. So the huge pages of %s stay remote: %llu tries failed, in faults that cost %s."
		       REMEDY(no_free_huge_page, "echo 1 >/sys/devices/system/node/node%lld/compact"),
		       route->dst, name_process(worst).s, worst->no_huge_count,
		       text_ns(worst->no_huge_ns).s, route->dst);
}
