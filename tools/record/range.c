// SPDX-License-Identifier: GPL-2.0
/*
 * Parses --from and --to, and adds the samples between them to a report. Times of day are
 * those of the machine that made the recording, as in its logs.
 */
#include "record/folder.h"

#define NS_PER_MINUTE (60 * NS_PER_S)
/* Up to this, the sum of two times in nanoseconds cannot overflow. */
#define MAX_SECONDS 4e9

/* An offset is a number of seconds, or numbers with the units d, h, m and s. */
static bool parse_offset(struct moment *moment, const char *text)
{
	static const char units[] = "smhd";
	static const int sizes[] = { 1, 60, 3600, 86400 };
	const char *at = text + (*text == '+');
	double seconds = 0;

	do {
		char *digits __free = must(strndup(at, strspn(at, "0123456789."))), *end;
		size_t len = strlen(digits);
		const char *unit = at[len] ? strchr(units, at[len]) : units;
		double number = strtod(digits, &end);

		/* 1h30 is refused, as the 30 could be minutes or seconds. */
		if (!len || *end || !unit || (!at[len] && at > text + 1))
			return false;
		seconds += number * sizes[unit - units];
		at += len + !!at[len];
	} while (*at);
	if (seconds > MAX_SECONDS)
		return false;
	*moment = (struct moment) { MOMENT_OFFSET, (s64)(seconds * NS_PER_S) };
	return true;
}

static bool parse_clock(struct moment *moment, const char *text)
{
	static const char *const forms[] = {
		"%H:%M", "%T", "%F %H:%M", "%F %T", "%FT%H:%M", "%FT%T",
	};

	for_each_in(form, forms) {
		struct tm parts = { .tm_year = 70, .tm_mday = 1 };
		const char *end = strptime(text, *form, &parts);
		int day = parts.tm_mday;
		time_t seconds = timegm(&parts);

		if (!end || *end || day != parts.tm_mday || seconds < 0 || seconds > MAX_SECONDS)
			continue;
		*moment = (struct moment) {
			starts(*form, "%F") ? MOMENT_DATE : MOMENT_TIME, seconds * (s64)NS_PER_S,
		};
		return true;
	}
	return false;
}

static struct error *parse_moment(struct moment *moment, const char *flag, const char *text)
{
	if (!text || parse_offset(moment, text) || parse_clock(moment, text))
		return NULL;
	return error_new("%s takes an offset such as 90, 5m or 1h30m, or a time such as 14:05, 14:05:30 or '2030-01-31 14:05'; not '%s'",
			 flag, text);
}

/* Either text may be NULL. */
struct error *range_parse(struct range *range, const char *from, const char *to)
{
	struct error *error = parse_moment(&range->from, "--from", from) ?:
			      parse_moment(&range->to, "--to", to);

	if (!error && from && range->from.kind == range->to.kind &&
	    range->from.kind != MOMENT_TIME && range->from.ns >= range->to.ns)
		return error_new("--to %s is not after --from %s", to, from);
	return error;
}

/* Makes a time of day its first occurrence from @earliest_ns on. */
static void add_date(struct moment *moment, u64 earliest_ns)
{
	u64 wait_ns = (moment->ns + NS_PER_DAY - earliest_ns % NS_PER_DAY) % NS_PER_DAY;

	if (moment->kind == MOMENT_TIME)
		*moment = (struct moment) { MOMENT_DATE, (s64)(earliest_ns + wait_ns) };
}

/* Gives times of day their dates. Returns false if it needs a date, and @first has none. */
static bool add_dates(struct range *range, const struct span *first)
{
	u64 start_ns = local_ns(first);

	if (!first->start.unix_ns)
		return range->from.kind < MOMENT_TIME && range->to.kind < MOMENT_TIME;
	/* 14:05 also means the start of a recording that began at 14:05:30. */
	add_date(&range->from, start_ns - start_ns % NS_PER_MINUTE);
	add_date(&range->to, range->from.ns + (range->from.kind == MOMENT_DATE ? 1 : start_ns));
	return true;
}

/* In a folder, a time of day is its latest occurrence, unless it ends a range that has a start. */
static void seek(struct folder *folder, struct range *range)
{
	struct moment *moment = range->from.kind < MOMENT_TIME ? &range->to : &range->from;

	folder->first = parts_outer_sample(&folder->parts, false, NULL);
	if (!folder->first.start.unix_ns)
		return;
	if (moment->kind == MOMENT_TIME) {
		struct span last = parts_outer_sample(&folder->parts, true, NULL);
		u64 latest_ns = local_ns(&last) + last.ns / 2;

		if (range->to.kind == MOMENT_DATE)
			latest_ns = MIN(latest_ns, (u64)range->to.ns - 1);
		add_date(moment, minus(latest_ns + 1, NS_PER_DAY));
	}
	add_dates(range, &folder->first);
	/* The parts that are passed over count as a gap before the report. */
	folder->seam.unix_ns = folder->first.start.unix_ns;
	folder->sought = range;
}

static struct span span_of_folder(const struct folder *folder)
{
	struct span last = parts_outer_sample(&folder->parts, true, NULL), whole = folder->first;

	whole.ns = minus(last.start.unix_ns + last.ns, whole.start.unix_ns);
	return whole;
}

/* A sample cannot be divided, so it goes by its middle. */
bool is_past(const struct moment *moment, const struct span *sample)
{
	return (moment->kind == MOMENT_OFFSET ? sample->offset_ns : local_ns(sample)) +
	       sample->ns / 2 >= (u64)moment->ns;
}

/* Adds the latest sample if it lies in @range. @whole spans the samples before it. */
static bool add_sample(struct recording *recording, struct span *whole, struct range *range,
		       struct report *report)
{
	const struct snapshot *sample = &recording->sample;
	struct window_row *window = sample->tables[TABLE_window].rows[0];
	struct span span = span_of(sample, whole->ns + window->gap_ns);
	struct lines *lines = recording->lines;
	bool before, after;

	if (recording->samples == 1) {
		whole->start = span.start;
		if (!add_dates(range, &span))
			return lines_fail(lines, "the recording does not say at what time of day it was made; give --from and --to as offsets, such as 90 or 1h30m");
	}
	if (!report->samples) {
		report->span.offset_ns = span.offset_ns;
		window->gap_ns = 0;
	}
	whole->ns = span.offset_ns + span.ns;
	after = range->to.kind && is_past(&range->to, &span);
	before = range->from.kind && !is_past(&range->from, &span);
	/* A clock that is set back must leave no hole in the report. */
	if ((before || after) && !report->samples)
		report_skip(report, sample);
	else if (!after && report->span.offset_ns + report->span.ns + window->gap_ns == span.offset_ns)
		report_add(report, sample);
	if (recording->folder && report->samples) {
		recording->folder->sought = NULL;
		recording->done = after;
	}
	for (enum table_id id = 0; id < nr_tables; id++)
		if (report->window.tables[id].count > MAX_ROWS)
			return lines_fail(lines, "more different %s lines than the limit of %d",
					  schema_of(id)->name, MAX_ROWS);
	return true;
}

/* Adds the samples in @range to @report. */
bool recording_read(struct recording *recording, const struct range *range, struct report *report)
{
	struct lines *lines = recording->lines;
	struct range dated = *range;
	struct span whole = {};

	report->partial = range->from.kind || range->to.kind;
	if (recording->folder && report->partial)
		seek(recording->folder, &dated);
	while (!recording->done && recording_next(recording))
		if (!add_sample(recording, &whole, &dated, report))
			return false;
	if (recording->folder && recording->folder->sought)
		whole = span_of_folder(recording->folder);
	else if (!recording_is_usable(recording))
		return false;
	if (!report->samples) {
		/* This error replaces any about the cut. */
		*lines->error = '\0';
		return lines_fail(lines, "no sample lies between --from and --to; the recording runs %s",
				  span_describe(&whole).s);
	}
	report->cut_short = !recording->done;
	report_finish(report);
	return true;
}

struct error *recording_load(const char *path, const struct range *range, struct report *report)
{
	struct recording recording __cleanup(recording_free) = {};
	struct lines *lines;
	struct error *error = lines_open(path, &lines);
	bool parsed = !error && recording_open(&recording, lines) &&
		      recording_read(&recording, range, report);

	if (parsed)
		recording_warn_if_cut(&recording, report->samples);
	return error ?: lines_finish(lines, parsed);
}
