/* SPDX-License-Identifier: GPL-2.0 */
/* Where a report goes, and what that place can show. */
#ifndef NC_RENDER_OUTPUT_H
#define NC_RENDER_OUTPUT_H

#include "core/base/text.h"

#define WIDTH 80

struct output {
	FILE *file;
	const char *path;	/* NULL for standard output */
	char *target;		/* the file to replace when it is closed, if any */
	FILE *stream;		/* or where the text goes when it is flushed, if it is held */
	char *text;		/* held until then */
	size_t size;
	bool irreplaceable, terminal, colour, unicode, markdown;
	size_t width;
	size_t max_payers;	/* 0 for all */
	bool brief;		/* the report is to fit one screen */
	size_t lines_left;	/* on that */
};

enum colour { BOLD = 1, RED = 31, GREEN = 32, YELLOW = 33 };

/* As a string, what @print(out, ...) would write to an output that is @like this one. */
#define CAPTURE(like, print, ...) ({					\
	struct output out_ = *(like);					\
									\
	out_.file = must(open_memstream(&out_.text, &out_.size));	\
	print(&out_, __VA_ARGS__);					\
	fclose(out_.file);						\
	out_.text;							\
})

bool is_own_link(const char *path);
void output_open(struct output *out, const char *path, bool atomic);
void output_open_result(struct output *out, const char *path, bool atomic);
bool output_flush(struct output *out);
void output_close(struct output *out);

char *output_safe(const struct output *out, const char *text);
void output_heading(const struct output *out, enum colour colour, const char *text,
		    const char *rest);
PRINTF(2) void output_wrap(const struct output *out, const char *format, ...);
void output_bullet(const struct output *out, const char *bullet, const char *text);
void output_item(const struct output *out, const char *text);

#endif
