// SPDX-License-Identifier: GPL-2.0
/* Knows the output of "perf bench numa" and of stress-ng, whatever command wrapped them. */
#include <ctype.h>
#include <math.h>

#include "compare/scores.h"

#define MAX_SCORES 1000
#define PERF_HEADER "\"perf bench numa"
#define PERF_DEFAULT_SECONDS 5
/* perf's short options that take a value. */
#define PERF_VALUED "ptGPLTlsuxHCM"

/* The stream stressor's rates: what an instance's line, and what the summary, calls each. */
static const struct {
	const char *test, *unit, *word;
} stream_rates[] = {
	{ "stream read", " MB read/sec", "read" },
	{ "stream write", " MB write/sec", "write" },
	{ "stream memory", " MB/sec", "memory rate" },
};

struct reader {
	struct lines *lines;
	struct scores *scores;
	bool recognised;
	bool in_perf_test;	/* the last score is that of a perf test */
	double limit_s;
	struct sample instances[ARRAY_SIZE(stream_rates)];
};

/*
 * NAN unless all the @len bytes at @text are a number. perf and stress-ng never group
 * digits, so a comma of theirs is a decimal one; in @any_program's 1,234 it may be either.
 */
static double read_number(struct reader *reader, const char *text, size_t len, bool any_program)
{
	char *copy __free = must(strndup(text, len)), *end;
	char *digits = copy + strspn(copy, " \t+-"), *mark = strpbrk(digits, ",.");
	bool grouped = mark && *mark == ',' && strlen(mark) == 4 && *digits != '0' &&
		       mark > digits && mark - digits <= 3;
	double value;

	if (mark && !digits[strspn(digits, "0123456789,.")] && isdigit(copy[len - 1]) &&
	    (strpbrk(mark + 1, ",.") || (any_program && grouped))) {
		lines_fail(reader->lines, "the number '%.40s' is ambiguous, as a comma or a dot may group digits or start decimals; have the command print plain numbers, as with LC_ALL=C",
			   copy);
		return NAN;
	}
	if (mark)
		*mark = '.';
	value = strtod(copy, &end);
	return end > copy && !*end ? value : NAN;
}

/* The word before @end in @line, less a comma that parts columns. */
static double number_before(struct reader *reader, const char *line, const char *end)
{
	const char *start;

	while (end > line && (isblank(end[-1]) || end[-1] == ','))
		end--;
	for (start = end; start > line && !isblank(start[-1]);)
		start--;
	return read_number(reader, start, end - start, false);
}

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

	if (strstr(line, "NUMA-converge")) {
		double value = number_before(reader, line, strstr(line, "secs") ?: line);

		score->unit = "s";
		/* A run that never converges prints its time limit as its latency. */
		if (reader->limit_s > 0 && value >= reader->limit_s)
			score->outcome = NOT_CONVERGED;
		else
			set_score(score, value);
	} else if (!same(score->unit, "s") &&
		   (strstr(line, "total-speed") || strstr(line, "total speed"))) {
		set_score(score, number_before(reader, line, strstr(line, "GB/sec") ?: line));
	}
}

static struct score *stream_score(struct reader *reader, size_t rate)
{
	for_each(score, reader->scores->items, reader->scores->count)
		if (same(score->test, stream_rates[rate].test))
			return score;
	return scores_add(reader->scores, stream_rates[rate].test, "MB/s");
}

/* The instances' mean, as in a newer stress-ng's summary. Older ones have one rate, not two. */
static void add_stream_rates(struct reader *reader, bool expected)
{
	bool single = reader->instances[ARRAY_SIZE(stream_rates) - 1].count;

	for (size_t i = 0; i < ARRAY_SIZE(stream_rates); i++) {
		struct sample *rates = &reader->instances[i];

		/* A run that is too short gives no rates, and no error. */
		if (rates->count || (expected && !single && i < 2))
			set_score(stream_score(reader, i), rates->count ? rates->mean : NAN);
		*rates = (struct sample) {};
	}
}

static void read_stream_instance(struct reader *reader, const char *line)
{
	for (size_t i = 0; i < ARRAY_SIZE(stream_rates); i++) {
		const char *unit = strstr(line, stream_rates[i].unit);
		double rate = unit ? number_before(reader, line, unit) : NAN;

		if (isfinite(rate))
			sample_add(&reader->instances[i], rate);
	}
}

/* After "stress-ng: metrc: [PID]": a stressor, then a row of numbers or one with its meaning. */
static void read_stress_ng(struct reader *reader, const char *line)
{
	const char *name = line + strspn(line, " \t"), *rest = name + strcspn(name, " \t");
	struct phrase test = phrase("%.*s", (int)(rest - name), name);
	double numbers[6];
	size_t count, len;

	reader->recognised = true;
	reader->in_perf_test = false;
	if (strstr(line, "stream: memory rate:"))
		read_stream_instance(reader, line);
	for (count = 0; count < ARRAY_SIZE(numbers); count++, rest += len) {
		rest += strspn(rest, " \t");
		len = strcspn(rest, " \t");
		/* Only a row's first number is whole. Other lines may hold versions, say. */
		numbers[count] = count || strspn(rest, "0123456789") == len ||
				 strstr(rest, "MB per sec") ? read_number(reader, rest, len, false) : NAN;
		if (isnan(numbers[count]))
			break;
	}
	if (count == ARRAY_SIZE(numbers)) {
		/* Ops, three times, then ops per second of real time and of CPU time. */
		set_score(scores_add(reader->scores, test.s, "ops/s"), numbers[4]);
		if (same(test.s, "stream"))
			add_stream_rates(reader, true);
	} else if (count == 1 && numbers[0] > 0 && same(test.s, "stream") &&
		   strstr(rest, "MB per sec")) {
		for (size_t i = 0; i < ARRAY_SIZE(stream_rates); i++) {
			if (strstr(rest, stream_rates[i].word)) {
				set_score(stream_score(reader, i), numbers[0]);
				break;
			}
		}
	}
}

/* The last match counts, as a summary follows progress lines. */
static void read_metric(struct reader *reader, const regex_t *metric, const char *line)
{
	regmatch_t matches[2], *match = &matches[metric->re_nsub > 0];
	const char *start, *end;

	if (regexec(metric, line, ARRAY_SIZE(matches), matches, 0) || match->rm_so < 0)
		return;
	start = line + match->rm_so;
	end = line + match->rm_eo;
	/* The 345 of 12,345 is no score, unless the expression itself names the comma. */
	if ((match->rm_so == matches->rm_so && match->rm_so > 1 && isdigit(*start) &&
	     strchr(",.", start[-1]) && isdigit(start[-2])) ||
	    (match->rm_eo == matches->rm_eo && end > start && isdigit(end[-1]) && *end == ',' &&
	     isdigit(end[1])))
		lines_fail(reader->lines, "--metric matches only the '%.*s' of a longer number in '%.80s'; match all of it, or the comma beside it too, or run the command with LC_ALL=C",
			   (int)MIN(end - start, 40), start, line);
	else
		set_score(reader->scores->items, read_number(reader, start, end - start, true));
}

/* In place: without colours, and with no-break spaces as plain ones. */
static const char *plain(char *line)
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

static void read_known(struct reader *reader, const char *line)
{
	const char *arguments = strstr(line, PERF_HEADER);

	if (arguments && starts(line, "# Running"))
		read_perf_header(reader, line, arguments);
	else if (starts(line, "stress-ng: ") && strchr(line, ']'))
		read_stress_ng(reader, strchr(line, ']') + 1);
	else if (reader->in_perf_test)
		read_perf_result(reader, line);
}

/*
 * False if the output is of no known benchmark, and there is no @metric. An
 * ambiguous number leaves its error in @lines.
 */
bool scores_read(struct lines *lines, const regex_t *metric, struct scores *scores)
{
	struct reader reader = { lines, scores, metric };
	char *line;

	if (metric)
		scores_add(scores, "metric", "");
	while (scores->count < MAX_SCORES && !*lines->error && (line = lines_next_text(lines))) {
		if (metric)
			read_metric(&reader, metric, line);
		else
			read_known(&reader, plain(line));
	}
	add_stream_rates(&reader, false);
	return reader.recognised;
}
