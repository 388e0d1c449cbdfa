// SPDX-License-Identifier: GPL-2.0
/* The text report's memory tiers. */
#include "core/render/grid.h"
#include "core/render/render.h"

#define COMMAND_COLUMNS 15

struct phrase describe_tiers(const struct snapshot *window)
{
	char *list __free = NULL;

	for_each_row(tier, window, tier)
		append(&list, ", then ", "%s", tier->nodes);
	return phrase("nodes %s", list ?: "");
}

static struct phrase mib(const struct summary *sum, u64 pages)
{
	return text_mib(pages * sum->page_size);
}

void render_tier_summary(const struct output *out, const struct report *report)
{
	const struct summary *sum = &report->summary;
	const struct tier_moves_row *moves = &sum->tiers;

	if (sum->tiered && has(sum, FIGURE_ROUTES))
		output_wrap(out, "Between the top tier and %s, %s MiB were promoted and %s MiB demoted%s",
			    slow_nodes(&report->window).s, mib(sum, moves->promoted_pages).s,
			    mib(sum, moves->demoted_pages).s, !moves->demoted_pages ? "" :
			    phrase(". Demotion took %s, which is no part of the stall",
				   text_ns(moves->demoted_ns).s).s);
}

static void put_moves(struct grid *grid, const char *label, u64 pages, u64 ns)
{
	grid_cell(grid, "TIERS", "%s", label);
	grid_figure(grid, ">MiB", UNIT_PAGES, pages);
	grid_figure(grid, ">PAGES", UNIT_COUNT, pages);
	grid_figure(grid, ">TIME", UNIT_NS, ns);
}

static void render_moves(const struct output *out, const struct summary *sum)
{
	const struct tier_moves_row *moves = &sum->tiers;
	struct grid grid = { out, sum };

	put_moves(&grid, "promoted", moves->promoted_pages, moves->promoted_ns);
	if (has(sum, FIGURE_TIERING)) {
		put_moves(&grid, "demoted by kswapd", moves->kswapd_pages, moves->kswapd_ns);
		put_moves(&grid, "demoted by processes",
			  minus(moves->demoted_pages, moves->kswapd_pages),
			  minus(moves->demoted_ns, moves->kswapd_ns));
	} else {
		put_moves(&grid, "demoted", moves->demoted_pages, moves->demoted_ns);
	}
	if (moves->other_pages)
		put_moves(&grid, "otherwise between tiers", moves->other_pages, moves->other_ns);
	put_moves(&grid, "within a tier", moves->within_pages, moves->within_ns);
	grid_print(&grid);
}

static void explain_moves(const struct output *out, const struct report *report)
{
	const struct snapshot *window = &report->window;
	const struct summary *sum = &report->summary;
	const struct tier_moves_row *moves = &sum->tiers;

	output_wrap(out, "Fastest first, the tiers are %s%s.", describe_tiers(window).s,
		    sum_rows(tier, window, tier, inferred, true) ? ", going by which have CPUs" : "");
	if (moves->back_up_pages || moves->back_down_pages)
		output_wrap(out, "Within %s, %s MiB came back up and %s MiB went back down%s.",
			    text_ns(GET(window, module)->pingpong_ms * NS_PER_MS).s,
			    mib(sum, moves->back_up_pages).s, mib(sum, moves->back_down_pages).s,
			    GET(window, pingpong)->sampled_moves ? " (estimated from a sample)" : "");
	if (moves->candidate_pages)
		output_wrap(out, "The kernel found %llu pages hot enough to promote, counting each attempt%s.",
			    moves->candidate_pages, !moves->rate_limited_pages ? "" :
			    phrase("; its rate limit held back at least %llu", moves->rate_limited_pages).s);
	if (moves->top_full_pages)
		output_wrap(out, "Promotions found the top tier full %llu times, counting each base page at each attempt.%s",
			    moves->top_full_pages,
			    !mode_has(window, MODE_TIERING) || !moves->demoted_pages ? "" :
			    " That is normal: kswapd then demotes to make room, and a page that stays hot is tried again.");
}

static void render_movers(const struct output *out, const struct report *report)
{
	struct grid grid = { out, &report->summary };
	struct payer *payers __free = report_processes(report, &by_weight, 0);
	size_t listed = 0;

	for (struct payer *payer = payers; !payer->other; payer++) {
		const struct process_row *row = &payer->row;

		if (!row->promoted_pages && !row->demoted_pages)
			continue;
		grid_cell(&grid, ">PID", "%lld", row->pid);
		grid_name(&grid, "COMMAND", row->comm, COMMAND_COLUMNS);
		grid_figure(&grid, ">MiB PROMOTED", UNIT_PAGES, row->promoted_pages);
		grid_figure(&grid, ">PROMOTING", UNIT_NS, row->promoted_ns);
		grid_figure(&grid, ">MiB DEMOTED", UNIT_PAGES, row->demoted_pages);
		grid_figure(&grid, ">DEMOTING", UNIT_NS, row->demoted_ns);
		if (++listed == out->max_payers)
			break;
	}
	grid_print(&grid);
}

void render_tiers(const struct output *out, const struct report *report)
{
	if (!report->summary.tiered || !has(&report->summary, FIGURE_ROUTES))
		return;
	render_moves(out, &report->summary);
	explain_moves(out, report);
	render_movers(out, report);
}
