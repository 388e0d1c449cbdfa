// SPDX-License-Identifier: GPL-2.0
/* The one place that reads text files. */
#include "lines/lines.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define MAX_WHOLE (16 << 20)
/* Compressed data has no run of zeroes as long as this. */
#define MIN_HOLE 16

/* Takes @fd over. @name must outlast the result. */
struct lines *lines_from_fd(int fd, const char *name)
{
	struct lines *lines = must(malloc(sizeof(*lines)));

	memset(lines, 0, offsetof(struct lines, line));
	lines->file = must(gzdopen(fd, "r"));
	/* At an error zlib drops what it has inflated ahead, so let that be no more than a chunk. */
	gzbuffer(lines->file, sizeof(lines->chunk) / 2);
	lines->fd = fd;
	lines->name = name;
	return lines;
}

/* "-" is standard input. */
struct error *lines_open(const char *path, struct lines **lines)
{
	int fd = same(path, "-") ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);

	if (fd < 0)
		return error_new("cannot open %s: %s", path, strerror(errno));
	*lines = lines_from_fd(fd, path);
	return NULL;
}

void lines_close(struct lines *lines)
{
	gzclose(lines->file);
	free(lines);
}

/* Closes them, and gives their error unless they were @parsed. */
struct error *lines_finish(struct lines *lines, bool parsed)
{
	struct error *error = parsed ? NULL : error_new("%s", lines->error);

	lines_close(lines);
	return error;
}

/* Keeps the first error, with the file and line. Returns false. */
bool lines_fail(struct lines *lines, const char *format, ...)
{
	char *message __free = format_arguments(format);

	if (!*lines->error)
		snprintf(lines->error, sizeof(lines->error), "%.160s%.21s: %.299s", lines->name,
			 lines->unnumbered ? "" : phrase(":%lu", MAX(lines->number, 1)).s, message);
	return false;
}

static void note_end(struct lines *lines, int last)
{
	int err = lines->zlib_error;

	if (!last) {
		lines->end = LINES_NUL;
		lines_fail(lines, "holds a NUL byte: it is binary, or UTF-16 (try: iconv -f UTF-16 -t UTF-8)");
	} else if (last != EOF) {
		lines->end = LINES_TOO_LONG;
		lines_fail(lines, "the line is longer than the limit of %d bytes", MAX_LINE);
	} else if (err == Z_BUF_ERROR) {
		lines->end = LINES_CUT;
		lines_fail(lines, "the gzip data is cut off");
	} else if (err) {
		lines->end = LINES_FAILED;
		lines_fail(lines, "%s",
			   err == Z_ERRNO ? strerror(errno) : "the gzip data is damaged");
	} else {
		lines->end = LINES_EOF;
	}
}

static char *trim(char *line, size_t len)
{
	while (len && isspace((unsigned char)line[len - 1]))
		len--;
	line[len] = '\0';
	if (starts(line, BYTE_ORDER_MARK))
		line += strlen(BYTE_ORDER_MARK);
	while (*line == ' ' || *line == '\t')
		line++;
	return line;
}

/* The next byte, which stays in the chunk, or EOF. gzgetc() makes a whole report a fifth dearer. */
static int peek(struct lines *lines)
{
	if (lines->at >= lines->filled) {
		int err;

		lines->at = 0;
		lines->filled = gzread(lines->file, lines->chunk, sizeof(lines->chunk) - 1);
		/* zlib 1.3.2 forgets at the next read that the data was cut off. */
		gzerror(lines->file, &err);
		lines->zlib_error = err ?: lines->zlib_error;
		if (lines->filled <= 0)
			return EOF;
		lines->chunk[lines->filled] = '\0';
	}
	return (unsigned char)lines->chunk[lines->at];
}

/* The next line, trimmed and kept in @lines; NULL at the end, which lines->end explains. */
char *lines_next(struct lines *lines)
{
	size_t len = 0;
	int c;

	if (lines->end)
		return NULL;
	lines->number++;
	while ((c = peek(lines)) > 0 && c != '\n' && c != '\r' && len < MAX_LINE) {
		size_t size = strcspn(lines->chunk + lines->at, "\r\n");

		size = MIN(size, MAX_LINE - len);
		memcpy(lines->line + len, lines->chunk + lines->at, size);
		lines->at += (int)size;
		len += size;
	}
	if (c == '\r' || c == '\n') {
		lines->at++;
		if (c == '\r' && peek(lines) == '\n')
			lines->at++;
	} else {
		note_end(lines, c);
		if (lines->end != LINES_EOF || !len)
			return NULL;
	}
	return trim(lines->line, len);
}

/* Bytes that follow a line. False at the end, which lines->end explains. */
bool lines_read(struct lines *lines, void *to, size_t size)
{
	while (size && !lines->end && peek(lines) != EOF) {
		size_t count = MIN(size, (size_t)(lines->filled - lines->at));

		to = mempcpy(to, lines->chunk + lines->at, count);
		lines->at += (int)count;
		size -= count;
	}
	if (size && !lines->end)
		note_end(lines, EOF);
	return !size;
}

/* Whether all the rest is such as a crash leaves. */
bool lines_only_zeroes(struct lines *lines)
{
	char byte = 0;

	while (!byte && lines_read(lines, &byte, 1))
		;
	return !byte;
}

/* Zeroes inflate to anything, so it takes the file's own bytes to tell; a pipe has lost those. */
static enum lines_end find_gzip_zeroes(struct lines *lines)
{
	off_t offset = 0, run = 0;
	ssize_t size;

	while (peek(lines) != EOF)
		lines->at = lines->filled;
	while ((size = pread(lines->fd, lines->chunk, sizeof(lines->chunk), offset)) > 0) {
		for_each(byte, lines->chunk, size) {
			if (*byte && run >= MIN_HOLE)
				return LINES_FAILED;
			run = *byte ? 0 : run + 1;
		}
		offset += size;
	}
	return run >= MIN_HOLE && lines->zlib_error ? LINES_CUT : LINES_OPEN;
}

/*
 * If it was zeroes that stopped the reading, they take the place of the error. At the end of the
 * file they are a cut, as a crash leaves them. Before more data they are a hole.
 */
bool lines_have_hole(struct lines *lines)
{
	enum lines_end end = LINES_OPEN;

	if (lines->end == LINES_NUL) {
		lines->end = LINES_OPEN;
		end = lines_only_zeroes(lines) && lines->end != LINES_FAILED ? LINES_CUT : LINES_FAILED;
	}
	if (!gzdirect(lines->file))
		end = find_gzip_zeroes(lines) ?: end;
	if (end) {
		lines->end = end;
		*lines->error = '\0';
	}
	return end == LINES_FAILED;
}

/* For a format that has no lines: the whole file, of which the caller frees @text. */
struct error *lines_read_all(const char *path, char **text)
{
	struct lines *lines = NULL;
	struct error *error = lines_open(path, &lines);

	if (!lines)
		return error;
	*text = must(calloc(MAX_WHOLE + 1, 1));
	if (lines_read(lines, *text, MAX_WHOLE))
		lines_fail(lines, "the file is larger than the limit of %d bytes", MAX_WHOLE);
	else if ((z_off_t)strlen(*text) < gztell(lines->file))
		note_end(lines, '\0');
	if (starts(*text, BYTE_ORDER_MARK))
		memset(*text, ' ', strlen(BYTE_ORDER_MARK));
	return lines_finish(lines, lines->end == LINES_EOF);
}

/* For a command's output, which may hold anything: passes over what is not text, with no error. */
char *lines_next_text(struct lines *lines)
{
	for (;;) {
		char *line = lines_next(lines);

		*lines->error = '\0';
		if (line || (lines->end != LINES_NUL && lines->end != LINES_TOO_LONG))
			return line;
		/* The byte that ended the line is still in the chunk. */
		lines->at++;
		lines->end = LINES_OPEN;
	}
}
