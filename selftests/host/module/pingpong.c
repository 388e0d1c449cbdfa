// SPDX-License-Identifier: GPL-2.0
/* Which moves are returns, and how well a table that overflows estimates their number. */
#include <pthread.h>

#include "pingpong/history.h"
#include "test.h"

#define WINDOW 500

static struct nc_history table[BIT(NC_HISTORY_BITS)];
static long returns, sampled, skipped, firsts;

static void reset(void)
{
	memset(table, 0, sizeof(table));
	returns = 0;
	sampled = 0;
	skipped = 0;
	firsts = 0;
}

static void move(unsigned long mapping, unsigned long index, u32 old_pfn, u32 new_pfn, int src, int dst,
		 u32 now)
{
	struct nc_move move = { 0, old_pfn, new_pfn, src };
	struct nc_history *set = &table[nc_history_place(&move, mapping, index)], before = *set, short_cut = *set;
	bool samples, first = nc_history_add_first(&short_cut, &move, (struct nc_window) { now, WINDOW }, &samples);
	struct nc_returns seen = nc_history_add(set, &move, (struct nc_window) { now, WINDOW });

	/* The short cut must leave the set as the whole method does, and say the same. */
	assert(!first || (!memcmp(set, &short_cut, sizeof(*set)) && !seen.folios && seen.sampled == samples));
	skipped += first && !memcmp(set, &before, sizeof(*set));
	firsts += first;
	returns += seen.from == dst ? seen.folios : 0;
	sampled += seen.sampled;
}

TEST(what_is_a_return)
{
	static const struct {
		const char *what;
		int returns;
		struct {
			int identity, old_pfn, new_pfn, src, dst, now;
		} moves[4];
	} cases[] = {
		{ "there and back", 1, { { 1, 10, 20, 0, 1 }, { 1, 20, 11, 1, 0 } } },
		{ "to and fro", 2,
		  { { 1, 10, 20, 0, 1 }, { 1, 20, 11, 1, 0 }, { 1, 11, 21, 0, 1 } } },
		{ "in a circle", 0,
		  { { 1, 10, 20, 0, 1 }, { 1, 20, 30, 1, 2 }, { 1, 30, 10, 2, 0 } } },
		{ "opposite flows", 0, { { 1, 10, 20, 0, 1 }, { 2, 21, 11, 1, 0 } } },
		{ "a reused frame", 0, { { 1, 10, 20, 0, 1 }, { 2, 20, 11, 1, 0 } } },
		{ "a frame that its neighbour reuses", 0, { { 2, 10, 20, 0, 1 }, { 3, 20, 11, 1, 0 } } },
		{ "a reused address", 0, { { 1, 10, 20, 0, 1 }, { 1, 21, 11, 1, 0 } } },
		{ "just in time", 1, { { 1, 10, 20, 0, 1, 7 }, { 1, 20, 11, 1, 0, 7 + WINDOW } } },
		{ "too late", 0, { { 1, 10, 20, 0, 1, 7 }, { 1, 20, 11, 1, 0, 8 + WINDOW } } },
		{ "across the ticks' wrap", 1,
		  { { 1, 10, 20, 0, 1, BIT(NC_TICK_BITS) - 1 },
		    { 1, 20, 11, 1, 0, BIT(NC_TICK_BITS) + 1 } } },
		{ "from the last node", 1, { { 1, 10, 20, 255, 1 }, { 1, 20, 11, 1, 255 } } },
	};

	for (int i = 0; i < ARRAY_SIZE(cases); i++) {
		reset();
		for (typeof(&cases[0].moves[0]) m = cases[i].moves; m->identity; m++)
			move(0, m->identity, m->old_pfn, m->new_pfn, m->src, m->dst, m->now);
		EXPECT_IN(cases[i].what, cases[i].returns, returns);
		EXPECT_IN(cases[i].what, 0, sampled);
	}
}

/* A mapping of @pages takes @laps steps around @nr_nodes, from frames that the seed picks. */
static void circle(long pages, int laps, int nr_nodes, u32 now)
{
	unsigned long mapping = lrand48(), from = below(1 << 24), to;

	for (int lap = 0; lap < laps; lap++, from = to) {
		to = below(1 << 24);
		for (long i = 0; i < pages; i++)
			move(mapping * 64, i, from + i, to + i, lap % nr_nodes,
			     (lap + 1) % nr_nodes, now);
	}
}

TEST(few_pages_are_counted_exactly)
{
	for (long seed = first_seed(); seed < first_seed() + 31; seed++) {
		srand48(seed);
		reset();
		circle(503, 5, 2, 0);
		EXPECT_EQ(4 * 503, returns) TH_LOG("SEED=%ld", seed);
		EXPECT_EQ(0, sampled) TH_LOG("SEED=%ld", seed);
	}
}

TEST(most_moves_of_a_busy_machine_write_nothing)
{
	srand48(first_seed());
	reset();
	circle(503, 1, 2, 0);
	EXPECT_EQ(503, firsts);
	EXPECT_EQ(0, skipped);
	circle(400009, 1, 2, 0);
	skipped = 0;
	circle(100003, 1, 2, 0);
	EXPECT_GT(skipped, 100003 * 9 / 10);
}

TEST(many_pages_are_estimated_within_a_tenth)
{
	static const long sizes[] = { 20011, 70001, 400009 };

	for (long seed = first_seed(); seed < first_seed() + 12; seed++) {
		long pages = sizes[seed % ARRAY_SIZE(sizes)];

		srand48(seed);
		reset();
		circle(pages, 3, 2, 0);
		EXPECT_GE(returns, 2 * pages * 9 / 10) TH_LOG("SEED=%ld", seed);
		EXPECT_LE(returns, 2 * pages * 11 / 10) TH_LOG("SEED=%ld", seed);
		EXPECT_GT(sampled, 0) TH_LOG("SEED=%ld", seed);

		reset();
		circle(pages, 3, 3, 0);
		EXPECT_EQ(0, returns) TH_LOG("SEED=%ld", seed);
	}
}

TEST(sampling_ends_after_the_crowd)
{
	u32 now = 0;

	srand48(first_seed());
	circle(70001, 1, 2, now);
	/* A set drops a level in each window in which it sees a move. */
	for (int i = 0; i < 200; i++)
		circle(2003, 1, 2, now += WINDOW + 1);
	returns = 0;
	sampled = 0;
	circle(503, 2, 2, now + WINDOW + 1);
	EXPECT_EQ(503, returns);
	EXPECT_EQ(0, sampled);
}

#define RIVALS 2
#define LAPS 100003

/* Each has one page, and all those share a set. */
static void *go_to_and_fro(void *data)
{
	long seen = 0;

	for (u32 lap = 0; lap < LAPS; lap++) {
		struct nc_move move = { (long)data << 20, lap, lap + 1, lap % 2 };

		seen += nc_history_add(table, &move, (struct nc_window) { 0, WINDOW }).folios;
	}
	return (void *)seen;
}

TEST(cpus_that_share_a_set_lose_no_move)
{
	pthread_t threads[RIVALS];
	void *seen;

	reset();
	for (long i = 0; i < RIVALS; i++)
		pthread_create(&threads[i], NULL, go_to_and_fro, (void *)i);
	for (long i = 0; i < RIVALS; i++) {
		pthread_join(threads[i], &seen);
		EXPECT_EQ(LAPS - 1, (long)seen);
	}
}

TEST_HARNESS_MAIN
