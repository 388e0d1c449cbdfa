// SPDX-License-Identifier: GPL-2.0
/* The text report's migrations and nodes. */
#include "core/render/sections.h"

/* More columns than this would not fit. */
#define MAX_GRID_NODES 8
#define LISTED_FLOWS 5
#define LISTED_FLOWS_ALONE 12

static void render_grid(const struct output *out, const struct report *report)
{
	const struct snapshot *window = &report->window;
	struct grid grid = { out, &report->summary };

	for_each_row(src, window, node) {
		if (!src->memory_bytes)
			continue;
		grid_cell(&grid, "MiB MOVED", "from %lld", src->id);
		for_each_row(dst, window, node) {
			u64 pages = pages_between(window, src->id, dst->id);

			grid.dashes = src == dst && !pages;
			if (dst->memory_bytes)
				grid_figure(&grid, phrase(">%7s", phrase("to %lld", dst->id).s).s,
					    UNIT_PAGES, pages);
		}
	}
	grid_print(&grid);
}

struct flow {
	const struct pair_row *pair;
	u64 pages;
};

static int busier_first(const void *a, const void *b)
{
	return COMPARE(((const struct flow *)b)->pages, ((const struct flow *)a)->pages);
}

static void render_flows(const struct output *out, const struct report *report, size_t limit)
{
	const struct snapshot *window = &report->window;
	struct flow *flows __free = must(calloc(ROWS(window, migration) + 1, sizeof(*flows)));
	struct grid grid = { out, &report->summary };
	size_t count = 0;
	u64 rest = 0;

	/* The rows are sorted by pair. */
	for_each_row(row, window, migration) {
		const struct pair_row *pair =
			snapshot_find(window, TABLE_pair,
				      &(struct pair_row) { row->src, row->dst });

		if (!pair)
			continue;
		if (!count || flows[count - 1].pair != pair)
			flows[count++].pair = pair;
		flows[count - 1].pages += row->pages;
	}
	qsort(flows, count, sizeof(*flows), busier_first);
	for_each(flow, flows, MIN(count, limit)) {
		struct latency latency = latency_of_pair(window, flow->pair);

		grid_cell(&grid, "BUSIEST FLOWS", "%lld->%lld", flow->pair->src, flow->pair->dst);
		grid_figure(&grid, ">MiB", UNIT_PAGES, flow->pages);
		grid_figure(&grid, ">FOLIOS", UNIT_COUNT, flow->pair->count);
		grid_percentiles(&grid, &latency);
		grid_figure(&grid, ">TOTAL", UNIT_NS, flow->pair->total_ns);
		grid_figure_if(&grid, ">MiB BACK", UNIT_PAGES, flow->pair->pingpong_pages,
			       FIGURE_PINGPONG);
	}
	for (size_t i = limit; i < count; i++)
		rest += flows[i].pages;
	if (count > limit) {
		grid_cell(&grid, "BUSIEST FLOWS", "%zu more", count - limit);
		grid_figure(&grid, ">MiB", UNIT_PAGES, rest);
	}
	grid_print(&grid);
}

/* On one screen there is room for the grid or the flows, and only if pages changed their node. */
void render_matrix(const struct output *out, const struct report *report)
{
	const struct summary *sum = &report->summary;
	bool fits = sum->memory_nodes <= MAX_GRID_NODES;

	if (!out->brief && !has(sum, FIGURE_ROUTES)) {
		output_wrap(out, "\nMiB MOVED %s",
			    figure_missing(&report->window, FIGURE_ROUTES).s);
		return;
	}
	if (out->brief ? !sum->crossed_pages : sum->memory_nodes < 2)
		return;
	if (fits)
		render_grid(out, report);
	if (!fits || !out->brief)
		render_flows(out, report, fits || out->brief ? LISTED_FLOWS : LISTED_FLOWS_ALONE);
}

/* What the table of reasons has no column for. */
static void explain_reasons(const struct output *out, const struct report *report)
{
	const struct summary *sum = &report->summary;

	for_each_row(row, &report->window, calls) {
		if (row->unplaced_pages && has(sum, FIGURE_ROUTES))
			output_wrap(out, "On no route, and so not in the matrix: %llu pages (%s MiB) of %s. The kernel also counts as moved what is freed on the way, such as the unused part of a huge page that it splits.",
				    row->unplaced_pages,
				    text_mib(row->unplaced_pages * sum->page_size).s, row->reason);
		if (row->mmu_notifier_ns)
			output_wrap(out, "MMU notifiers took %s of the time of the %s migrations",
				    text_ns(row->mmu_notifier_ns).s, row->reason);
		if (row->uncounted_pages)
			output_wrap(out, "/proc/vmstat does not count %llu pages that were moved for %s",
				    row->uncounted_pages, row->reason);
	}
}

void render_reasons(const struct output *out, const struct report *report)
{
	const struct snapshot *window = &report->window;
	struct grid grid = { out, &report->summary };

	for_each_row(calls, window, calls) {
		const char *reason = calls->reason;
		u64 pages = pages_in_all(window, reason);

		grid_cell(&grid, "BY REASON", "%s", reason);
		grid_figure(&grid, ">MiB", UNIT_PAGES, pages);
		grid_figure(&grid, ">PAGES", UNIT_COUNT, pages);
		grid_figure(&grid, ">FAILED", UNIT_COUNT, calls->failed_pages);
		grid_figure(&grid, ">CALLS", UNIT_COUNT, calls->count);
		grid_figure(&grid, ">TIME", UNIT_NS, time_of_moves(window, reason));
	}
	grid_print(&grid);
	explain_reasons(out, report);
	if (max_row(row, window, latency, count, latency_of_reason(window, row).batches))
		output_wrap(out, "Folios that one call moved together each count with an equal share of its time. Percentiles are shown only if there were enough such calls.");
}
