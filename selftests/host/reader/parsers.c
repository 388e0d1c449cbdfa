// SPDX-License-Identifier: GPL-2.0
/* The reader's parsers, on real output, on seeded rows and on damage. */
#include "test.h"

#include "core/collect/debugfs.h"
#include "check/check.h"
#include "knobs/knobs.h"
#include "record/record.h"
#include "compare/ab.h"

#define HEADER "numacost format=1\n"

static bool parse(const char *text, struct snapshot *snapshot, char *error)
{
	struct error *problem __free = read_debugfs_text(text, snapshot);

	copy_text(error, 512, problem ? problem->text : "");
	return !problem;
}

TEST(any_row_survives_writing_and_parsing)
{
	seed_random();
	for (int round = 0; round < 3000; round++) {
		enum table_id table = round % nr_tables;
		struct snapshot snapshot = {};
		char *text, error[512];
		union any_row row;
		size_t size;
		FILE *file = open_memstream(&text, &size);

		randomize(table, &row);
		fputs(HEADER, file);
		rows_write(file, table, &row);
		fclose(file);
		ASSERT_TRUE(parse(text, &snapshot, error)) TH_LOG("%s", error);
		ASSERT_EQ(0, memcmp(&row, snapshot_get(&snapshot, table, &row),
				    schema_of(table)->row_size));
		snapshot_free(&snapshot);
		free(text);
	}
}

TEST(damage_is_named)
{
	static const char *const cases[][2] = {
		{ "numacost format=2\n", "writes format 2" },
		{ "", "does not start" },
		{ HEADER "hint cpu_node=0 count=1\n", "input:2: the field memory_node is missing" },
		{ HEADER "lost kind=a count=-1\n", "bad value '-1'" },
		{ HEADER "lost kind=a count=18446744073709551616\n", "bad value" },
		{ HEADER "lost kind=a count=1x\n", "bad value '1x'" },
		{ HEADER "lost kind=a count=\n", "bad value ''" },
		{ HEADER "lost kind=a count\n", "'count' is not of the form" },
		{ HEADER "process id=1 pid=2147483648\n", "bad value" },
		{ HEADER "scanner hist=1\n", "bad value" },
		{ HEADER "lost kind=a\\x22 count=1\n", "bad value" },
		{ HEADER "lost kind=a count=1 count=2\n", "given twice" },
		{ HEADER "lost kind=a count=1\nlost kind=a count=1\n", "given twice" },
		{ HEADER "process id=1 comm=\\x4\n", "bad value" },
		{ HEADER "bucket from_ns=128 to_ns=144 count=1\n", "no histogram" },
		{ HEADER "scanner count=1\nbucket from_ns=128 to_ns=256 count=1\n", "no bucket runs" },
		{ HEADER "scanner count=2\nbucket from_ns=128 to_ns=144 count=1\n", "hold 1 events, not 2" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct snapshot snapshot = {};
		char error[512];

		EXPECT_FALSE(parse(cases[i][0], &snapshot, error));
		EXPECT_NE(NULL, strstr(error, cases[i][1])) TH_LOG("%s", error);
		snapshot_free(&snapshot);
	}
}

TEST(a_later_release_may_add_lines_and_fields)
{
	struct snapshot snapshot = {};
	char error[512];

	ASSERT_TRUE(parse(HEADER "novel a=1\n  bucket x=1\nscanner new=x ptes=7\n", &snapshot,
			  error));
	EXPECT_EQ(7, GET(&snapshot, scanner)->ptes);
	snapshot_free(&snapshot);
}

TEST(a_line_may_end_anywhere_in_a_chunk)
{
	static const char *const ends[] = { "\n", "\r\n", "\r" };
	static char text[2 * MAX_LINE];

	for (size_t len = 4090; len <= MAX_LINE + 1; len += len == 4100 ? MAX_LINE - 4100 : 1) {
		for (int i = 0; i < ARRAY_SIZE(ends); i++) {
			struct lines *lines;

			memset(text, 'x', len);
			snprintf(text + len, 16, "%sy%s", ends[i], ends[i]);
			lines = lines_of_text(text);
			if (len <= MAX_LINE) {
				EXPECT_EQ(len, strlen(lines_next(lines)));
				EXPECT_STREQ("y", lines_next(lines));
			}
			EXPECT_EQ(NULL, lines_next(lines));
			EXPECT_EQ(len <= MAX_LINE ? LINES_EOF : LINES_TOO_LONG, lines->end);
			lines_close(lines);
		}
	}
}

TEST(a_recording_cut_anywhere_gives_its_whole_samples)
{
	static char text[1 << 20];
	FILE *file = fopen("data/version-1.rec", "r");
	size_t size = fread(text, 1, sizeof(text), file);

	fclose(file);
	seed_random();
	for (int round = 0; round < 200; round++) {
		size_t cut = lrand48() % (size - 1), whole = 0;
		struct report *report = report_new(&(struct selection) {});
		struct recording recording __cleanup(recording_free) = {};
		struct lines *lines = lines_of(text, cut);

		for (const char *at = text; (at = strstr(at + 1, "\nend lines="));)
			whole += strchr(at + 1, '\n') <= text + cut;
		ASSERT_EQ(whole > 0, recording_open(&recording, lines) &&
				     recording_read(&recording, &(struct range) {}, report));
		ASSERT_EQ(whole, report->samples);
		ASSERT_EQ(whole > 0, report->cut_short);
		lines_close(lines);
		report_free(report);
	}
}

/* Each line of data/scores holds a file, then a score that it gives. All must be listed. */
TEST(real_benchmark_output)
{
	FILE *list = fopen("data/scores", "r");
	char line[256], file[64] = "";
	struct scores scores = {};
	size_t next = 0;

	ASSERT_NE(NULL, list);
	while (fgets(line, sizeof(line), list)) {
		char *rest = line, *name = strsep(&rest, "\t");
		const struct score *score;
		struct phrase seen;

		if (!same(name, file)) {
			struct phrase path = phrase("data/%s", name);
			struct lines *lines;

			ASSERT_EQ(NULL, lines_open(path.s, &lines));
			ASSERT_EQ(scores.count, next) TH_LOG("%s", file);
			COPY(file, name);
			scores.count = 0;
			next = 0;
			ASSERT_TRUE(scores_read(lines, &(struct metrics) {}, &scores));
			lines_close(lines);
		}
		ASSERT_LT(next, scores.count) TH_LOG("%s", file);
		score = &scores.items[next++];
		seen = phrase("%s\t%s\t%s\n", score->test, score->unit,
			      score->outcome == SCORED ? phrase("%.10g", score->value).s :
							 outcome_names[score->outcome].label);
		EXPECT_STREQ(rest, seen.s);
	}
	EXPECT_EQ(scores.count, next);
	EXPECT_GT(next, 0);
	free(scores.items);
	fclose(list);
}

TEST(a_score_is_found_after_output_that_is_not_text)
{
	static const char result[] = "\nrate: 42\n";
	static char text[3 * MAX_LINE + sizeof(result)];
	static const int sizes[] = { 1, 4096, MAX_LINE, MAX_LINE + 1, 3 * MAX_LINE };
	struct metrics metric = {};

	ASSERT_EQ(NULL, metrics_add(&metric, "rate: ([0-9]+)"));
	for (size_t i = 0; i < 2 * ARRAY_SIZE(sizes); i++) {
		int size = sizes[i / 2];
		struct scores scores = {};
		struct lines *lines;

		memset(text, i % 2 ? 'x' : '\0', size);
		memcpy(text + size, result, sizeof(result));
		lines = lines_of(text, size + strlen(result));
		ASSERT_TRUE(scores_read(lines, &metric, &scores));
		EXPECT_EQ(SCORED, scores.items->outcome);
		EXPECT_EQ(42, (int)scores.items->value);
		free(scores.items);
		lines_close(lines);
	}
	metrics_free(&metric);
}

/* The scores in @text, as "TEST=VALUE;", or else the error. */
static struct phrase scores_in(const char *text, const char *expression)
{
	struct lines *lines = lines_of_text(text);
	struct scores scores = {};
	struct phrase all = {};
	struct metrics metric = {};

	if (expression && metrics_add(&metric, expression))
		abort();
	scores_read(lines, &metric, &scores);
	for_each(score, scores.items, scores.count)
		all = phrase("%s%s=%g;", all.s, score->test, score->value);
	if (*lines->error)
		all = phrase("%s", lines->error);
	metrics_free(&metric);
	free(scores.items);
	lines_close(lines);
	return all;
}

#define PERF "# Running main, \"perf bench numa mem -s 9"
#define STRESS "stress-ng: info:  [7] "

TEST(a_number_is_read_whole_or_refused)
{
	static const char *const cases[][3] = {
		{ PERF "q\"\n 23,456 GB/sec total speed\n", NULL, "main=23.456;" },
		{ PERF "\"\n main,  1,250, GB/sec,  total-speed\n", NULL, "main=1.25;" },
		{ PERF "m\"\n 1x3,  2,500, secs,  NUMA-convergence-latency\n", NULL, "main=2.5;" },
		{ PERF "qm\"\n 9,100 secs latency to NUMA-converge\n", NULL, "main=nan;" },
		{ PERF "q\"\n 1.023,456 GB/sec total speed\n", NULL, "'1.023,456' is ambiguous" },
		{ "\033[1m" PERF "q\"\033[0m\n 2.500\xc2\xa0GB/sec total speed\n", NULL, "main=2.5;" },
		{ STRESS "malloc 90 2,00 1,00 0,50 45,25 60,00\n", NULL, "malloc=45.25;" },
		{ STRESS "kernel 6.12.3\n", NULL, "" },
		{ STRESS "stress-ng-stream: memory rate: 700.00 MB/sec, 280.00 Mflop/sec (instance 0)\n"
		  STRESS "stress-ng-stream: memory rate: 500.00 MB/sec, 200.00 Mflop/sec (instance 1)\n"
		  STRESS "stream 80 8.00 15.00 0.10 10.00 5.30\n", NULL, "stream=10;stream memory=600;" },
		{ STRESS "stream: memory rate: 30.50 MB read/sec, 20.50 MB write/sec, 2.00 Mflop/sec\n",
		  NULL, "stream read=30.5;stream write=20.5;" },
		{ "rate 1.234", "rate ([0-9.,]+)", "metric=1.234;" },
		{ "rate 12,5", "rate ([0-9.,]+)", "metric=12.5;" },
		{ "rate 0,125", "rate ([0-9.,]+)", "metric=0.125;" },
		{ "rate 12,345", "rate ([0-9.,]+)", "'12,345' is ambiguous" },
		{ "rate 1.234.567", "rate ([0-9.,]+)", "is ambiguous" },
		{ "rate 12,345", "rate ([0-9.]+)", "only the '12' of a longer number" },
		{ "12,345 GB", "([0-9.]+) GB", "only the '345'" },
		{ "12.5 ms", "([0-9]+) ms", "only the '5'" },
		{ "get,12,345,6", "get,[0-9]+,([0-9]+),", "metric=345;" },
		{ "rate 12, or so", "rate ([0-9]+)", "metric=12;" },
	};

	for_each_in(each, cases) {
		struct phrase seen = scores_in((*each)[0], (*each)[1]);
		const char *expected = (*each)[2];

		EXPECT_TRUE(starts(seen.s, "input:") && *expected && !strchr(expected, ';') ?
			    !!strstr(seen.s, expected) : same(seen.s, expected))
			TH_LOG("%s gave %s", (*each)[0], seen.s);
	}
}

/* Frees @error. */
static bool says(struct error *error, const char *text)
{
	bool found = error && strstr(error->text, text);

	if (!found)
		ksft_print_msg("expected '%s', seen '%s'\n", text, error ? error->text : "no error");
	free(error);
	return found;
}

TEST(collectors_return_their_errors)
{
	struct report *report = report_new(&(struct selection) {});
	struct sampler sampler = {};
	struct kconfig_stack stack = {};
	u64 clock_ns;

	setenv("NUMACOST_ROOT", "data/root", 1);
	ASSERT_EQ(NULL, sampler_next(&sampler));
	clock_ns = GET(&sampler.last, clock)->now_ns;
	EXPECT_TRUE(says(probes_hold("nope"), "no probe group is called 'nope'"));
	EXPECT_TRUE(says(probes_hold("../info"), "takes group names"));

	setenv("NUMACOST_ROOT", "data/absent", 1);
	EXPECT_TRUE(says(sampler_next(&sampler), "the module is not loaded"));
	EXPECT_NE(0, clock_ns);
	EXPECT_EQ(clock_ns, GET(&sampler.last, clock)->now_ns);
	EXPECT_TRUE(says(module_use(NULL), "not installed"));
	EXPECT_TRUE(says(knobs_begin(), "cannot use /run/numacost"));
	EXPECT_TRUE(says(knob_set("thp", "never"), "cannot read"));
	EXPECT_TRUE(says(kconfig_load((const char *[]) { "data/absent" }, 1, &stack),
			 "cannot open data/absent"));
	EXPECT_TRUE(says(kconfig_load((const char *[]) { "data/scores" }, 1, &stack),
			 "no kernel config"));
	EXPECT_TRUE(says(recording_load("data/scores", &(struct range) {}, report), "no recording"));
	sampler_free(&sampler);
	report_free(report);
}

TEST_HARNESS_MAIN
