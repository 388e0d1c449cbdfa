/* SPDX-License-Identifier: GPL-2.0 */
/* Where a report goes, and what that place can show. */
#ifndef NC_RENDER_OUTPUT_H
#define NC_RENDER_OUTPUT_H

#include "base/text.h"

#define WIDTH 80

struct output {
	FILE *file;
	const char *path;	/* NULL for standard output */
	char *target;		/* the file that "temporary" will replace */
	char *temporary;
	bool colour, unicode;
	size_t width;
};

enum colour { BOLD = 1, RED = 31, GREEN = 32, YELLOW = 33 };

void output_open(struct output *out, const char *path, bool atomic);
bool output_flush(struct output *out);
void output_close(struct output *out);

const char *output_safe(const struct output *out, const char *text);
const char *output_paint(const struct output *out, enum colour colour, const char *text);
PRINTF(2) void output_wrap(const struct output *out, const char *format, ...);
void output_item(const struct output *out, const char *bullet, const char *text);

#endif
