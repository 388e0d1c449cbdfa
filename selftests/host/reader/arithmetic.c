// SPDX-License-Identifier: GPL-2.0
/* Buckets, percentiles and statistics, against exact answers on seeded samples. */
#include "test.h"

#include "cgroups/cgroups.h"
#include "evidence/stats.h"
#include "core/collect/rows.h"
#include "core/model/report.h"
#include "core/model/snapshot.h"
#include "timeline/timeline.h"

TEST(buckets_tile_the_range_in_narrow_steps)
{
	for (unsigned int i = 0; i < NC_BUCKETS; i++) {
		u64 from = nc_bucket_start(i), to = nc_bucket_start(i + 1);

		ASSERT_LT(from, to);
		ASSERT_EQ(i, nc_bucket(from));
		ASSERT_EQ(i, nc_bucket(to - 1));
		if (i && i < NC_BUCKETS - 1)
			ASSERT_LE((to - from) * 8, from);
	}
	EXPECT_EQ(128, nc_bucket_start(1));
	EXPECT_GE(nc_bucket_start(NC_BUCKETS - 1), 60 * NS_PER_S);
	EXPECT_EQ(NC_BUCKETS - 1, nc_bucket(~0ULL));
}

static int ascending(const void *a, const void *b)
{
	return COMPARE(*(const u64 *)a, *(const u64 *)b);
}

TEST(percentiles_are_within_seven_percent)
{
	static const int percents[] = { 1, 50, 90, 99, 100 };
	static u64 samples[3000];
	double worst = 0;

	seed_random();
	for (int round = 0; round < 1000; round++) {
		double centre = 6 + 17 * drand48(), spread = round % 4 * drand48();
		size_t count = 1 + lrand48() % ARRAY_SIZE(samples);
		u64 octaves[OCTAVES] = {}, sum = 0;
		struct hist hist = {};

		for (size_t i = 0; i < count; i++) {
			/* Every third round has a second mode. */
			double ns =
				exp(centre + spread * gaussian() + (round % 3 || i % 20 ? 0 : 5));

			samples[i] = fmin(fmax(ns, 128), 60e9);
			hist.buckets[nc_bucket(samples[i])]++;
		}
		qsort(samples, count, sizeof(*samples), ascending);
		for (size_t i = 0; i < ARRAY_SIZE(percents); i++) {
			double exact = samples[(count * percents[i] + 99) / 100 - 1];

			worst = fmax(worst, fabs(hist_percentile(&hist, percents[i]) / exact - 1));
		}
		hist_add_octaves(&hist, octaves);
		for (int i = 0; i < OCTAVES; sum += octaves[i++])
			ASSERT_TRUE(!octaves[i] ||
				    (samples[sum] >= octave_start(i) &&
				     samples[sum + octaves[i] - 1] < octave_start(i + 1)));
		ASSERT_EQ(count, sum);
	}
	ksft_print_msg("worst percentile error %.2f%%\n", 100 * worst);
	EXPECT_TRUE(worst < 0.07);
	EXPECT_EQ(0, hist_percentile(&(struct hist) {}, 50));
}

TEST(t_matches_the_tables)
{
	static const double table[][2] = { { 1, 12.706 }, { 4, 2.776 }, { 8, 2.306 }, { 1000, 1.962 } };

	for (size_t i = 0; i < ARRAY_SIZE(table); i++)
		EXPECT_TRUE(fabs(student_t(table[i][0], 0.05) - table[i][1]) < 0.002);
	EXPECT_TRUE(fabs(student_t(8, 0.001) - 5.041) < 0.002);
	/* With one degree of freedom it is Cauchy's distribution. */
	EXPECT_TRUE(fabs(student_t(1, 1e-6) * tan(M_PI_2 * 1e-6) - 1) < 0.001);
}

/* The share of five-run experiments that claim a difference. */
static double claims(double factor, double noise_a, double noise_b, int experiments)
{
	int count = 0;

	for (int i = 0; i < experiments; i++) {
		struct stats a = {}, b = {};

		for (int run = 0; run < 5; run++) {
			stats_add(&a, 100 * (1 + noise_a * gaussian()));
			stats_add(&b, 100 * factor * (1 + noise_b * gaussian()));
		}
		count += stats_change(&a, &b, 0.05).conclusive;
	}
	return (double)count / experiments;
}

TEST(false_claims_are_one_in_twenty)
{
	double equal, unequal, found;

	seed_random();
	equal = claims(1, 0.05, 0.05, 4000);
	unequal = claims(1, 0.02, 0.15, 4000);
	found = claims(1.2, 0.05, 0.05, 1000);
	ksft_print_msg("false claims %.1f%% and %.1f%%; a true 20%% found %.1f%%\n", 100 * equal,
		       100 * unequal, 100 * found);
	EXPECT_TRUE(equal > 0.03 && equal < 0.07);
	EXPECT_TRUE(unequal > 0.03 && unequal < 0.07);
	EXPECT_TRUE(found > 0.98);
}

TEST(one_run_claims_nothing)
{
	struct stats a = {}, b = {};

	stats_add(&a, 1);
	stats_add(&b, 100);
	EXPECT_FALSE(stats_change(&a, &b, 0.05).conclusive);
	EXPECT_TRUE(isnan(stats_change(&a, &b, 0.05).low));
}

TEST(timeline_keeps_every_sample_in_bounded_room)
{
	struct report *report = report_new(&(struct selection) {});
	struct point_row sum;

	for (int second = 0; second < 10007; second++) {
		struct snapshot window = {};

		snapshot_put(&window, TABLE_window, &(struct window_row) { NS_PER_S });
		snapshot_put(&window, TABLE_migration,
			     &(struct migration_row) { 0, 1, BALANCER, second < 1024 ? 100 : 1 });
		report_add(report, &window);
		snapshot_free(&window);
	}
	report_finish(report);
	ASSERT_LE(report_timeline(report)->count, MAX_POINTS);
	sum = timeline_merge(report_timeline(report)->points,
			     report_timeline(report)->count);
	EXPECT_EQ(10007 * NS_PER_S, sum.window_ns);
	EXPECT_EQ(1024 * 99 + 10007, sum.pages_migrated);
	EXPECT_EQ(MOVES_SETTLED, report_timeline(report)->trend.moves);
	EXPECT_EQ(1024 * NS_PER_S, report_timeline(report)->trend.until_ns);
	report_free(report);
}

TEST(a_gap_adds_its_margin_once)
{
	struct report *report = report_new(&(struct selection) {});
	struct snapshot idle = {}, gap = {}, last = {};

	snapshot_put(&gap, TABLE_vmstat, &(struct vmstat_row) { "pgmigrate_fail", 50, 0, 7 });
	snapshot_put(&last, TABLE_vmstat, &(struct vmstat_row) { "pgmigrate_fail", 9, 0, 3 });
	report_add(report, &idle);
	report_leave_out(report, &gap);
	report_leave_out(report, &gap);
	report_add(report, &last);
	EXPECT_EQ(9, GET(&report->window, vmstat, .name = "pgmigrate_fail")->events);
	EXPECT_EQ(7 + 7 + 3, GET(&report->window, vmstat, .name = "pgmigrate_fail")->moving);
	snapshot_free(&gap);
	snapshot_free(&last);
	report_free(report);
}

/* An allowance for events in flight must not excuse a difference at rest. */
TEST(audit_is_exact_at_rest)
{
	static const struct {
		u64 kernel, moving;
		enum verdict verdict;
	} cases[] = { { 100, 0, AGREES }, { 101, 0, DIFFERS }, { 101, 3, IN_FLIGHT }, { 150, 3, DIFFERS } };

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct summary summary = { .measured = FIGURE_HINTS, .hints = 100 };
		struct snapshot window = {};
		struct vmstat_checks checks;

		snapshot_put(&window, TABLE_vmstat,
			     &(struct vmstat_row) { "numa_hint_faults", cases[i].kernel, 0,
						    cases[i].moving });
		vmstat_compare_all(&checks, &window, &summary);
		EXPECT_EQ(cases[i].verdict, checks.verdict);
		snapshot_free(&window);
	}
}

static void take_window(struct snapshot *window, const char *before, const char *after)
{
	struct snapshot snapshots[2] = {};

	for (int i = 0; i < 2; i++)
		die_on(read_debugfs_text(phrase("numacost format=1\n%s", i ? after : before).s,
					 &snapshots[i]));
	snapshot_window(window, &snapshots[0], &snapshots[1]);
	snapshot_free(&snapshots[0]);
	snapshot_free(&snapshots[1]);
}

/* The module's count was read before the last three faults, and the machine then fell idle. */
TEST(a_counter_that_moved_only_during_the_first_reading_keeps_its_margin)
{
	struct summary summary = { .measured = FIGURE_HINTS, .hints = 3 };
	struct snapshot window = {};
	struct vmstat_checks checks;

	take_window(&window, "vmstat name=numa_hint_faults events=9 moving=3",
		    "vmstat name=numa_hint_faults events=9");
	vmstat_compare_all(&checks, &window, &summary);
	EXPECT_EQ(IN_FLIGHT, checks.verdict);
	snapshot_free(&window);
}

TEST(a_window_has_what_evicted_processes_cost_in_it_and_no_more)
{
	struct snapshot window = {};

	/* Process 1 cost 5 more, and then went; another came for 7 and went too. */
	take_window(&window,
		    "process id=1 cgroup_id=4 stall_ns=100\nprocess id=2 cgroup_id=4 stall_ns=10\n"
		    "evicted set=1 cgroup_id=4 stall_ns=1000",
		    "process id=2 cgroup_id=4 stall_ns=13\nprocess id=9 cgroup_id=5 stall_ns=1\n"
		    "evicted set=1 cgroup_id=4 stall_ns=1007\nevicted set=2 cgroup_id=4 stall_ns=105");
	EXPECT_EQ(1, ROWS(&window, evicted));
	EXPECT_EQ(5 + 7, GET(&window, evicted, .cgroup_id = 4)->stall_ns);
	EXPECT_EQ(3, GET(&window, process, .id = 2)->stall_ns);
	snapshot_free(&window);
}

/* With several reasons on the first, a middle and the last route. */
static const char routes[] =
	"numacost format=1\n"
	"migration src=2 dst=0 reason=a pages=7\nmigration src=2 dst=0 reason=b pages=13\n"
	"migration src=0 dst=1 reason=a pages=2\nmigration src=0 dst=1 reason=b pages=7\n"
	"migration src=0 dst=3 reason=a pages=5\nmigration src=0 dst=3 reason=c pages=11\n";

TEST(a_route_is_found_and_summed_with_all_its_rows)
{
	struct snapshot window = {}, sums = {};

	EXPECT_EQ(0, pages_between(&window, 0, 1));
	ASSERT_EQ(NULL, read_debugfs_text(routes, &window));
	snapshot_sum(&sums, &window, TABLE_migration, "reason");
	EXPECT_EQ(3, ROWS(&sums, migration));
	for (s64 src = -1; src <= 3; src++) {
		for (s64 dst = -1; dst <= 4; dst++) {
			u64 pages = sum_rows(row, &window, migration, pages, row->src == src && row->dst == dst);

			EXPECT_EQ(pages, pages_between(&window, src, dst));
			EXPECT_EQ(pages, GET(&sums, migration, src, dst)->pages);
		}
	}
	snapshot_free(&window);
	snapshot_free(&sums);
}

TEST(of_equal_rows_the_first_ranks_higher_and_is_kept)
{
	struct migration_row **ranked __free = NULL;
	struct snapshot window = {};

	keep_rows(row, &window, migration, 3, row->pages);
	ASSERT_EQ(NULL, read_debugfs_text(routes, &window));
	ranked = rank_rows(row, &window, migration, row->pages);
	EXPECT_EQ(13, ranked[0]->pages);
	EXPECT_EQ(0, ranked[2]->src);
	EXPECT_EQ(2, ranked[3]->src);
	keep_rows(row, &window, migration, 9, row->pages);
	EXPECT_EQ(6, ROWS(&window, migration));
	keep_rows(row, &window, migration, 3, row->pages);
	EXPECT_EQ(7, pages_between(&window, 0, 1));
	EXPECT_EQ(11, pages_between(&window, 0, 3));
	EXPECT_EQ(13, pages_between(&window, 2, 0));
	snapshot_free(&window);
}

TEST_HARNESS_MAIN
