// SPDX-License-Identifier: GPL-2.0
/* The fates of followed folios, and how well a table that overflows estimates them. */
#include <math.h>

#include "test.h"

#define SETS 896
#define HORIZON 500

static struct nc_fate_set table[SETS];

static void reset(void)
{
	memset(table, 0, sizeof(table));
	memset(fate_pages, 0, sizeof(fate_pages));
	fate_variance = 0;
}

static struct nc_window at(u32 now)
{
	return (struct nc_window) { now, HORIZON };
}

static struct nc_fate_set *set_of(unsigned long frame)
{
	return &table[(frame * GOLDEN_RATIO_64 >> 32) * SETS >> 32];
}

static struct nc_followed *entry_of(unsigned long pfn, unsigned int order)
{
	unsigned long frame = nc_fate_frame(pfn, order);

	return nc_fate_find(set_of(frame), frame);
}

static void follow(unsigned long pfn, unsigned int order, u32 now)
{
	unsigned long frame = nc_fate_frame(pfn, order);
	struct nc_followed folio = { nc_fate_tag(frame), BIT(order), order, now };

	nc_fate_count(&folio, NC_FOLLOWED, folio.pages, 0);
	nc_fate_enter(set_of(frame), folio, at(now));
}

static void end(unsigned long pfn, unsigned int order, enum nc_fate fate, u32 now)
{
	if (entry_of(pfn, order))
		nc_fate_end(entry_of(pfn, order), fate, order, at(now));
}

static void hint(unsigned long pfn, bool local, u32 now)
{
	if (entry_of(pfn, 0))
		nc_fate_hint(entry_of(pfn, 0), local, at(now));
}

static void sweep(u32 now)
{
	for (int i = 0; i < SETS * NC_FATE_WAYS; i++)
		nc_fate_age(&table[i / NC_FATE_WAYS].ways[i % NC_FATE_WAYS], at(now));
}

TEST(the_horizon_decides)
{
	static const u32 starts[] = { 7, BIT(NC_FATE_TICK_BITS) - 1, U32_MAX };

	for (int i = 0; i < ARRAY_SIZE(starts); i++) {
		reset();
		follow(1, 0, starts[i]);
		follow(2, 0, starts[i]);
		sweep(starts[i] + HORIZON);
		end(1, 0, NC_FREED, starts[i] + HORIZON);
		end(2, 0, NC_FREED, starts[i] + HORIZON + 1);
		sweep(starts[i] + 2 * HORIZON);
		EXPECT_EQ(1, fate_pages[NC_FREED]);
		EXPECT_EQ(1, fate_pages[NC_KEPT]);
		EXPECT_EQ(0, fate_variance);
	}
}

TEST(only_the_first_hint_counts_and_only_of_a_kept_page)
{
	for (int pfn = 0; pfn < 3; pfn++)
		follow(pfn, 0, 0);
	hint(0, true, 1);
	hint(0, false, 2);
	hint(1, true, 1);
	end(1, 0, NC_MOVED_AGAIN, 2);
	hint(2, false, 2 * HORIZON);
	hint(2, true, 3 * HORIZON);
	sweep(4 * HORIZON);
	EXPECT_EQ(2, fate_pages[NC_KEPT]);
	EXPECT_EQ(1, fate_pages[NC_KEPT_LOCAL]);
	EXPECT_EQ(1, fate_pages[NC_KEPT_REMOTE]);
}

TEST(one_piece_of_a_split_folio_stands_for_it)
{
	for (unsigned int order = 0; order <= THP_ORDER; order++) {
		reset();
		follow(37 << THP_ORDER, THP_ORDER, 0);
		for (unsigned long page = 0; page < BIT(THP_ORDER); page += BIT(order))
			end((37 << THP_ORDER) + page, order, NC_FREED, 1);
		EXPECT_EQ(BIT(THP_ORDER), fate_pages[NC_FREED]);
		EXPECT_EQ(order < THP_ORDER, fate_variance > 0);
	}
}

/* Frames come in runs, as from the allocator. Returns how many counts were beyond their error. */
static int run_crowd(struct __test_metadata *_metadata, long seed, long count, long huge_count)
{
	unsigned long first = below(1 << 20) << THP_ORDER;
	unsigned long huge = first + (count << 1 >> THP_ORDER << THP_ORDER);
	u64 known[NC_MAIN_FATES] = {};
	int beyond = 0;

	reset();
	for (long i = 0; i < count; i++) {
		follow(first + i, 0, 0);
		if (i < huge_count)
			follow(huge + (i << THP_ORDER), THP_ORDER, 0);
	}
	for (long i = 0; i < count + huge_count; i++) {
		unsigned int order = i < count ? 0 : THP_ORDER;
		enum nc_fate fate = i < count / 5 ? NC_MOVED_AGAIN : i % 2 ? NC_FREED : NC_KEPT;

		known[fate] += BIT(order);
		if (fate != NC_KEPT)
			end(order ? huge + ((i - count) << order) : first + i, order, fate, 1);
	}
	sweep(HORIZON + 1);
	EXPECT_EQ(fate_pages[NC_FOLLOWED], fate_pages[NC_MOVED_AGAIN] + fate_pages[NC_FREED] + fate_pages[NC_KEPT]);
	for (enum nc_fate fate = NC_MOVED_AGAIN; fate < NC_MAIN_FATES; fate++) {
		long long off = llabs((long long)(fate_pages[fate] - known[fate]));

		EXPECT_LE(off, known[fate] / 10) TH_LOG("SEED=%ld", seed);
		beyond += off > 1.96 * sqrt(fate_variance);
	}
	return beyond;
}

TEST(few_pages_are_counted_exactly)
{
	for (long seed = first_seed(); seed < first_seed() + 31; seed++) {
		srand48(seed);
		run_crowd(_metadata, seed, 4001, 0);
		EXPECT_EQ(0, fate_variance) TH_LOG("SEED=%ld", seed);
	}
}

TEST(many_pages_are_estimated_within_a_tenth_and_within_their_error)
{
	static const long sizes[] = { 10007, 70001, 400009 };
	int beyond = 0;

	for (long seed = first_seed(); seed < first_seed() + 24; seed++) {
		srand48(seed);
		beyond += run_crowd(_metadata, seed, sizes[seed % ARRAY_SIZE(sizes)], seed % 2 * 53);
		EXPECT_GT(fate_variance, 0);
	}
	EXPECT_LE(beyond, 24 * 3 * 5 / 100);
}

TEST(kept_pages_give_way)
{
	for (int pfn = 0; pfn < 70001; pfn++)
		follow(pfn, 0, 0);
	sweep(HORIZON + 1);
	fate_variance = 0;
	for (int pfn = 100000; pfn < 104001; pfn++)
		follow(pfn, 0, HORIZON + 1);
	for (int pfn = 100000; pfn < 104001; pfn++)
		end(pfn, 0, NC_FREED, HORIZON + 2);
	EXPECT_EQ(4001, fate_pages[NC_FREED]);
	EXPECT_EQ(0, fate_variance);
}

TEST_HARNESS_MAIN
