// SPDX-License-Identifier: GPL-2.0
/* Knows the output of "perf bench numa" and of stress-ng, whatever command wrapped them. */
#include <math.h>

#include "collect/scores.h"

#define MAX_SCORES 1000
#define PERF_HEADER "\"perf bench numa"
#define PERF_DEFAULT_SECONDS 5
/* perf's short options that take a value. */
#define PERF_VALUED "ptGPLTlsuxHCM"

struct reader {
	struct scores *scores;
	bool recognised;
	bool in_perf_test;	/* the last score is that of a perf test */
	double limit_s;
};

static void set_score(struct score *score, double value)
{
	if (!isfinite(value))
		return;
	score->value = value;
	score->outcome = SCORED;
}

/* Reads -s, and whether the test is one of convergence, from the echoed arguments. */
static bool read_perf_options(struct reader *reader, const char *at)
{
	bool converges = false;

	reader->limit_s = PERF_DEFAULT_SECONDS;
	while ((at = strstr(at, " -"))) {
		at += 2;
		if (starts(at, "-nr_secs"))
			reader->limit_s =
				strtod(at + strcspn(at, "= ") + !!strpbrk(at, "= "), NULL);
		converges |= starts(at, "-measure_conv");
		for (; *at && !strchr(" -" PERF_VALUED, *at); at++)
			converges |= *at == 'm';
		if (*at == 's')
			reader->limit_s = strtod(at + 1, NULL);
	}
	return converges;
}

/* # Running NAME, "perf bench numa ARGUMENTS": under -a only this line has the name. */
static void read_perf_header(struct reader *reader, const char *line, const char *arguments)
{
	const char *name = line + strlen("# Running");

	name += strspn(name, " ");
	reader->recognised = true;
	/* -a first echoes its own command line, which is no test. */
	if (reader->in_perf_test) {
		const struct score *last = &reader->scores->items[reader->scores->count - 1];

		reader->scores->count -= same(last->test, "main") && last->outcome == MISSING;
	}
	scores_add(reader->scores, phrase("%.*s", (int)strcspn(name, ",\""), name).s,
		   read_perf_options(reader, arguments) ? "s" : "GB/s");
	reader->in_perf_test = true;
}

/* "NAME, VALUE, UNIT, SHORT-TEXT", or under -q "VALUE LONG-TEXT". */
static void read_perf_result(struct reader *reader, const char *line)
{
	struct score *score = &reader->scores->items[reader->scores->count - 1];
	const char *number = strchr(line, ',') ? strchr(line, ',') + 1 : line;
	char *end;
	double value = strtod(number, &end);

	if (end == number)
		return;
	if (strstr(end, "NUMA-converge")) {
		score->unit = "s";
		/* A run that never converges prints its time limit as its latency. */
		if (reader->limit_s > 0 && value >= reader->limit_s)
			score->outcome = NOT_CONVERGED;
		else
			set_score(score, value);
	} else if (!same(score->unit, "s") &&
		   (strstr(end, "total-speed") || strstr(end, "total speed"))) {
		set_score(score, value);
	}
}

/* After "stress-ng: metrc: [PID]": a stressor, then a row of numbers or one with its meaning. */
static void read_stress_ng(struct reader *reader, const char *line)
{
	const char *name = line + strspn(line, " "), *rest = name + strcspn(name, " ");
	struct phrase test = phrase("%.*s", (int)(rest - name), name);
	double numbers[6];
	size_t count;
	char *end;

	reader->recognised = true;
	reader->in_perf_test = false;
	for (count = 0; count < ARRAY_SIZE(numbers); count++, rest = end) {
		numbers[count] = strtod(rest, &end);
		if (end == rest || (*end && *end != ' '))
			break;
	}
	if (count == ARRAY_SIZE(numbers)) {
		/* Ops, three times, then ops per second of real time and of CPU time. */
		set_score(scores_add(reader->scores, test.s, "ops/s"), numbers[4]);
		/* A run that is too short gives no rates, and no error. */
		if (same(test.s, "stream")) {
			scores_add(reader->scores, "stream read", "MB/s");
			scores_add(reader->scores, "stream write", "MB/s");
		}
	} else if (count == 1 && numbers[0] > 0 && strstr(rest, "MB per sec")) {
		test = phrase("%s %s", test.s,
			      strstr(rest, "read") ? "read" : strstr(rest, "write") ? "write" : "");
		for_each(score, reader->scores->items, reader->scores->count)
			if (same(score->test, test.s)) {
				set_score(score, numbers[0]);
				break;
			}
	}
}

/* The last match counts, as a summary follows progress lines. */
static void read_metric(struct score *score, const regex_t *metric, const char *line)
{
	char *text __free = NULL;
	regmatch_t matches[2], *match = &matches[metric->re_nsub > 0];
	double value;
	char *end;

	if (regexec(metric, line, ARRAY_SIZE(matches), matches, 0) || match->rm_so < 0)
		return;
	text = must(strndup(line + match->rm_so, match->rm_eo - match->rm_so));
	value = strtod(text, &end);
	/* "1,234" is ambiguous, and must not pass for 1. */
	if (end > text && !*end)
		set_score(score, value);
}

/* False if the output is of no known benchmark, and there is no @metric. */
bool scores_read(struct lines *lines, const regex_t *metric, struct scores *scores)
{
	struct reader reader = { scores, metric };
	const char *line, *at;

	if (metric)
		scores_add(scores, "metric", "");
	while (scores->count < MAX_SCORES && (line = lines_next_text(lines))) {
		at = strstr(line, PERF_HEADER);
		if (metric)
			read_metric(scores->items, metric, line);
		else if (at && starts(line, "# Running"))
			read_perf_header(&reader, line, at);
		else if (starts(line, "stress-ng: ") && strchr(line, ']'))
			read_stress_ng(&reader, strchr(line, ']') + 1);
		else if (reader.in_perf_test)
			read_perf_result(&reader, line);
	}
	return reader.recognised;
}
