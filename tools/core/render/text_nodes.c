// SPDX-License-Identifier: GPL-2.0
/* The text report's migrations and nodes. */
#include "core/render/sections.h"

/* More columns than this would not fit. */
#define MAX_GRID_NODES 8
#define LISTED_FLOWS 5
#define LISTED_FLOWS_ALONE 12

static void render_grid(const struct view *view)
{
	for_each_row(src, view->window, node) {
		if (!src->memory_bytes)
			continue;
		grid_cell(view->grid, "MiB MOVED", "from %lld", src->id);
		for_each_row(dst, view->window, node) {
			u64 pages = pages_between(view->window, src->id, dst->id);
			struct phrase to = phrase("to %lld", dst->id);

			view->grid->dashes = src == dst && !pages;
			if (dst->memory_bytes)
				grid_figure(view->grid, phrase(">%7s", to.s).s, UNIT_PAGES, pages);
		}
	}
	grid_print(view->grid);
}

static void render_flows(const struct view *view, size_t limit)
{
	struct migration_row *flows __free = NULL, *last = NULL;
	size_t count = 0;
	u64 rest = 0;

	/* The rows are sorted by pair, and start with a pair's keys. */
	for_each_row(row, view->window, migration) {
		if (last && last->src == row->src && last->dst == row->dst)
			last->pages += row->pages;
		else if (snapshot_find(view->window, TABLE_pair, row))
			last = memcpy(push(flows, count), row, sizeof(*row));
	}
	if (!count)
		return;
	SORT_BY(flows, count, pages);
	for_each(flow, flows, MIN(count, limit)) {
		const struct pair_row *pair = GET(view->window, pair, flow->src, flow->dst);
		struct latency latency = latency_of_pair(view->window, view->window, pair);

		grid_cell(view->grid, "BUSIEST FLOWS", "%lld->%lld", flow->src, flow->dst);
		grid_figure(view->grid, ">MiB", UNIT_PAGES, flow->pages);
		grid_figure(view->grid, ">FOLIOS", UNIT_COUNT, pair->count);
		grid_percentiles(view->grid, &latency);
		grid_figure(view->grid, ">TOTAL", UNIT_NS, pair->total_ns);
		grid_figure_if(view->grid, ">MiB BACK", UNIT_PAGES, pair->pingpong_pages,
			       FIGURE_PINGPONG);
	}
	for (size_t i = limit; i < count; i++)
		rest += flows[i].pages;
	if (count > limit) {
		grid_cell(view->grid, "BUSIEST FLOWS", "%zu more", count - limit);
		grid_figure(view->grid, ">MiB", UNIT_PAGES, rest);
	}
}

/* On one screen there is room for the grid or the flows, and only if pages changed their node. */
void render_matrix(const struct view *view)
{
	bool fits = view->sum->memory_nodes <= MAX_GRID_NODES;

	if (!has(view->sum, FIGURE_DETAIL))
		return;
	if (!view->out->brief && !has(view->sum, FIGURE_ROUTES)) {
		say(view, "\nMiB MOVED %s", figure_missing(view->window, FIGURE_ROUTES).s);
		return;
	}
	if (view->out->brief ? !view->sum->crossed_pages : view->sum->memory_nodes < 2)
		return;
	if (fits)
		render_grid(view);
	if (!fits || !view->out->brief)
		render_flows(view, fits || view->out->brief ? LISTED_FLOWS : LISTED_FLOWS_ALONE);
}

/* What the table of reasons has no column for. */
static void explain_reasons(const struct view *view)
{
	for_each_row(row, view->window, calls) {
		if (row->unplaced_pages && has(view->sum, FIGURE_ROUTES))
			say(view, "On no route, and so not in the matrix: %llu pages (%s MiB) of %s. The kernel also counts as moved what is freed on the way, such as the unused part of a huge page that it splits.",
			    row->unplaced_pages,
			    show_mib(view->sum, row->unplaced_pages).s, row->reason);
		if (row->others_pages)
			say(view, "Threads outside this scope moved %llu of its pages for %s. Their calls and failures are not counted here.",
			    row->others_pages, row->reason);
		if (row->mmu_notifier_ns)
			say(view, "MMU notifiers took %s of the time of the %s migrations",
			    text_ns(row->mmu_notifier_ns).s, row->reason);
		if (row->uncounted_pages)
			say(view, "/proc/vmstat does not count %llu pages that were moved for %s",
			    row->uncounted_pages, row->reason);
	}
}

void render_reasons(const struct view *view)
{
	const struct snapshot *window = view->window;

	for_each_row(calls, window, calls) {
		const char *reason = calls->reason;
		u64 pages = pages_in_all(window, reason);

		grid_cell(view->grid, "BY REASON", "%s", reason);
		grid_figure(view->grid, ">MiB", UNIT_PAGES, pages);
		grid_figure(view->grid, ">PAGES", UNIT_COUNT, pages);
		grid_figure(view->grid, ">FAILED", UNIT_COUNT, calls->failed_pages);
		grid_figure(view->grid, ">CALLS", UNIT_COUNT, calls->count);
		grid_figure(view->grid, ">TIME", UNIT_NS, time_of_moves(window, reason));
	}
	explain_reasons(view);
	if (max_row(row, window, latency, count, latency_of_reason(window, row).batches))
		say(view, "Folios that one call moved together each count with an equal share of its time. Percentiles are shown only if there were enough such calls.");
}
