// SPDX-License-Identifier: GPL-2.0
/* Reads a recording, one sample at a time, and tells a cut from damage. */
#include "../module/version.h"
#include "record/recording.h"

/* Skips empty lines and comments. */
static char *next_line(struct lines *lines)
{
	char *line;

	do
		line = lines_next(lines);
	while (line && (!*line || *line == '#'));
	return line;
}

/* @recording must be freed, even if this fails. */
bool recording_open(struct recording *recording, struct lines *lines)
{
	*recording = (struct recording) { lines };
	if (!rows_header(next_line(lines), "numacost-recording version=", &recording->version))
		return lines_fail(lines,
				  "this is no recording; make one with: numacost record -o FILE");
	if (recording->version == RECORDING_SMALL)
		frame_init(&recording->store.frame, false);
	else if (recording->version != RECORDING_TEXT)
		return lines_fail(lines, "the recording has version %llu, and numacost %s knows versions up to %d; use a newer numacost",
				  recording->version, NC_VERSION, RECORDING_SMALL);
	return true;
}

void recording_free(struct recording *recording)
{
	snapshot_free(&recording->sample);
	column_store_free(&recording->store);
}

/* At the end mark, after which there must be no @more. There is no sample, so it returns false. */
static bool end_recording(struct recording *recording, bool more)
{
	recording->done = !more;
	if (more) {
		recording->lines->end = LINES_FAILED;
		lines_fail(recording->lines,
			   "there is more after the recording's end; keep one recording in a file");
	}
	return false;
}

static bool read_text_sample(struct recording *recording, struct row_parser *parser)
{
	struct lines *lines = recording->lines;
	u64 seen = 0, expected;
	char *line;

	for (; (line = next_line(lines)); seen++) {
		if (*line == 'd' && same(line, "done") && !seen)
			return end_recording(recording, next_line(lines));
		if (*line == 'e' && rows_header(line, "end lines=", &expected))
			return rows_end(parser) &&
			       (seen == expected ||
				lines_fail(lines, "the sample has %llu lines, not %llu", seen, expected));
		if (!rows_parse(parser, line))
			break;
	}
	return false;
}

static bool read_small_sample(struct recording *recording, struct row_parser *parser)
{
	struct frame *frame = &recording->store.frame;

	/* Error messages then give the sample's number in place of a line's. */
	recording->lines->number = recording->samples + 1;
	if (!frame_read(frame, recording->lines))
		return false;
	if (frame_at_end(frame))
		return end_recording(recording, !lines_only_zeroes(recording->lines));
	return unpack_sample(&recording->store, parser);
}

/* Zeroes up to the end of the file are what a crash leaves. Zeroes before more data are damage. */
static void check_for_zeroes(struct recording *recording)
{
	struct lines *lines = recording->lines;
	enum zeroes zeroes;

	if (recording->done && lines->end == LINES_EOF)
		return;
	zeroes = lines_find_zeroes(lines);
	if (zeroes) {
		*lines->error = '\0';
		lines->end = zeroes == ZEROES_AT_END ? LINES_CUT : LINES_FAILED;
	}
	if (zeroes == ZEROES_IN_MIDDLE)
		lines_fail(lines, "the recording is damaged by a hole of zeroes; numacost record --input FILE -o NEW saves any samples before it");
	recording->done &= lines->end != LINES_FAILED;
}

/* Returns false when there are no more samples; recording_is_usable() then says if all is well. */
bool recording_next(struct recording *recording)
{
	struct snapshot *sample = &recording->sample;
	struct row_parser parser = { recording->lines, sample };

	snapshot_reuse(sample);
	if (recording->version == RECORDING_TEXT ? !read_text_sample(recording, &parser) :
						   !read_small_sample(recording, &parser)) {
		check_for_zeroes(recording);
		return false;
	}
	if (!ROWS(sample, window) || !(ROWS(sample, machine) || recording->samples))
		return lines_fail(recording->lines, "the sample lacks its window or machine line");
	recording->samples++;
	return true;
}

bool recording_is_usable(const struct recording *recording)
{
	struct lines *lines = recording->lines;

	/* A crash leaves half a line or frame, or a short gzip stream. All else is damage. */
	if (lines->end != LINES_EOF && lines->end != LINES_CUT)
		return false;
	return recording->samples || lines_fail(lines, "the recording holds no whole sample");
}

void recording_warn_if_cut(const struct recording *recording, u64 samples)
{
	if (!recording->done)
		warn("%s is cut off at %s %lu; using its %llu whole samples", recording->lines->name,
		     recording->version == RECORDING_TEXT ? "line" : "sample",
		     recording->lines->number, samples);
}

/* Adds the latest sample if it lies in @range. @whole spans the samples before it. */
static bool add_sample(const struct recording *recording, struct span *whole, struct range *range,
		       struct report *report)
{
	const struct snapshot *sample = &recording->sample;
	struct span span = span_of(sample, whole->ns);
	struct lines *lines = recording->lines;
	enum place place;

	if (recording->samples == 1) {
		whole->start = span.start;
		if (!range_anchor(range, &span))
			return lines_fail(lines, "the recording does not say at what time of day it was made; give --from and --to as offsets, such as 90 or 1h30m");
	}
	whole->ns += span.ns;
	place = range_place(range, &span);
	/* A clock that is set back must leave no hole in the report. */
	if (place == PLACE_BEFORE && !report->samples)
		report_skip(report, sample);
	else if (place != PLACE_AFTER && report->span.offset_ns + report->span.ns == span.offset_ns)
		report_add(report, sample);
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
	struct range anchored = *range;
	struct span whole = {};

	while (recording_next(recording))
		if (!add_sample(recording, &whole, &anchored, report))
			return false;
	if (!recording_is_usable(recording))
		return false;
	if (!report->samples) {
		/* This error replaces any about the cut. */
		*lines->error = '\0';
		return lines_fail(lines, "no sample lies between --from and --to; the recording runs %s",
				  span_describe(&whole).s);
	}
	report->partial = range->from.kind || range->to.kind;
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
