// SPDX-License-Identifier: GPL-2.0
/* The rows of uses and looks, on their way into a report. */
#include "uses/uses.h"

/* A long report keeps at least so many rows of each. */
#define MAX_USES 8192

DEFINE_TABLES(USES_TABLES)

/* A node that only gave or lost pages has a row without samples. */
static u64 weight_of_use(const void *use, const void *unused)
{
	const struct use_row *row = use;

	return row->pages + row->spilled_pages + row->left_pages + row->given_pages;
}

static u64 weight_of_look(const void *look, const void *unused)
{
	return ((const struct look_row *)look)->pages;
}

static void add(struct report *report, const struct snapshot *window, bool skipped)
{
	if (ROWS(&report->window, use) > 2 * MAX_USES)
		snapshot_keep(&report->window, TABLE_use, MAX_USES, weight_of_use, NULL);
	if (ROWS(&report->window, look) > 2 * MAX_USES)
		snapshot_keep(&report->window, TABLE_look, MAX_USES, weight_of_look, NULL);
}

const struct subject uses_subject = {
	.sections = {
		{ CHAPTER_SITES, render_uses, .json = json_add_uses },
		{ CHAPTER_BALANCER, render_unreached },
	},
	.add = add,
};
