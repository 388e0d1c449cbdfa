// SPDX-License-Identifier: GPL-2.0
/* Tables. Callers escape users' text, so no cell holds a tab or a control. */
#include <libsmartcols.h>
#include <stdarg.h>

#include "render/grid.h"

struct libscols_table *grid_new(const char *headings)
{
	struct libscols_table *grid = must(scols_new_table());
	char *copy = must(strdup(headings)), *rest = copy, *name;

	scols_table_enable_noencoding(grid, 1);
	scols_table_set_termforce(grid, SCOLS_TERMFORCE_NEVER);
	while ((name = strsep(&rest, "\t")))
		must(scols_table_new_column(grid, name + (*name == '>'), 0,
					    *name == '>' ? SCOLS_FL_RIGHT : 0));
	free(copy);
	return grid;
}

void grid_row(struct libscols_table *grid, const char *format, ...)
{
	struct libscols_line *line = must(scols_table_new_line(grid, NULL));
	char text[8192], *rest = text, *cell;
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	for (size_t column = 0; (cell = strsep(&rest, "\t")); column++)
		scols_line_set_data(line, column, cell);
}

/* In columns of the screen. */
size_t grid_width(struct libscols_table *grid)
{
	char *text = NULL, *rest, *line;
	size_t width = 0;

	if (!scols_print_table_to_string(grid, &text))
		for (rest = text; (line = strsep(&rest, "\n"));)
			width = MAX(width, text_width(line));
	free(text);
	return width;
}

void grid_free(struct libscols_table *grid)
{
	scols_unref_table(grid);
}

/* Prints it after a blank line, unless it has no rows, and frees it. */
void grid_print(struct libscols_table *grid, const struct output *out)
{
	char *text = NULL, *rest, *line;

	if (scols_table_get_nlines(grid) && !scols_print_table_to_string(grid, &text)) {
		fputc('\n', out->file);
		for (rest = text; (line = strsep(&rest, "\n"));) {
			size_t len = strlen(line);

			while (len && line[len - 1] == ' ')
				line[--len] = '\0';
			if (len || rest)
				fprintf(out->file, "%s\n",
					line == text ? output_paint(out, BOLD, line) : line);
		}
	}
	free(text);
	grid_free(grid);
}
