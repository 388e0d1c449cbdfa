// SPDX-License-Identifier: GPL-2.0
/* Where the time of events went, and what the faults did. */
#include "findings/findings.h"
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

static void render_cause_table(const struct output *out, const struct report *report)
{
	char *unmeasured __free = NULL;
	const struct snapshot *window = &report->window;
	struct grid grid = { out, &report->summary };

	for (enum whose whose = HOST; whose <= GUESTS; whose++)
		for_each_class(class)
			put_causes(&grid, phrase("%s%s", whose == HOST ? "" : "guest ",
						 describe_class(class, whose, NULL).s).s,
				   sum_faults(window, whose, class->name, NULL).causes);
	put_causes(&grid, "scans", GET(window, scanner)->causes);
	put_causes(&grid, "moves outside faults", GET(window, balancer)->causes);
	put_causes(&grid, "throttling", GET(window, throttle)->causes);
	put_causes(&grid, "collapses", GET(window, collapse)->causes);
	grid_print(&grid);
	for_each_cause(cause)
		if (!has(&report->summary, FIGURE_CAUSE(cause)))
			append(&unmeasured, ", ", "%s", cause_label(cause));
	if (unmeasured)
		output_wrap(out, "Unavailable on this kernel, and so shown as unknown: %s",
			    unmeasured);
}

static void render_causes(const struct output *out, const struct report *report)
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
}

DECLARE_RULES(causes);

const struct subject causes_subject = {
	.rules = causes_rules,
	.sections = {
		{ CHAPTER_CAUSES, render_causes },
	},
};
