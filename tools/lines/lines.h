/* SPDX-License-Identifier: GPL-2.0 */
/* Reads text as people have it: plain or gzipped, with any line end, with or without a BOM. */
#ifndef NC_LINES_LINES_H
#define NC_LINES_LINES_H

#include <zlib.h>

#include "core/base/util.h"

#define MAX_LINE 32768

enum lines_end { LINES_OPEN, LINES_EOF, LINES_CUT, LINES_NUL, LINES_TOO_LONG, LINES_FAILED };

struct lines {
	gzFile file;
	int fd, zlib_error;
	const char *name;
	unsigned long number;
	bool unnumbered;	/* errors name no line */
	enum lines_end end;
	int at, filled;		/* in chunk */
	char error[512];
	char line[MAX_LINE + 1];
	char chunk[4096 + 1];
};

__must_check struct error *lines_open(const char *path, struct lines **lines);
struct lines *lines_from_fd(int fd, const char *name);
__must_check struct error *lines_read_all(const char *path, char **text);
char *lines_next(struct lines *lines);
bool lines_read(struct lines *lines, void *to, size_t size);
bool lines_only_zeroes(struct lines *lines);
bool lines_have_hole(struct lines *lines);
char *lines_next_text(struct lines *lines);
PRINTF(2) bool lines_fail(struct lines *lines, const char *format, ...);
__must_check struct error *lines_finish(struct lines *lines, bool parsed);
void lines_close(struct lines *lines);

#endif
