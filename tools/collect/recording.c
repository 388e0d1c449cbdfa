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

static bool end_sample(struct row_parser *parser, struct report *report, u64 said, u64 seen)
{
	struct snapshot *sample = parser->snapshot;

	if (!rows_end(parser))
		return false;
	if (said != seen)
		return lines_fail(parser->lines, "the sample has %llu lines, not %llu", seen, said);
	if (!ROWS(sample, window) || !(ROWS(sample, machine) || report->timeline.samples))
		return lines_fail(parser->lines, "the sample lacks its window or machine line");
	report_add(report, sample);
	snapshot_free(sample);
	for (enum table_id id = 0; id < NR_TABLES; id++)
		if (report->window.tables[id].count > MAX_ROWS)
			return lines_fail(parser->lines,
					  "more different %s lines than the limit of %d",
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
static bool read_samples(struct lines *lines, struct report *report)
{
	struct snapshot sample __cleanup(snapshot_free) = {};
	struct row_parser parser = { lines, &sample };
	u64 seen = 0, said;
	char *line;

	while ((line = next_line(lines))) {
		if (same(line, "done") && !seen)
			return true;
		if (rows_header(line, "end lines=", &said)) {
			if (!end_sample(&parser, report, said, seen))
				break;
			seen = 0;
		} else if (rows_parse(&parser, line)) {
			seen++;
		} else {
			break;
		}
	}
	return false;
}

bool recording_read(struct lines *lines, struct report *report)
{
	u64 version;
	bool done;

	if (!rows_header(next_line(lines), "numacost-recording version=", &version))
		return lines_fail(lines,
				  "this is no recording; make one with: numacost record -o FILE");
	if (version != RECORDING_VERSION)
		return lines_fail(lines, "the recording has version %llu, and numacost %s knows version %d; use a newer numacost",
				  version, NC_VERSION, RECORDING_VERSION);
	done = read_samples(lines, report);
	if (done && next_line(lines))
		return lines_fail(lines, "there is more after the recording's end; keep one recording in a file");
	/* A crash leaves half a line, a short gzip stream or zeroes. All else is damage. */
	if (!done && lines->end != LINES_EOF && lines->end != LINES_CUT && lines->end != LINES_NUL)
		return false;
	if (!report->timeline.samples)
		return lines_fail(lines, "the recording holds no whole sample");
	report->cut_short = !done;
	report_finish(report);
	return true;
}

struct error *recording_load(const char *path, struct report *report)
{
	struct lines *lines;
	struct error *error = lines_open(path, &lines);
	bool parsed = !error && recording_read(lines, report);

	if (report->cut_short)
		warn("%s is cut off at line %lu; using its %llu whole samples", path, lines->number,
		     report->timeline.samples);
	return error ?: lines_finish(lines, parsed);
}
