// SPDX-License-Identifier: GPL-2.0
/* The text report's fates and break-even. */
#include <math.h>

#include "model/evidence.h"
#include "model/worth.h"
#include "render/grid.h"
#include "render/render.h"

#define LISTED_ROUTES 12
#define COMMAND_COLUMNS 15

void render_worth(const struct output *out, const struct report *report)
{
	char *text __free = worth_describe(&report->window, &report->summary);

	if (text)
		output_wrap(out, "%s%s", text,
			    !same(figure_missing(&report->window, FIGURE_FATES).s, "off") ? "" :
			    " --probes default,fates shows what became of the pages.");
}

static void put_fates(struct grid *grid, struct fate_row fates, bool sampled)
{
	grid_figure(grid, ">MOVED", UNIT_COUNT, fates.moved_pages);
	grid_figure(grid, ">AGAIN", UNIT_COUNT, fates.moved_again_pages);
	grid_figure(grid, ">FREED", UNIT_COUNT, fates.freed_pages);
	grid_figure(grid, ">KEPT", UNIT_COUNT, fates.kept_pages);
	grid_figure(grid, ">PENDING", UNIT_COUNT, fates_pending(&fates));
	if (sampled)
		grid_figure(grid, ">ERROR", UNIT_COUNT, fates_error(&fates));
}

static void render_process_fates(const struct output *out, const struct report *report,
				 bool sampled)
{
	struct grid grid = { out };
	struct payer *payers __free = report_processes(report, NULL, out->max_payers);

	for (struct payer *payer = payers; !payer->other; payer++) {
		struct fate_row fates = fates_of_process(&payer->row);

		if (!memcmp(&fates, &(struct fate_row) {}, sizeof(fates)))
			continue;
		grid_cell(&grid, ">PID", "%lld", payer->row.pid);
		grid_name(&grid, "COMMAND", payer->row.comm, COMMAND_COLUMNS);
		put_fates(&grid, fates, sampled);
	}
	grid_print(&grid);
}

static void render_fates(const struct output *out, const struct report *report,
			 const struct break_even_row *routes, size_t count)
{
	struct fate_row all = fates_sum(&report->window, ALL_FATES);
	struct grid grid = { out };

	if (!ROWS(&report->window, fate))
		return;
	for_each(route, routes, count) {
		grid_cell(&grid, "FATE OF PAGES", "%lld->%lld", route->src, route->dst);
		put_fates(&grid,
			  fates_sum(&report->window, (struct fate_filter) { route->src, route->dst }),
			  all.fate_variance);
	}
	grid_cell(&grid, "FATE OF PAGES", "all");
	put_fates(&grid, all, all.fate_variance);
	grid_print(&grid);
	if (all.freed_at_exit_pages)
		output_wrap(out, "Freed as their process ended: %llu", all.freed_at_exit_pages);
	if (all.kept_local_pages || all.kept_remote_pages)
		output_wrap(out, "Kept, and next hinted: %llu locally, %llu remotely",
			    all.kept_local_pages, all.kept_remote_pages);
	if (all.fate_variance)
		output_wrap(out, "The fates are estimated from a sample. Each is within ERROR pages of the truth, 95 times in 100; a larger max_fates narrows that.");
	render_process_fates(out, report, all.fate_variance);
}

static struct phrase show_saving(double ns)
{
	if (isnan(ns))
		return phrase("-");
	return ns ? phrase("%s%s", ns < 0 ? "-" : "", text_ns((u64)fabs(ns)).s) : phrase("nothing");
}

void render_worth_tables(const struct output *out, const struct report *report)
{
	size_t count;
	struct break_even_row *routes __free =
		break_evens(&report->window, &report->summary, &count);
	struct grid grid = { out };

	count = MIN(count, LISTED_ROUTES);
	render_fates(out, report, routes, count);
	for_each(route, routes, count) {
		if (!enough(route->pages) || isnan(route->page_cost_ns))
			continue;
		grid_cell(&grid, "BREAK-EVEN", "%lld->%lld", route->src, route->dst);
		grid_figure(&grid, ">PAGES", UNIT_COUNT, route->pages);
		grid_figure(&grid, ">A PAGE COST", UNIT_NS, (u64)route->page_cost_ns);
		grid_cell(&grid, ">A MISS SAVES", "%s", show_saving(route->saving_ns).s);
		grid_cell(&grid, ">MISSES TO PAY", "%s", isnan(route->saving_ns) ? "-" :
			  isnan(route->misses) ? "never" : text_number(route->misses).s);
	}
	grid_print(&grid);
}
