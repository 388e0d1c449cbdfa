/* SPDX-License-Identifier: GPL-2.0 */
/* Tables, on libsmartcols. Cells are parted by tabs; a heading that starts with > aligns right. */
#ifndef NC_RENDER_GRID_H
#define NC_RENDER_GRID_H

#include "render/output.h"

struct libscols_table;

struct libscols_table *grid_new(const char *headings);
PRINTF(2) void grid_row(struct libscols_table *grid, const char *format, ...);
size_t grid_width(struct libscols_table *grid);
void grid_free(struct libscols_table *grid);
void grid_print(struct libscols_table *grid, const struct output *out);

#endif
