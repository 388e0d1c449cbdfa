// SPDX-License-Identifier: GPL-2.0
/* diff's verdicts, on seeded runs of which it is known whether their sides differ. */
#include "test.h"

#include "compare/diff.h"
#include "runs/runs.h"

#define COMPARISONS 100
#define RUNS 5
#define SCORES 60

/* The factor by which a run's value is off its figure's mean. */
typedef double noise_t(int score, double common);

static double five_percent(int score, double common)
{
	return 1 + 0.05 * gaussian();
}

/* From a steady figure to one that varies by half, skewed, and with a part that a whole run shares. */
static double mixed(int score, double common)
{
	return exp((score % 10 == 0 ? 0.05 : 0.005 * pow(100, score / 60.0)) *
		   (0.6 * common + 0.8 * gaussian()));
}

/* One run in ten is disturbed. */
static double outliers(int score, double common)
{
	return five_percent(score, common) * (common > 1.28 ? 1 + drand48() : 1);
}

static struct report *make_run(noise_t *noise, double factor)
{
	struct snapshot window __cleanup(snapshot_free) = {};
	double common = gaussian();

	snapshot_put(&window, TABLE_window, &(struct window_row) { NS_PER_S });
	snapshot_put(&window, TABLE_run, &(struct run_row) { "run", true, 0, NS_PER_S });
	for (int i = 0; i < SCORES; i++) {
		struct score_row score = { i };

		COPY(score.test, phrase("%d", i).s);
		COPY(score.value, phrase("%g", 100 * noise(i, common) * (i ? 1 : factor)).s);
		snapshot_put(&window, TABLE_score, &score);
	}
	return report_of(&window, &(struct selection) {});
}

struct tally {
	int any, found, covered, gated;
};

/* The first score of the new side is greater by @factor. */
static void compare(struct tally *tally, noise_t *noise, int runs, double factor)
{
	struct report *reports[2][RUNS];
	struct workload workload = {
		"", { { reports[OLD], runs, FIGURE_RUN }, { reports[NEW], runs, FIGURE_RUN } },
	};
	struct diff diff = { &workload, .nr_workloads = 1 };
	bool any = false;

	for (int i = 0; i < 2 * runs; i++)
		reports[i % 2][i / 2] = make_run(noise, i % 2 ? factor : 1);
	diff_measure(&diff, &workload);
	diff_judge(&diff);
	die_on(gates_judge(&diff, &(struct values) { { "0>0%" }, 1 }));
	for_each(figure, diff.figures, diff.nr_figures) {
		const struct change *change = &figure->total.change;

		any |= figure->evidence == DIFF_BEYOND_NOISE;
		if (!same(figure->name, "0"))
			continue;
		tally->found += figure->evidence == DIFF_BEYOND_NOISE;
		tally->covered += change->low <= 100 * (factor - 1) && 100 * (factor - 1) <= change->high;
	}
	tally->any += any;
	tally->gated += diff.gates->result == GATE_FAILED;
	for (int i = 0; i < 2 * runs; i++)
		report_free(reports[i % 2][i / 2]);
	free(diff.figures);
	free(diff.gates);
}

static struct tally tally_of(noise_t *noise, int runs, double factor)
{
	struct tally tally = {};

	for (int i = 0; i < COMPARISONS; i++)
		compare(&tally, noise, runs, factor);
	ksft_print_msg("%d runs, factor %g: any claim %d, the first figure %d, its gate %d, of %d\n", runs,
		       factor, tally.any, tally.found, tally.gated, COMPARISONS);
	return tally;
}

TEST(equal_sides_seldom_differ_in_anything)
{
	noise_t *noises[] = { five_percent, mixed, outliers };

	seed_random();
	for_each_in(noise, noises) {
		struct tally tally = tally_of(*noise, RUNS, 1);

		EXPECT_LE(tally.any, COMPARISONS / 20);
		EXPECT_LE(tally.gated, COMPARISONS / 10);
	}
}

TEST(so_do_those_of_few_runs)
{
	seed_random();
	for (int runs = 2; runs < RUNS; runs++)
		EXPECT_LE(tally_of(mixed, runs, 1).any, COMPARISONS / 20);
}

TEST(a_fifth_is_found_among_sixty_figures)
{
	static const double factors[] = { 1.2, 0.8 };

	seed_random();
	for_each_in(factor, factors) {
		struct tally tally = tally_of(five_percent, RUNS, *factor);

		EXPECT_GE(tally.found, COMPARISONS * 9 / 10);
		EXPECT_GE(tally.covered, COMPARISONS * 95 / 100);
		EXPECT_EQ(*factor > 1 ? COMPARISONS : 0, tally.gated);
	}
}

TEST(one_run_claims_nothing)
{
	struct tally tally;

	seed_random();
	tally = tally_of(five_percent, 1, 100);
	EXPECT_EQ(0, tally.any + tally.gated);
}

TEST_HARNESS_MAIN
