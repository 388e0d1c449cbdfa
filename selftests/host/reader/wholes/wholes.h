/* SPDX-License-Identifier: GPL-2.0 */
/* What wholes.c shares with the maker of its recordings, and with its check of each form. */
#ifndef NC_WHOLES_H
#define NC_WHOLES_H

#include <math.h>

#include "core/render/sections.h"

/* @part may not exceed @whole. Each form says how the three name its figures. */
struct bound {
	const char *rows, *part, *whole;
};

struct phrase random_recording(void);

void compare(const char *form, const char *name, double part, double whole);
bool was_compared(const char *name);

void check_json(const char *text);
void check_diff(char *path);
void check_text(const char *form, char *text);
void check_metrics(const char *text);
const char *unused_text_rule(void);

#endif
