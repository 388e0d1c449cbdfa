// SPDX-License-Identifier: GPL-2.0
/* Huge pages: what a first touch of one costs, their splits, and collapses into them. */
#include "evidence/estimate.h"
#include "core/render/grid.h"
#include "core/render/text.h"
#include "findings/findings.h"
#include "thp/thp.h"

DEFINE_TABLES(THP_TABLES)

static void reconcile(struct snapshot *window)
{
	for_each_row(row, window, collapse)
		fit_causes(row->causes, row->total_ns);
}

/* It is no finding: huge pages that get used are meant to take most of the fault time. */
static void render_thp_price(const struct output *out, const struct report *report)
{
	struct latency huge = sum_faults(&report->window, "thp_alloc", NULL);
	struct latency minor = sum_faults(&report->window, "minor", NULL);
	const struct summary *sum = &report->summary;
	double minors = estimate_percentile(&huge.hist, 50).value /
			estimate_percentile(&minor.hist, 50).value;

	if (minors >= 2 && huge_pages_dominate(&report->window, sum))
		output_wrap(out, "A typical huge first touch took as long as %.0f typical minor faults. It saves one for each of its %llu pages that gets used, which is not measured.",
			    minors, sum->thp_pages);
}

static void render_splits(const struct output *out, const struct report *report)
{
	struct grid grid = { out, &report->summary };

	for_each_row(row, &report->window, thp_split)
		grid_fields(&grid, TABLE_thp_split, row);
	grid_print(&grid);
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

static const struct section sections[] = {
	{ CHAPTER_FAULTS, render_thp_price },
	{ CHAPTER_CAUSES, render_splits },
	{ CHAPTER_CAUSES, render_collapses },
	{}
};

extern const struct rule thp_rules[];

const struct subject thp_subject = {
	.rules = thp_rules,
	.sections = sections,
	.add_tables = add_tables,
	.reconcile = reconcile,
};
