// SPDX-License-Identifier: GPL-2.0
/* The rule of evidence, on seeded series of which it is known whether they have a trend. */
#include "test.h"

#include "timeline/timeline.h"

#define SERIES 500

/* What goes on in one second. */
struct second {
	double faults, local_share, pages;
};

/* @memory is the shape's own, and starts at 0. */
typedef struct second (*shape_t)(int at, int length, double *memory);

static struct second sparse(int at, int length, double *memory)
{
	return (struct second) { 2 * drand48(), 0.5, drand48() < 0.1 ? 40 : 0 };
}

static struct second steady(int at, int length, double *memory)
{
	return (struct second) { 100, 0.4, 60 + 8 * gaussian() };
}

/* A huge page now and then, and scans that find a region either all local or all remote. */
static struct second spiky(int at, int length, double *memory)
{
	return (struct second) { 100, drand48() < 0.7, 50 + (drand48() < 0.03 ? 1536 : 0) };
}

static struct second heavy_tailed(int at, int length, double *memory)
{
	return (struct second) { exp(4 + 1.5 * gaussian()), drand48(), exp(3 + 2 * gaussian()) };
}

/* Bursts of three seconds, every 5 to 25. */
static struct second periodic(int at, int length, double *memory)
{
	bool busy;

	if (!at) {
		memory[0] = 5 + lrand48() % 21;
		memory[1] = lrand48() % 25;
	}
	busy = (at + (int)memory[1]) % (int)memory[0] < 3;
	return (struct second) { busy * 300, 0.5 + 0.1 * gaussian(), busy * 150 };
}

/* Each second is much like the one before it. */
static struct second wandering(int at, int length, double *memory)
{
	*memory = at ? 0.7 * *memory + 0.714 * gaussian() : gaussian();
	return (struct second) { 200, 0.5 + 0.15 * *memory, exp(4 + *memory) };
}

static struct second decaying(int at, int length, double *memory)
{
	double remote = exp(-12.0 * at / length);

	return (struct second) { 300, 1 - 0.9 * remote, 1000 * remote * (0.7 + 0.6 * drand48()) };
}

/* One pass moves all, and the later ones find it local. */
static struct second sudden(int at, int length, double *memory)
{
	bool first_pass = at >= 1 && at <= 3;

	return (struct second) { at ? 500 : 0, first_pass ? 0.02 : 0.97, first_pass ? 490 : lrand48() % 3 };
}

static struct trend trend_of(shape_t shape, int length)
{
	static struct timeline timeline;
	double memory[2] = {};
	struct trend trend;

	timeline.count = 0;
	timeline.samples = 0;
	timeline.mergers = 0;
	for (int at = 0; at < length; at++) {
		struct second second = shape(at, length, memory);
		struct point_row point = {
			.start_ns = NS_PER_S * at,
			.window_ns = NS_PER_S,
			.hint_faults = fmin(second.faults, 2000),
			.pages_migrated = fmax(second.pages, 0),
		};

		for (u64 i = 0; i < point.hint_faults; i++)
			point.hint_local += drand48() < second.local_share;
		timeline_add(&timeline, &point);
	}
	trend_find(&trend, &timeline);
	return trend;
}

TEST(at_most_one_series_in_twenty_claims_a_trend)
{
	static const struct {
		const char *name;
		shape_t shape;
	} shapes[] = {
		{ "sparse", sparse }, { "steady", steady }, { "spiky", spiky },
		{ "heavy-tailed", heavy_tailed }, { "periodic", periodic }, { "wandering", wandering },
	};

	seed_random();
	for_each_in(kind, shapes) {
		int claims = 0;

		for (int i = 0; i < SERIES; i++) {
			struct trend trend = trend_of(kind->shape, 10 + lrand48() % 111);

			claims += trend.locality_changed || trend.moves == MOVES_SETTLED;
		}
		ksft_print_msg("%s: %d of %d\n", kind->name, claims, SERIES);
		EXPECT_LE(claims, SERIES / 20);
	}
}

TEST(a_real_convergence_is_found)
{
	seed_random();
	for (int i = 0; i < 100; i++) {
		int length = 30 + lrand48() % 91;
		struct trend slow = trend_of(decaying, length), fast = trend_of(sudden, length);

		EXPECT_TRUE(slow.locality_changed && fast.locality_changed) TH_LOG("%d s", length);
		EXPECT_EQ(MOVES_SETTLED, slow.moves);
		/* It is down to a tenth after 19% of the time. */
		EXPECT_GE(slow.until_ns, length * NS_PER_S * 14 / 100);
		EXPECT_LE(slow.until_ns, length * NS_PER_S * 27 / 100);
		EXPECT_EQ(MOVES_SETTLED, fast.moves);
		EXPECT_EQ(4 * NS_PER_S, fast.until_ns);
	}
}

static struct second one_burst(int at, int length, double *memory)
{
	return (struct second) { 80, 0.3, 55 + lrand48() % 20 + (at == 2 ? 1536 : 0) };
}

static struct second burst_and_end(int at, int length, double *memory)
{
	return (struct second) { 80, 0.3, at < 40 ? one_burst(at, length, memory).pages : 0 };
}

static struct second handful(int at, int length, double *memory)
{
	return (struct second) { 1, at > 9, at <= 9 };
}

TEST(a_burst_hides_neither_moves_that_go_on_nor_their_end)
{
	seed_random();
	EXPECT_EQ(MOVES_GO_ON, trend_of(one_burst, 70).moves);
	EXPECT_EQ(MOVES_SETTLED, trend_of(burst_and_end, 70).moves);
	EXPECT_EQ(40 * NS_PER_S, trend_of(burst_and_end, 70).until_ns);
}

TEST(nineteen_faults_carry_nothing)
{
	struct trend trend = trend_of(handful, 19);

	EXPECT_FALSE(trend.locality_changed);
	EXPECT_EQ(MOVES_UNCLEAR, trend.moves);
	EXPECT_STREQ("-", strdupa(show_share(9, 19).s));
	EXPECT_STREQ("30%", strdupa(show_share(9, 30).s));
}

static struct latency draw(int count)
{
	struct latency latency = { count };

	while (count--) {
		u64 ns = exp(10 + gaussian());

		latency.hist.buckets[nc_bucket(ns)]++;
		latency.total_ns += ns;
	}
	return latency;
}

TEST(a_percentile_needs_events_beyond_it)
{
	static const struct {
		int count;
		bool median, tail;
	} cases[] = { { 0 }, { 29 }, { 30, true }, { 99, true }, { 100, true, true } };

	for_each_in(each, cases) {
		struct latency latency = draw(each->count);

		EXPECT_EQ(each->median, percentile_is_sure(&latency, 50));
		EXPECT_EQ(each->tail, percentile_is_sure(&latency, 99));
	}
}

TEST_HARNESS_MAIN
