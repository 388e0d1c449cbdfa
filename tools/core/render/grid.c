// SPDX-License-Identifier: GPL-2.0
/* Fills tables and prints them. */
#include <libsmartcols.h>

#include "core/render/grid.h"

/* A row joins the table when it is whole: older libraries add no column after the first row. */
static void end_row(struct grid *grid)
{
	scols_table_add_line(grid->table, grid->line);
	scols_unref_line(grid->line);
}

/* Users' text must have been escaped. */
void grid_cell(struct grid *grid, const char *heading, const char *format, ...)
{
	bool right = *heading == '>';
	size_t column;

	if (!grid->table) {
		grid->table = must(scols_new_table());
		grid->line = must(scols_new_line());
		grid->first_heading = heading;
	} else if (same(heading, grid->first_heading)) {
		end_row(grid);
		grid->line = must(scols_new_line());
	}
	if (!scols_table_get_nlines(grid->table))
		must(scols_table_new_column(grid->table, heading + right, 0,
					    right ? SCOLS_FL_RIGHT : 0));
	column = scols_line_get_ncells(grid->line);
	scols_line_alloc_cells(grid->line, column + 1);
	scols_line_refer_data(grid->line, column, format_arguments(format));
}

/* Users' text, in at most so many @columns. */
void grid_name(struct grid *grid, const char *heading, const char *text, size_t columns)
{
	char *safe __free = output_safe(grid->out, text);

	grid_cell(grid, heading, "%s", text_clip(safe, columns));
}

void grid_figure(struct grid *grid, const char *heading, enum unit unit, u64 value)
{
	grid_cell(grid, heading, "%s", grid->dashes ? "-" :
		  unit == UNIT_PAGES ? show_mib(grid->summary, value).s :
		  unit == UNIT_NS ? text_ns(value).s : text_count(value).s);
}

/* Likewise, but a dash unless the figures that it @needs were measured. */
void grid_figure_if(struct grid *grid, const char *heading, enum unit unit, u64 value, u64 needs)
{
	if (has(grid->summary, needs))
		grid_figure(grid, heading, unit, value);
	else
		grid_cell(grid, heading, "-");
}

void grid_percentiles(struct grid *grid, const struct latency *latency)
{
	for_each_in(at, percentiles)
		grid_cell(grid, at->heading, "%s", show_percentile(latency, at->percent).s);
}

/* Whether a share of local hint faults may be 0 only as none could be local. */
static bool has_no_locality(const struct summary *sum, const struct field *field, const void *row)
{
	bool in_doubt = (field->unit == UNIT_LOCAL && sum->hints_could_be_local != sum->hints) ||
			(field->unit == UNIT_SHARE && sum->top_unscanned);

	return in_doubt && field_u64(field - 1, row) && !field_u64(field, row);
}

static void put_field(struct grid *grid, const struct field *field, const void *row)
{
	const struct summary *sum = grid->summary;
	const char *heading = field->heading;

	if (field->type == TYPE_TEXT)
		grid_name(grid, heading, field_in(field, row), field->size);
	else if (!has(sum, field->needs))
		grid_cell(grid, heading, "-");
	else if (has_no_locality(sum, field, row))
		grid_cell(grid, heading, "n/a");
	else if (field->unit == UNIT_LOCAL || field->unit == UNIT_SHARE)
		grid_cell(grid, heading, "%s",
			  show_share(field_u64(field, row), field_u64(field - 1, row)).s);
	else
		grid_figure(grid, heading, field->unit, field_u64(field, row));
}

/* A cell for each field that model/schema.h gives a heading. */
void grid_fields(struct grid *grid, enum table_id table, const void *row)
{
	for_each_field(field, table)
		if (field->heading)
			put_field(grid, field, row);
}

/* Frees the table, and returns its lines; NULL if it has no rows. */
static char *lay_out(struct grid *grid)
{
	char *text = NULL;

	if (!grid->table)
		return NULL;
	end_row(grid);
	scols_table_enable_noencoding(grid->table, 1);
	scols_table_set_termforce(grid->table, SCOLS_TERMFORCE_NEVER);
	scols_print_table_to_string(grid->table, &text);
	scols_unref_table(grid->table);
	*grid = (struct grid) { grid->out, grid->summary };
	return text;
}

/* Empties it, and returns the columns of the screen that it would have taken. */
size_t grid_discard(struct grid *grid)
{
	char *text __free = lay_out(grid), *rest = text, *line;
	size_t width = 0;

	while ((line = strsep(&rest, "\n")))
		width = MAX(width, text_width(line));
	return width;
}

/* Row -2 is the headings, and -1 the rule below them. */
static char *markdown_row(const struct grid *grid, long row, const char *gap)
{
	struct libscols_line *line = scols_table_get_line(grid->table, row) ?: grid->line;
	char *text = NULL;

	for (size_t i = 0; i < scols_table_get_ncols(grid->table); i++) {
		struct libscols_column *column = scols_table_get_column(grid->table, i);

		if (row == -1)
			append(&text, "|", scols_column_is_right(column) ? "--:" : "---");
		else
			append(&text, "|", "%s%s%s", gap, scols_cell_get_data(row < 0 ?
			       scols_column_get_header(column) : scols_line_get_cell(line, i)), gap);
	}
	return text;
}

/* A row that is too wide does without its spaces. */
static void print_markdown(struct grid *grid)
{
	fputc('\n', grid->out->file);
	for (long row = -2; row <= (long)scols_table_get_nlines(grid->table); row++) {
		char *wide __free = markdown_row(grid, row, " "), *tight __free = markdown_row(grid, row, "");
		size_t room = grid->out->width - 2;

		fprintf(grid->out->file, "|%s|\n",
			text_width(wide) > room && text_width(tight) <= room ? tight : wide);
	}
	grid_discard(grid);
}

/* Prints it after a blank line, unless it has no rows, and empties it. */
void grid_print(struct grid *grid)
{
	char *text __free = NULL, *rest, *line;

	if (grid->table && grid->out->markdown)
		print_markdown(grid);
	text = lay_out(grid);
	rest = text;
	while ((line = strsep(&rest, "\n"))) {
		size_t len = strlen(line);

		while (len && line[len - 1] == ' ')
			line[--len] = '\0';
		if (line == text)
			output_heading(grid->out, BOLD, line, "");
		else if (len || rest)
			fprintf(grid->out->file, "%s\n", line);
	}
}
