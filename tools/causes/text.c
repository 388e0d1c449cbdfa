// SPDX-License-Identifier: GPL-2.0
/* The text report's causes and kinds, and the work outside faults. */
#include "core/render/grid.h"
#include "core/render/render.h"

/* For the longest label and the total. */
#define FIXED_COLUMNS 28

const char *describe_main_cause(const struct summary *summary, const u64 *ns)
{
	enum nc_cause most = cause_most(ns);

	return has(summary, FIGURE_COST) && ns[most] ? cause_label(most) : "-";
}

static void put_causes(struct grid *grid, const char *label, const u64 *ns)
{
	u64 total_ns = 0;

	for_each_cause(cause)
		total_ns += ns[cause];
	if (!total_ns)
		return;
	grid_cell(grid, "CAUSES", "%s", label);
	grid_figure(grid, ">TOTAL", UNIT_NS, total_ns);
	grid_cell(grid, "LARGEST FIRST", "%s",
		  causes_describe(ns, minus(grid->out->width, FIXED_COLUMNS)).s);
}

static void render_cause_table(const struct output *out, const struct report *report)
{
	char *untold __free = NULL;
	const struct snapshot *window = &report->window;
	struct grid grid = { out, &report->summary };

	for_each_in(table, fault_tables) {
		for (const struct fault_class *class = fault_classes; class->name; class++) {
			u64 ns[NC_CAUSES] = {};

			sum_causes_of(ns, window, *table, class->name, NULL);
			put_causes(&grid, phrase("%s%s", *table == TABLE_fault ? "" : "guest ",
						 describe_class(class, *table).s).s, ns);
		}
	}
	put_causes(&grid, "scans", GET(window, scanner)->causes);
	put_causes(&grid, "moves outside faults", GET(window, balancer)->causes);
	put_causes(&grid, "throttling", GET(window, throttle)->causes);
	put_causes(&grid, "collapses", GET(window, collapse)->causes);
	grid_print(&grid);
	for_each_cause(cause)
		if (!has(&report->summary, FIGURE_CAUSE(cause)))
			append(&untold, ", ", "%s", cause_label(cause));
	if (untold)
		output_wrap(out, "Unavailable on this kernel, and so shown as unknown: %s", untold);
}

static void render_collapses(const struct output *out, const struct report *report)
{
	const struct collapse_row *row = GET(&report->window, collapse);
	const struct summary *sum = &report->summary;

	if (row->count)
		output_wrap(out, "\nCollapses into huge pages: %s MiB, in %llu tries; their time %s",
			    text_mib(row->pages * sum->page_size).s, row->count,
			    has(sum, FIGURE_COLLAPSE_TIME) ? phrase("was %s", text_ns(row->total_ns).s).s :
			    "is unavailable");
}

void render_causes(const struct output *out, const struct report *report)
{
	struct phrase missing = figure_missing(&report->window, FIGURE_SWITCHES);
	struct grid grid = { out, &report->summary };

	if (has(&report->summary, FIGURE_COST))
		render_cause_table(out, report);
	else
		output_wrap(out, "\nCAUSES %s", *missing.s ? missing.s : "off");
	for_each_row(row, &report->window, fault_kind)
		grid_fields(&grid, TABLE_fault_kind, row);
	grid_print(&grid);
	for_each_row(row, &report->window, thp_split)
		grid_fields(&grid, TABLE_thp_split, row);
	grid_print(&grid);
	render_collapses(out, report);
}
