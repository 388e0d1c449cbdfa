// SPDX-License-Identifier: GPL-2.0
/* The balancer moves pages, and the test gives each a fate of its choice. */
#include "fragments.h"
#include "test.h"

#define FIELD(name) #name "_pages"

enum { MOVED, AGAIN, FREED, KEPT, AT_EXIT, LOCAL, REMOTE, VARIANCE, FIELDS };

static const char *const fields[FIELDS] = {
	FIELD(moved), FIELD(moved_again), FIELD(freed), FIELD(kept), FIELD(freed_at_exit),
	FIELD(kept_local), FIELD(kept_remote), "fate_variance",
};

static long long before[FIELDS], variance_before;
static char route[64];

static long long fate(int id)
{
	return total("migrations", route, fields[id]) - before[id];
}

static long long fate_for(pid_t pid, int id)
{
	return total("processes", text("process pid=%d moved_pages=*", pid), fields[id]);
}

/* A route also has other processes' pages, so only this can be held to an exact count. */
static long long own(int id)
{
	return fate_for(getpid(), id);
}

static long long pending(void)
{
	return own(MOVED) - own(AGAIN) - own(FREED) - own(KEPT);
}

static long long on_all_routes(int id)
{
	return total("migrations", "fate", fields[id]);
}

/* Scattered frames can fill one set of the table long before the others. */
static bool is_sampled(void)
{
	return on_all_routes(VARIANCE) != variance_before;
}

/* A switch takes seconds in an emulator, so the tests leave the group on for each other. */
static void switch_to(const char *groups)
{
	if (!poke(PARAM "probes", groups))
		fatal(groups);
}

/* No horizon passes until outlast_horizon(), however slow the machine is. */
static void begin_on(int src, int dst, const char *size)
{
	set_fast_scans();
	set(PARAM "fate_ms", "3600000");
	switch_to("default,fates");
	snprintf(route, sizeof(route), "fate src=%d dst=%d size=%s", src, dst, size);
	for (int id = 0; id < FIELDS; id++)
		before[id] = total("migrations", route, fields[id]);
	variance_before = on_all_routes(VARIANCE);
	set(BALANCING, "1");
}

static void begin(void)
{
	begin_on(nodes[0], nodes[1], "base");
}

static void outlast_horizon(void)
{
	set(PARAM "fate_ms", "100");
	sleep_ms(200);
}

static struct region pulled(struct region region, int node)
{
	opt_out_of_balancing(false);
	pull_to(region, node);
	opt_out_of_balancing(true);
	return region;
}

/* Takes that many pages off the front of @region. */
static struct region cut(struct region *region, long pages)
{
	struct region front = { region->start, pages };

	*region = (struct region) { region->start + pages * page_size, region->pages - pages };
	return front;
}

static void release(struct region region)
{
	unmap(region);
	flush_to_lru();
}

/* The balancer also moves the few pages of the test's own heap and stack. */
#define EXPECT_PAGES(known, seen)					\
	do {								\
		long long __seen = seen, __known = known;		\
									\
		ksft_print_msg("%s %lld/%lld%s\n", #seen, __seen, __known, \
			       is_sampled() ? ", sampled" : "");	\
		EXPECT_GE(__seen, __known - is_sampled() * __known / 10); \
		EXPECT_LE(__seen, __known + __known / 10);		\
	} while (0)

NC_TEST(each_fate)
{
	struct region region;

	NEEDS_BALANCING();
	begin();
	region = pulled(place_pages(nodes[0], 503 + 701 + 1601, false), nodes[1]);
	ASSERT_EQ(503, move_to(cut(&region, 503), nodes[0]));
	release(cut(&region, 701));
	EXPECT_PAGES(1601, pending());
	EXPECT_EQ(0, own(KEPT));

	outlast_horizon();
	/* What is done to a kept page changes nothing. */
	release(region);
	EXPECT_PAGES(503, fate(AGAIN));
	EXPECT_PAGES(701, fate(FREED));
	EXPECT_PAGES(1601, fate(KEPT));
	EXPECT_EQ(0, fate(AT_EXIT));
	EXPECT_EQ(total("processes", text("process pid=%d", getpid()), "pages_migrated") - 503,
		  own(MOVED));
	EXPECT_PAGES(503, own(AGAIN));
	EXPECT_PAGES(701, own(FREED));
	EXPECT_PAGES(1601, own(KEPT));
}

NC_TEST(there_and_back)
{
	struct region region;

	NEEDS_BALANCING();
	begin();
	region = pulled(place_pages(nodes[0], 2003, false), nodes[1]);
	pulled(region, nodes[0]);
	outlast_horizon();
	EXPECT_PAGES(2003, fate(AGAIN));
	EXPECT_PAGES(2003, own(KEPT));
	EXPECT_LT(fate(KEPT), 200);
}

NC_TEST(next_hint_of_kept_pages)
{
	struct region region;

	NEEDS_BALANCING();
	begin();
	region = pulled(place_pages(nodes[0], 1301 + 907, false), nodes[1]);
	outlast_horizon();
	add_idle_thread();
	/* The last few that moved are held by a CPU's batch, and the scanner takes them for shared. */
	flush_to_lru();
	await_marks(region.pages);
	touch(cut(&region, 1301));
	run_on(nodes[0]);
	touch(region);
	EXPECT_PAGES(1301, fate(LOCAL));
	EXPECT_PAGES(907, fate(REMOTE));
}

NC_TEST(a_process_ends)
{
	pid_t pid;

	NEEDS_BALANCING();
	begin();
	pid = fork();
	if (!pid) {
		pulled(place_pages(nodes[0], 2003, false), nodes[1]);
		flush_to_lru();
		_exit(0);
	}
	ASSERT_TRUE(child_succeeded(pid));
	EXPECT_PAGES(2003, fate(AT_EXIT));
	EXPECT_PAGES(2003, fate_for(pid, FREED));
	EXPECT_EQ(0, own(MOVED));
}

NC_TEST(huge_pages_whole_and_split)
{
	struct region region;
	long pages = thp_count() * thp_pages();
	long long splits = vmstat("thp_split_page");
	int src, dst;

	NEEDS_BALANCING();
	NEEDS_THP();
	/* Other tests leave stray pages on the first two, and a THP of 512 MiB then comes from elsewhere. */
	src = nodes[nr_nodes - 1];
	dst = nodes[nr_nodes - 2];
	begin_on(src, dst, "large");
	release(pulled(place_pages(src, pages, true), dst));
	EXPECT_EQ(pages, fate(FREED));
	EXPECT_EQ(0, fate(VARIANCE));

	region = pulled(place_pages(src, pages, true), dst);
	flush_to_lru();
	for (long i = 0; i < thp_count(); i++)
		age_pages(region.start + i * thp_size, page_size);
	NEEDS(vmstat("thp_split_page") > splits, "a madvise() that splits");
	EXPECT_EQ(2 * pages, fate(MOVED));
	EXPECT_EQ(pages, fate(AGAIN) + fate(FREED) + fate(KEPT));
	release(region);
	EXPECT_EQ(2 * pages, fate(FREED));
	/* One piece has stood for all. */
	EXPECT_GT(fate(VARIANCE), 0);
}

static long long again_before_compaction;

/* The balancer may take a page of the stack back and forth with the test. */
static void take_by_balancer(struct region region)
{
	run_on(nodes[0]);
	touch(region);
	pulled(region, nodes[1]);
	again_before_compaction = own(AGAIN);
}

NC_TEST(compaction_decides_nothing)
{
	struct region region;
	long long waiting;

	NEEDS_BALANCING();
	begin();
	region = compacted_fragments(take_by_balancer);
	waiting = pending();
	EXPECT_GE(waiting, COMPACTED_PAGES * 9 / 10);
	EXPECT_EQ(again_before_compaction, own(AGAIN));
	release(region);
	EXPECT_GE(waiting - pending(), COMPACTED_PAGES * 9 / 10);
}

NC_TEST(more_pages_than_fit)
{
	long third = atol(slurp(PARAM "max_fates"));
	struct region region;

	NEEDS_BALANCING();
	begin();
	region = pulled(place_pages(nodes[0], 3 * third, false), nodes[1]);
	release(cut(&region, third));
	ASSERT_EQ(third, move_to(cut(&region, third), nodes[0]));
	outlast_horizon();
	EXPECT_GT(fate(VARIANCE), 0);
	for (int id = AGAIN; id <= KEPT; id++) {
		ksft_print_msg("%s %lld/%ld, variance %lld\n", fields[id], fate(id), third,
			       fate(VARIANCE));
		EXPECT_LE(llabs(fate(id) - third), third / 10);
	}
}

NC_TEST(another_group_decides_nothing)
{
	struct region region;

	NEEDS_BALANCING();
	begin();
	region = pulled(place_pages(nodes[0], 503, false), nodes[1]);
	switch_to("default,fates,phases");
	release(region);
	EXPECT_PAGES(503, own(FREED));
}

NC_TEST(only_the_balancer_and_only_when_on)
{
	NEEDS_BALANCING();
	begin();
	ASSERT_EQ(101, move_to(place_pages(nodes[0], 101, false), nodes[1]));
	EXPECT_EQ(0, own(MOVED));

	/* Their fate goes unseen, so they must not pass for kept. */
	pulled(place_pages(nodes[0], 1009, false), nodes[1]);
	switch_to("migrations");
	pulled(place_pages(nodes[0], 503, false), nodes[1]);
	switch_to("default,fates");
	outlast_horizon();
	EXPECT_PAGES(1009, pending());
	EXPECT_EQ(0, own(KEPT));
}

TEST_HARNESS_MAIN
