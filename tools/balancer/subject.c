// SPDX-License-Identifier: GPL-2.0
/* Why the balancer left pages where they were, and where its hint faults were taken. */
#include "core/render/sections.h"

#define LISTED_NODES 12

static void put_obstacle(struct grid *grid, const char *stage, const char *cause, u64 pages)
{
	if (!pages)
		return;
	grid_cell(grid, "WHY PAGES STAYED", "%s", stage);
	grid_cell(grid, "CAUSE", "%s", cause);
	grid_figure(grid, ">PAGE ATTEMPTS", UNIT_COUNT, pages);
}

static void render_stayed(const struct view *view)
{
	static const struct {
		const char *name, *label;
	} stages[] = {
		{ "refused", "refused before migration" }, { "failed", "failed in migration" },
	}, obstacles[] = {
		{ "node_full", "the destination was full" }, { "shared", "shared by processes" },
		{ "dirty", "dirty file pages" }, { "busy", "busy, pinned or no huge page free" },
	};

	put_obstacle(view->grid, stages[0].label, "the kernel's rate limit",
		     sum_rows(row, view->window, stayed, limited_pages, true));
	for_each_in(stage, stages) {
		for_each_in(cause, obstacles) {
			u64 pages = 0;

			for_each_row(row, view->window, stayed)
				if (same(row->stage, stage->name) && same(row->cause, cause->name) &&
				    !is_refused_promotion(view->window, row))
					pages += minus(row->pages, row->limited_pages);
			put_obstacle(view->grid, stage->label, cause->label, pages);
		}
	}
}

static void render_locality(const struct view *view)
{
	size_t listed = 0;

	for_each_row(node, view->window, node) {
		s64 id = node->id;
		struct snapshot own = snapshot_where(view->window, TABLE_hint, "cpu_node", id);
		const struct hint_row *remote = max_row(row, &own, hint, count, row->memory_node != id);
		u64 count = sum_rows(row, &own, hint, count, true);

		if (!count || listed++ >= LISTED_NODES)
			continue;
		grid_cell(view->grid, "HINT FAULTS BY CPU", "node %lld", id);
		grid_figure(view->grid, ">COUNT", UNIT_COUNT, count);
		grid_cell(view->grid, ">LOCAL", "%s", !node->memory_bytes ? "no local memory" :
			  view->sum->top_unscanned ? "not scanned" :
			  show_share(GET(view->window, hint, id, id)->count, count).s);
		grid_cell(view->grid, "REMOTE ONES MOSTLY", "%s",
			  remote ? phrase("on node %lld", remote->memory_node).s : "");
	}
	if (listed > LISTED_NODES)
		grid_cell(view->grid, "HINT FAULTS BY CPU", "%zu more", listed - LISTED_NODES);
}

const struct subject balancer_subject = {
	.sections = {
		{ CHAPTER_OUTCOMES, render_stayed },
		{ CHAPTER_BALANCER, render_locality },
	},
};
