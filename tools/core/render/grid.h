/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Tables, on libsmartcols. A cell is given together with its column's heading, so
 * the first row must have them all. One under the first heading starts a row. A
 * heading that starts with > aligns right.
 */
#ifndef NC_RENDER_GRID_H
#define NC_RENDER_GRID_H

#include "core/model/summary.h"
#include "core/render/output.h"

/* Set the first two, and zero the rest. */
struct grid {
	const struct output *out;
	const struct summary *summary;	/* if there are figures of a window */
	bool dashes;			/* in place of figures, which were not measured */
	struct libscols_table *table;
	struct libscols_line *line;
	const char *first_heading;
};

PRINTF(3) void grid_cell(struct grid *grid, const char *heading, const char *format, ...);
void grid_name(struct grid *grid, const char *heading, const char *text, size_t columns);
void grid_figure(struct grid *grid, const char *heading, enum unit unit, u64 value);
void grid_figure_if(struct grid *grid, const char *heading, enum unit unit, u64 value, u64 needs);
void grid_percentiles(struct grid *grid, const struct latency *latency);
void grid_fields(struct grid *grid, enum table_id table, const void *row);
size_t grid_discard(struct grid *grid);
void grid_print(struct grid *grid);

#endif
