// SPDX-License-Identifier: GPL-2.0
/* Where the time of events went, and what the faults did. */
#include "core/render/sections.h"
#include "thp/thp.h"

/* For the longest label and the total. */
#define FIXED_COLUMNS 28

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

static void render_cause_table(const struct view *view)
{
	char *unmeasured __free = NULL;

	for (enum whose whose = HOST; whose <= GUESTS; whose++)
		for_each_class(class)
			put_causes(view->grid, phrase("%s%s", whose == HOST ? "" : "guest ",
						      describe_class(class, whose, NULL).s).s,
				   sum_faults(view->window, whose, class->name, NULL).causes);
	if (!has(view->sum, FIGURE_DETAIL))
		put_causes(view->grid, "all faults", view->sum->fault_causes);
	put_causes(view->grid, "scans", GET(view->window, scanner)->causes);
	put_causes(view->grid, "moves outside faults", GET(view->window, balancer)->causes);
	put_causes(view->grid, "throttling", GET(view->window, throttle)->causes);
	put_causes(view->grid, "collapses", GET(view->window, collapse)->causes);
	grid_print(view->grid);
	for_each_cause(cause)
		if (!has(view->sum, FIGURE_CAUSE(cause)))
			append(&unmeasured, ", ", "%s", cause_label(cause));
	if (unmeasured)
		say(view, "Unavailable on this kernel, and so shown as unknown: %s", unmeasured);
}

static void render_causes(const struct view *view)
{
	struct phrase missing = figure_missing(view->window, FIGURE_SWITCHES);

	if (has(view->sum, FIGURE_COST))
		render_cause_table(view);
	else
		say(view, "\nCAUSES %s", *missing.s ? missing.s : "off");
	for_each_row(row, view->window, fault_kind)
		grid_fields(view->grid, TABLE_fault_kind, row);
}

const struct subject causes_subject = {
	.sections = {
		{ CHAPTER_CAUSES, render_causes },
	},
};
