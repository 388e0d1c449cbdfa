// SPDX-License-Identifier: GPL-2.0
/* Reads a recording, one sample at a time, and tells a cut from damage. */
#include "../module/version.h"
#include "record/folder.h"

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
	struct stat status;

	*recording = (struct recording) { lines };
	if (!fstat(lines->fd, &status) && S_ISDIR(status.st_mode))
		return folder_open(recording);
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
	folder_free(recording->folder);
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
	u64 seen = 0, expected = 0;
	char *line;

	for (; (line = next_line(lines)); seen++) {
		if (*line == 'd' && same(line, "done") && !seen)
			return end_recording(recording, next_line(lines));
		if (*line == 'e' && rows_header(line, "end lines=", &expected))
			break;
		if (!rows_parse(parser, line))
			return false;
	}
	if (!line || !rows_end(parser))
		return false;
	return seen == expected ||
	       lines_fail(lines, "the sample has %llu lines, not %llu", seen, expected);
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

/* Returns false when there are no more samples; recording_is_usable() then says if all is well. */
bool recording_next(struct recording *recording)
{
	struct snapshot *sample = &recording->sample;
	struct lines *lines = recording->lines;
	struct row_parser parser = { sample };

	if (recording->folder)
		return folder_next(recording);
	snapshot_reuse(sample);
	if (recording->version == RECORDING_TEXT ? !read_text_sample(recording, &parser) :
						   !read_small_sample(recording, &parser)) {
		if (*parser.problem)
			lines_fail(lines, "%s", parser.problem);
		if (!(recording->done && lines->end == LINES_EOF) && lines_have_hole(lines))
			lines_fail(lines, "the recording is damaged by a hole of zeroes; numacost record --input FILE -o NEW saves any samples before it");
		recording->done &= lines->end != LINES_FAILED;
		return false;
	}
	if (!ROWS(sample, window) || !(ROWS(sample, machine) || recording->samples))
		return lines_fail(lines, "the sample lacks its window or machine line");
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
		warn("%s is cut off at %s %lu; using its %llu whole samples",
		     recording->lines->name, recording->version == RECORDING_TEXT ? "line" : "sample",
		     recording->lines->number, samples);
}
