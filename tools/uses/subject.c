// SPDX-License-Identifier: GPL-2.0
/* The rows of uses and looks, on their way into a report. */
#include "uses/uses.h"

/* A long report keeps at least so many rows of each. */
#define MAX_USES 8192

DEFINE_TABLES(USES_TABLES)

static void add(struct report *report, const struct snapshot *window, bool skipped)
{
	/* A node that only gave or lost pages has a row without samples. */
	if (ROWS(&report->window, use) > 2 * MAX_USES)
		keep_rows(row, &report->window, use, MAX_USES,
			  row->pages + row->spilled_pages + row->left_pages + row->given_pages);
	if (ROWS(&report->window, look) > 2 * MAX_USES)
		keep_rows(row, &report->window, look, MAX_USES, row->pages);
}

const struct subject uses_subject = {
	.sections = {
		{ CHAPTER_SITES, render_uses, .json = json_add_uses },
		{ CHAPTER_BALANCER, render_unreached },
	},
	.add = add,
};
