/* SPDX-License-Identifier: GPL-2.0 */
/* A report for other programs to show. */
#ifndef NC_EXPORT_EXPORT_H
#define NC_EXPORT_EXPORT_H

#include "uses/uses.h"

/* A chart's plot area, in SVG units. */
#define LEFT 64
#define PLOT 880
#define TALL 180

/* A row of uses, in the report's samples from this one up to the timeline's next point. */
#define FIELDS_stroke(F) F(KEY, U64, sample) F(KEY, U64, id) F(COUNTER, U64, samples) PARTS(F)
#define EXPORT_TABLES(T) T(stroke, NEVER, .unsummed = true)

EXPORT_TABLES(DECLARE_TABLE)

render_fn render_html, render_prometheus;

/* svg.c */
void put_escaped(FILE *file, const char *before, const char *text, const char *after);
void label(FILE *file, double x, double y, const char *anchor, const char *text);
void bar(FILE *file, double x, double y, double width, double height, double opacity, const char *tip);
double time_x(const struct report *report, u64 ns);
void open_time_chart(FILE *file, const struct report *report, const char *id);

/* picture.c */
void add_strokes(struct report *report, const struct snapshot *window);
void put_pictures(FILE *file, const struct report *report);

#endif
