// SPDX-License-Identifier: GPL-2.0
/* Writes and reads recordings. docs/reference.md gives the format. */
#include "../module/version.h"
#include "collect/recording.h"

void recording_begin(FILE *out)
{
	fprintf(out, "numacost-recording version=%d writer=%s\n", RECORDING_VERSION, NC_VERSION);
}

/* What describes the machine is written only when it differs from @previous. */
void recording_write(FILE *out, const struct snapshot *window, const struct snapshot *previous)
{
	size_t lines = 0;

	for (enum table_id id = 0; id < NR_TABLES; id++) {
		const struct schema *schema = schema_of(id);

		for_each(row, window->tables[id].rows, window->tables[id].count) {
			const void *old = snapshot_find(previous, id, *row);

			if (schema->presence != STATE || !old ||
			    memcmp(*row, old, schema->row_size) != 0)
				lines += rows_write(out, id, *row);
		}
	}
	fprintf(out, "end lines=%zu\n", lines);
}

void recording_end(FILE *out)
{
	fputs("done\n", out);
}

/* A recording as far as it has been read. */
struct reading {
	struct row_parser parser;
	struct report *report;
	struct range range;
	struct span whole;
	u64 samples;
};

static bool end_sample(struct reading *reading, u64 said, u64 seen)
{
	struct snapshot *sample = reading->parser.snapshot;
	struct span span = span_of(sample, reading->whole.ns);
	struct lines *lines = reading->parser.lines;
	struct report *report = reading->report;
	enum place place;

	if (!rows_end(&reading->parser))
		return false;
	if (said != seen)
		return lines_fail(lines, "the sample has %llu lines, not %llu", seen, said);
	if (!ROWS(sample, window) || !(ROWS(sample, machine) || reading->samples))
		return lines_fail(lines, "the sample lacks its window or machine line");
	if (!reading->samples++) {
		reading->whole.start = span.start;
		if (!range_anchor(&reading->range, &span))
			return lines_fail(lines, "the recording does not say at what time of day it was made; give --from and --to as offsets, such as 90 or 1h30m");
	}
	reading->whole.ns += span.ns;
	place = range_place(&reading->range, &span);
	/* A clock that is set back must leave no hole in the report. */
	if (place == PLACE_BEFORE && !report->timeline.samples)
		report_skip(report, sample);
	else if (place != PLACE_AFTER && report->span.offset_ns + report->span.ns == span.offset_ns)
		report_add(report, sample);
	snapshot_free(sample);
	for (enum table_id id = 0; id < NR_TABLES; id++)
		if (report->window.tables[id].count > MAX_ROWS)
			return lines_fail(lines, "more different %s lines than the limit of %d",
					  schema_of(id)->name, MAX_ROWS);
	return true;
}

static char *next_line(struct lines *lines)
{
	char *line;

	do
		line = lines_next(lines);
	while (line && (!*line || *line == '#'));
	return line;
}

/* Returns true if it got to "done". */
static bool read_samples(struct reading *reading)
{
	struct lines *lines = reading->parser.lines;
	u64 seen = 0, said;
	char *line;

	while ((line = next_line(lines))) {
		if (same(line, "done") && !seen)
			return true;
		if (rows_header(line, "end lines=", &said)) {
			if (!end_sample(reading, said, seen))
				break;
			seen = 0;
		} else if (rows_parse(&reading->parser, line)) {
			seen++;
		} else {
			break;
		}
	}
	return false;
}

/* Adds the samples in @range to @report. */
bool recording_read(struct lines *lines, const struct range *range, struct report *report)
{
	struct snapshot sample __cleanup(snapshot_free) = {};
	struct reading reading = { { lines, &sample }, report, *range };
	u64 version;
	bool done;

	if (!rows_header(next_line(lines), "numacost-recording version=", &version))
		return lines_fail(lines,
				  "this is no recording; make one with: numacost record -o FILE");
	if (version != RECORDING_VERSION)
		return lines_fail(lines, "the recording has version %llu, and numacost %s knows version %d; use a newer numacost",
				  version, NC_VERSION, RECORDING_VERSION);
	done = read_samples(&reading);
	if (done && next_line(lines))
		return lines_fail(lines, "there is more after the recording's end; keep one recording in a file");
	/* A crash leaves half a line, a short gzip stream or zeroes. All else is damage. */
	if (!done && lines->end != LINES_EOF && lines->end != LINES_CUT && lines->end != LINES_NUL)
		return false;
	if (!reading.samples)
		return lines_fail(lines, "the recording holds no whole sample");
	if (!report->timeline.samples) {
		/* That comes before any complaint about a cut. */
		*lines->error = '\0';
		return lines_fail(lines, "no sample lies between --from and --to; the recording runs %s",
				  span_describe(&reading.whole).s);
	}
	report->partial = range->from.kind || range->to.kind;
	report->cut_short = !done;
	report_finish(report);
	return true;
}

struct error *recording_load(const char *path, const struct range *range, struct report *report)
{
	struct lines *lines;
	struct error *error = lines_open(path, &lines);
	bool parsed = !error && recording_read(lines, range, report);

	if (report->cut_short)
		warn("%s is cut off at line %lu; using its %llu whole samples", path, lines->number,
		     report->timeline.samples);
	return error ?: lines_finish(lines, parsed);
}
