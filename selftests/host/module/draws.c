// SPDX-License-Identifier: GPL-2.0
/* The draws against shares of time that are known. */
#include <math.h>

#include "core/stats/draw.h"
#include "test.h"

#define TRIALS 211

/* A rhythm of two sorts of event, and the time that each has had, or that its draws stand for. */
struct work {
	u64 ns[2];
	int repeats[2];
	u64 spent_ns[2], drawn_ns[2];
	long samples;
};

static void run(struct work *work, struct nc_draw *draw, long samples)
{
	while (work->samples < samples) {
		for (int sort = 0; sort < 2; sort++) {
			for (int i = 0; i < work->repeats[sort]; i++) {
				struct nc_event event = nc_new_event(NC_FAULT, work->ns[sort], 1);
				u64 weight_ns = nc_draw(draw, &event);

				work->spent_ns[sort] += event.ns;
				work->drawn_ns[sort] += weight_ns;
				work->samples += !!weight_ns;
			}
		}
	}
}

static double share(const u64 *ns)
{
	return (double)ns[0] / (ns[0] + ns[1]);
}

/* The first three keep exact step with the period; the others have events that are longer than one. */
static const struct work rhythms[] = {
	{ { MS / 4, MS / 4 }, { 3, 1 } }, { { MS / 2, MS / 50 }, { 1, 25 } }, { { MS, MS / 20 }, { 1, 20 } },
	{ { 3 * MS / 2, 30011 }, { 1, 101 } }, { { 50 * MS, 50021 }, { 1, 307 } },
};

TEST(shares_of_periodic_work_are_within_five_points_and_have_no_bias)
{
	for (const struct work *rhythm = rhythms; rhythm < rhythms + ARRAY_SIZE(rhythms); rhythm++) {
		double bias = 0;
		int beyond = 0;

		for (int trial = 0; trial < TRIALS; trial++) {
			struct nc_draw draw = { .seed = nc_mix(first_seed() + trial) };
			struct work work = *rhythm;
			double error;

			run(&work, &draw, 1000);
			error = share(work.drawn_ns) - share(work.spent_ns);
			beyond += fabs(error) > 0.05;
			bias += error / TRIALS;
			EXPECT_LE(llabs((s64)(work.drawn_ns[0] + work.drawn_ns[1] - work.spent_ns[0] -
					      work.spent_ns[1])), MS);
		}
		/* Five points are over three standard errors, which one trial in 600 exceeds at worst. */
		EXPECT_LE(beyond, 3);
		EXPECT_LE((int)(1000 * fabs(bias)), 4);
	}
}

TEST(a_period_that_changes_keeps_the_sum)
{
	struct work work = { { 7 * MS, 50021 }, { 1, 101 } };
	struct nc_draw draw = {};

	srand48(first_seed());
	for (long samples = 101; samples < 20011; samples += 101) {
		nc_period_ns = MS / 10 + below(9 * MS);
		run(&work, &draw, samples);
	}
	EXPECT_LE((int)(100 * fabs(share(work.drawn_ns) - share(work.spent_ns))), 1);
}

TEST(what_a_fault_includes_is_not_drawn_again)
{
	struct nc_event call = nc_new_event(NC_MIGRATION, 50 * MS, 1);
	struct nc_draw draw = {};

	nc_draw_points(&draw, 1);
	EXPECT_EQ(50 * MS, nc_draw(&draw, &call));
	call.caller = NC_BY_FAULT;
	EXPECT_EQ(0, nc_draw(&draw, &call));
}

TEST_HARNESS_MAIN
