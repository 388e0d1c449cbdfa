// SPDX-License-Identifier: GPL-2.0
/* A migration call's time, and how it is shared among routes, phases and nested calls. */
#include "test.h"

static struct nc_thread thread;

static void add_folios(struct nc_tally tally, u64 now_ns)
{
	for (u32 i = 0; i < tally.folios; i++)
		add_folio(&thread, TALLY(1, tally.src, tally.dst, tally.order), now_ns);
}

static void finish(unsigned int reason, u32 moved_pages, u64 now_ns)
{
	nc_call_finish(&thread, reason, (struct nc_outcome) { moved_pages }, now_ns);
}

TEST(time_is_shared_by_size)
{
	const struct {
		const char *what;
		u64 ns;
		struct nc_tally tallies[NC_TALLIES + 1];
		u64 shares[NC_TALLIES];
	} cases[] = {
		{ "one route", 1009, { TALLY(7, 0, 1) }, { 1009 } },
		{ "two routes", 4000, { TALLY(1, 0, 1), TALLY(3, 2, 1) }, { 1000, 3000 } },
		{ "two sizes", 5140, { TALLY(2, 0, 1), TALLY(1, 0, 1, THP_ORDER) }, { 20, 5120 } },
		{ "a remainder", 11, { TALLY(1, 0, 1), TALLY(1, 1, 0), TALLY(1, 2, 2) }, { 3, 4, 4 } },
		{ "less time than pages", 5, { TALLY(9, 0, 1), TALLY(9, 0, 2) }, { 0, 5 } },
	};

	for (int i = 0; i < ARRAY_SIZE(cases); i++) {
		const char *what = cases[i].what;
		int n;

		nr_records = 0;
		nc_call_start(&thread, SYSCALL, 0, 100);
		for (n = 0; cases[i].tallies[n].folios; n++)
			add_folios(cases[i].tallies[n], 100);
		finish(SYSCALL, 0, 100 + cases[i].ns);
		ASSERT_EQ(n, count(NC_ROUTE));
		EXPECT_IN(what, cases[i].ns, find(NC_MIGRATION, 0)->ns);
		while (n--) {
			const struct nc_tally *tally = &cases[i].tallies[n];
			const struct nc_event *route = find(NC_ROUTE, n);

			EXPECT_IN(what, cases[i].shares[n], route->ns);
			EXPECT_IN(what, tally->folios, route->folios);
			EXPECT_IN(what, tally->folios << tally->order, route->pages);
			EXPECT_IN(what, tally->src, route->src);
			EXPECT_IN(what, tally->dst, route->dst);
			EXPECT_IN(what, SYSCALL, route->reason);
		}
	}
}

TEST(more_routes_than_tallies)
{
	nc_call_start(&thread, SYSCALL, 0, 1000);
	for (int src = 0; src <= NC_TALLIES; src++)
		add_folios(TALLY(1, src, 9), 1000 + 100 * src);
	finish(SYSCALL, NC_TALLIES + 1, 2000);
	ASSERT_EQ(NC_TALLIES + 1, count(NC_ROUTE));
	for (int i = 0; i < NC_TALLIES; i++)
		EXPECT_EQ(100, find(NC_ROUTE, i)->ns);
	EXPECT_EQ(1000 - 100 * NC_TALLIES, find(NC_ROUTE, NC_TALLIES)->ns);
	EXPECT_EQ(1000, find(NC_MIGRATION, 0)->ns);
	EXPECT_EQ(0, find(NC_MIGRATION, 0)->migration.unplaced_pages);
}

TEST(nested_time_is_taken_out)
{
	EXPECT_TRUE(nc_call_start(&thread, SYSCALL, 0, 1000));
	EXPECT_TRUE(nc_call_start(&thread, COMPACTION, 0, 1001));
	EXPECT_FALSE(nc_call_start(&thread, COMPACTION, 0, 1021));
	add_folios(TALLY(1, 3, 3), 1100);
	finish(COMPACTION, 1, 1321);
	finish(COMPACTION, 0, 5321);
	finish(SYSCALL, 0, 55321);

	ASSERT_EQ(2, count(NC_MIGRATION));
	EXPECT_EQ(4020, find(NC_MIGRATION, 0)->ns);
	EXPECT_EQ(50001, find(NC_MIGRATION, 1)->ns);
	ASSERT_EQ(1, count(NC_UNTIMED_MIGRATION));
	EXPECT_EQ(1, find(NC_UNTIMED_MIGRATION, 0)->migration.unplaced_pages);
	ASSERT_EQ(1, count(NC_UNTIMED_ROUTE));
	EXPECT_EQ(NC_REASON_UNKNOWN, find(NC_UNTIMED_ROUTE, 0)->reason);
}

TEST(with_no_room_for_it_the_outer_call_is_the_one_timed)
{
	for (int i = 0; i < SLOTS; i++)
		owners[i] = &owners[i];
	EXPECT_TRUE(nc_call_start(&thread, SYSCALL, 0, 1000));
	EXPECT_FALSE(nc_call_start(&thread, COMPACTION, 0, 1001));
	finish(COMPACTION, 0, 5001);
	finish(SYSCALL, 0, 55001);

	ASSERT_EQ(1, count(NC_MIGRATION));
	EXPECT_EQ(50001, find(NC_MIGRATION, 0)->ns);
	EXPECT_EQ(1, count(NC_UNTIMED_MIGRATION));
	EXPECT_EQ(0, thread.depth);
}

TEST(end_without_a_start)
{
	EXPECT_FALSE(nc_call_start(NULL, SYSCALL, 0, 1000));
	nc_call_finish(NULL, SYSCALL, (struct nc_outcome) { 7, 5, 3, 2 }, 2000);
	finish(99, 0, 3000);
	ASSERT_EQ(2, count(NC_UNTIMED_MIGRATION));
	EXPECT_EQ(7, records[0].event.migration.unplaced_pages);
	EXPECT_EQ(5, records[0].event.migration.failed_pages);
	EXPECT_EQ(3, records[0].event.migration.thp_failed);
	EXPECT_EQ(2, records[0].event.migration.thp_split);
	EXPECT_EQ(NC_REASON_UNKNOWN, records[1].event.reason);
	/* The next call is timed as usual. */
	EXPECT_TRUE(nc_call_start(&thread, SYSCALL, 0, 4000));
}

TEST(pages_on_no_route)
{
	nc_call_start(&thread, SYSCALL, 0, 1000);
	add_folios(TALLY(5, 0, 1), 1000);
	finish(SYSCALL, 7, 2000);
	EXPECT_EQ(2, find(NC_MIGRATION, 0)->migration.unplaced_pages);
}

TEST(huge_pages_that_the_kernel_counts_as_one_or_whole)
{
	const u32 pages = 2 * BIT(THP_ORDER) + 5, counts[] = { 2 + 5, pages };

	for (int i = 0; i < ARRAY_SIZE(counts); i++) {
		nr_records = 0;
		nc_call_start(&thread, SYSCALL, 0, 1000);
		add_folios(TALLY(2, 0, 1, THP_ORDER), 1000);
		add_folios(TALLY(5, 0, 1), 1000);
		EXPECT_EQ(pages - counts[i], nc_call_reconcile(nc_open_call(&thread), counts[i]));
		finish(SYSCALL, counts[i], 2000);
		EXPECT_EQ(pages, find(NC_ROUTE, 0)->pages + find(NC_ROUTE, 1)->pages);
		EXPECT_EQ(0, find(NC_MIGRATION, 0)->migration.unplaced_pages);
	}
}

TEST(undone_copy_has_no_route)
{
	nc_call_start(&thread, BALANCER, NC_CALL_UNTRACED, 1000);
	add_folios(TALLY(1, 0, 1, THP_ORDER), 1000);
	nc_call_undo(nc_open_call(&thread));
	finish(BALANCER, 0, 2000);
	ASSERT_EQ(1, nr_records);
	EXPECT_EQ(NUMA_NO_NODE, records[0].event.src);
	EXPECT_EQ(1000, records[0].event.ns);
}

TEST(phases)
{
	/* The first flush is reclaim's, inside the allocation. */
	static const enum nc_phase signs[] = {
		NC_FLUSH, NC_UNMAP, NC_ALLOCATE, NC_UNMAP, NC_FLUSH, NC_COPY, NC_REMAP,
	};
	static const u64 expected[NC_PHASES] = { 1 + 2 + 8, 4 + 16, 32, 64, 128 };

	for (unsigned int flags = 0; flags <= NC_CALL_PHASED; flags += NC_CALL_PHASED) {
		nc_call_start(&thread, SYSCALL, flags, 1);
		for (int i = 0; i < ARRAY_SIZE(signs); i++)
			pass_border(&thread, signs[i], 2 << i);
		finish(SYSCALL, 0, 256);
	}
	EXPECT_EQ(NULL, records[0].event.migration.phase_ns);
	EXPECT_EQ(255, records[0].event.ns);
	EXPECT_EQ(255, records[1].event.ns);
	for (int phase = 0; phase < NC_PHASES; phase++)
		EXPECT_EQ(expected[phase], records[1].phase_ns[phase]);
}

TEST_HARNESS_MAIN
