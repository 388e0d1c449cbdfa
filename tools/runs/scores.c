// SPDX-License-Identifier: GPL-2.0
/* Finds scores in the output of "perf bench numa" or stress-ng, or by the user's --metric. */
#include "evidence/stats.h"
#include "runs/runs.h"

#define MAX_SCORES 1000
#define UNNAMED "metric"
#define PERF_HEADER "\"perf bench numa"
#define PERF_DEFAULT_SECONDS 5
/* Parts of regular expressions. The first is a run of perf's short options that take no value. */
#define PERF_FLAGS " -[^- ptGPLTlsuxHCM]*"
#define GAP "[ \t]+"
#define DIGITS "[0-9.,]+"
#define WORD_BEFORE "([^ \t]*[^ \t,])[ \t,]*"

const struct outcome_name outcome_names[] = {
	{ "scored", "scored" }, { "missing", "no metric" }, { "not_converged", "no convergence" },
	{ "failed", "failed" }, { "disturbed", "disturbed" },
};

/* The rates of stress-ng's stream stressor, with what marks each in its output. */
static const struct {
	const char *test, *in_instance, *in_summary;
} stream_rates[] = {
	{ "stream read", WORD_BEFORE " MB read/sec", "read" },
	{ "stream write", WORD_BEFORE " MB write/sec", "write" },
	{ "stream memory", WORD_BEFORE " MB/sec", "memory rate" },
};

struct parser {
	struct lines *lines;
	struct scores *scores;
	bool recognised;
	u64 matched_whole;	/* a bit for each metric */
	struct score *perf;	/* that of the perf test whose output this is, or NULL */
	double limit_s;		/* that test's time limit */
	struct stats instances[ARRAY_SIZE(stream_rates)];
};

static void set_score(struct score *score, double value)
{
	if (!isfinite(value))
		return;
	score->value = value;
	score->outcome = SCORED;
}

/* With a @value of NAN, the score is MISSING until it is set. */
struct score *scores_add(struct scores *scores, const char *test, const char *unit, double value)
{
	struct score *score = push(scores->items, scores->count);

	*score = (struct score) { .unit = unit, .outcome = MISSING, .value = NAN };
	COPY(score->test, test);
	set_score(score, value);
	return score;
}

/* What the first group of @pattern matches in @text; empty if nothing. */
static struct phrase find(const char *text, const char *pattern)
{
	struct phrase found = {};
	regmatch_t at[2];
	regex_t regex;

	if (regcomp(&regex, pattern, REG_EXTENDED))
		must(NULL);
	if (!regexec(&regex, text, ARRAY_SIZE(at), at, 0))
		found = phrase("%.*s", at[1].rm_eo - at[1].rm_so, text + at[1].rm_so);
	regfree(&regex);
	return found;
}

/*
 * Returns NAN unless all of @text is a number. perf and stress-ng never group digits, so their
 * commas are decimal ones. But if @any_program wrote 1,234, it may be either.
 */
static double read_number(struct parser *parser, struct phrase text, bool any_program)
{
	char *digits = text.s + strspn(text.s, " \t+-"), *mark = strpbrk(digits, ",."), *end;
	bool grouped = mark && *mark == ',' && strlen(mark) == 4 && *digits != '0' &&
		       mark > digits && mark - digits <= 3;
	double value;

	if (mark && !digits[strspn(digits, "0123456789,.")] && isdigit(mark[strlen(mark) - 1]) &&
	    (strpbrk(mark + 1, ",.") || (any_program && grouped))) {
		lines_fail(parser->lines, "the number '%.40s' is ambiguous, as a comma or a dot may group digits or start decimals; have the command print plain numbers, as with LC_ALL=C",
			   text.s);
		return NAN;
	}
	if (mark)
		*mark = '.';
	value = strtod(text.s, &end);
	return end > text.s && !*end ? value : NAN;
}

static double find_number(struct parser *parser, const char *line, const char *pattern)
{
	return read_number(parser, find(line, pattern), false);
}

/* # Running NAME, "perf bench numa ARGUMENTS": under -a only this line has the name. */
static void read_perf_header(struct parser *parser, const char *line, const char *arguments)
{
	struct phrase limit = find(arguments, ".*(" PERF_FLAGS "s *[0-9]+| --nr_secs[= ] *[0-9]+)");
	bool converges = *find(arguments, "(" PERF_FLAGS "m| --measure_conv)").s;

	parser->recognised = true;
	parser->limit_s = *limit.s ? find_number(parser, limit.s, "([0-9]+)$") : PERF_DEFAULT_SECONDS;
	/* -a first echoes its own command line, which is no test. */
	if (parser->perf && same(parser->perf->test, "main") && parser->perf->outcome == MISSING)
		parser->scores->count--;
	parser->perf = scores_add(parser->scores, find(line, "^# Running *([^,\"]*)").s,
				  converges ? "s" : "GB/s", NAN);
}

/* "NAME, VALUE, UNIT, SHORT-TEXT", or under -q "VALUE LONG-TEXT". */
static void read_perf_result(struct parser *parser, const char *line)
{
	struct score *score = parser->perf;

	if (strstr(line, "NUMA-converge")) {
		double value = find_number(parser, line, WORD_BEFORE "secs");

		score->unit = "s";
		/* A run that never converges prints its time limit as its latency. */
		if (parser->limit_s > 0 && value >= parser->limit_s)
			score->outcome = NOT_CONVERGED;
		else
			set_score(score, value);
	} else if (!same(score->unit, "s") &&
		   (strstr(line, "total-speed") || strstr(line, "total speed"))) {
		set_score(score, find_number(parser, line, WORD_BEFORE "GB/sec"));
	}
}

static struct score *stream_score(struct parser *parser, size_t rate)
{
	for_each(score, parser->scores->items, parser->scores->count)
		if (same(score->test, stream_rates[rate].test))
			return score;
	return scores_add(parser->scores, stream_rates[rate].test, "MB/s", NAN);
}

/*
 * Scores the mean of the instances' rates, as the summary of a newer stress-ng does. An older
 * one gives a single rate in place of one for reading and one for writing.
 */
static void add_stream_rates(struct parser *parser, bool expected)
{
	bool single = parser->instances[ARRAY_SIZE(stream_rates) - 1].count;

	for (size_t i = 0; i < ARRAY_SIZE(stream_rates); i++) {
		struct stats *rates = &parser->instances[i];

		/* A run that is too short gives no rates, and no error. */
		if (rates->count || (expected && !single && i < 2))
			set_score(stream_score(parser, i), stats_mean(rates));
		*rates = (struct stats) {};
	}
}

static void read_stream_rates(struct parser *parser, const char *line)
{
	double summary = !strstr(line, "MB per sec") ? NAN :
			 find_number(parser, line, "^[ \t]*stream" GAP "(" DIGITS ")" GAP);

	for (size_t i = 0; i < ARRAY_SIZE(stream_rates); i++) {
		double rate = !strstr(line, "stream: memory rate:") ? NAN :
			      find_number(parser, line, stream_rates[i].in_instance);

		if (isfinite(rate))
			stats_add(&parser->instances[i], rate);
		if (summary > 0 && strstr(line, stream_rates[i].in_summary)) {
			set_score(stream_score(parser, i), summary);
			break;
		}
	}
}

/*
 * After "stress-ng: metrc: [PID]", a stressor's row has its name, its ops, three times, and then
 * its ops per second of real time and of CPU time.
 */
static void read_stress_ng(struct parser *parser, const char *line)
{
	struct phrase test = find(line, "([^ \t]+)");
	double rate = find_number(parser, line, "^[ \t]*[^ \t]+" GAP "[0-9]+" GAP DIGITS GAP DIGITS
				  GAP DIGITS GAP "(" DIGITS ")" GAP "([0-9]|inf)");

	parser->recognised = true;
	parser->perf = NULL;
	read_stream_rates(parser, line);
	if (!isnan(rate))
		scores_add(parser->scores, test.s, "ops/s", rate);
	if (!isnan(rate) && same(test.s, "stream"))
		add_stream_rates(parser, true);
}

/* The last match counts, as a summary follows progress lines. False if this line has none. */
static bool read_match(struct parser *parser, struct score *score, const regex_t *metric,
		       const char *line)
{
	regmatch_t matches[2], *match = &matches[metric->re_nsub > 0];
	const char *start, *end;

	if (regexec(metric, line, ARRAY_SIZE(matches), matches, 0) || match->rm_so < 0)
		return false;
	start = line + match->rm_so;
	end = line + match->rm_eo;
	/* The 345 of 12,345 is no score, unless the expression itself names the comma. */
	if ((match->rm_so == matches->rm_so && match->rm_so > 1 && isdigit(*start) &&
	     strchr(",.", start[-1]) && isdigit(start[-2])) ||
	    (match->rm_eo == matches->rm_eo && end > start && isdigit(end[-1]) && *end == ',' &&
	     isdigit(end[1])))
		lines_fail(parser->lines, "--metric matches only the '%.*s' of a longer number in '%.80s'; match all of it, or the comma beside it too, or run the command with LC_ALL=C",
			   (int)MIN(end - start, 40), start, line);
	else
		set_score(score, read_number(parser, phrase("%.*s", (int)(end - start), start), true));
	return true;
}

/* Once a metric has matched with its NAME=, that is a part of its expression. */
static void read_metrics(struct parser *parser, const struct metrics *metrics, const char *line)
{
	for (size_t i = 0; i < metrics->count; i++) {
		const struct metric *metric = &metrics->items[i];
		struct score *score = &parser->scores->items[i];

		if (read_match(parser, score, &metric->whole, line)) {
			parser->matched_whole |= 1ULL << i;
			COPY(score->test, metrics->count > 1 ? metric->name : UNNAMED);
		} else if (metric->has_rest && !(parser->matched_whole >> i & 1) &&
			   read_match(parser, score, &metric->rest, line)) {
			COPY(score->test, metric->name);
		}
	}
}

/* Removes colour codes, and turns no-break spaces into plain ones. */
static const char *strip_formatting(char *line)
{
	char *to = line;

	for (const char *at = line; *at; at++) {
		if (starts(at, "\033[") && at[2 + strspn(at + 2, "0123456789;")] == 'm') {
			at = strchr(at, 'm');
		} else if (starts(at, "\xc2\xa0")) {
			*to++ = ' ';
			at++;
		} else {
			*to++ = *at;
		}
	}
	*to = '\0';
	return line + strspn(line, " ");
}

static void read_benchmark_line(struct parser *parser, const char *line)
{
	const char *arguments = strstr(line, PERF_HEADER);

	if (arguments && starts(line, "# Running"))
		read_perf_header(parser, line, arguments);
	else if (starts(line, "stress-ng: ") && strchr(line, ']'))
		read_stress_ng(parser, strchr(line, ']') + 1);
	else if (parser->perf)
		read_perf_result(parser, line);
}

/*
 * Returns false if the output is of no known benchmark, and there are no @metrics. An
 * ambiguous number leaves its error in @lines.
 */
bool scores_read(struct lines *lines, const struct metrics *metrics, struct scores *scores)
{
	struct parser parser = { lines, scores, metrics->count };
	char *line;

	for_each(metric, metrics->items, metrics->count)
		scores_add(scores, metrics->count > 1 ? metric->name : UNNAMED, "", NAN);
	while (scores->count < MAX_SCORES && !*lines->error && (line = lines_next_text(lines))) {
		if (metrics->count)
			read_metrics(&parser, metrics, line);
		else
			read_benchmark_line(&parser, strip_formatting(line));
	}
	add_stream_rates(&parser, false);
	return parser.recognised;
}
