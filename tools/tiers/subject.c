// SPDX-License-Identifier: GPL-2.0
/* Memory tiers: finds them, and shows what moved between them. */
#include <glob.h>

#include "core/collect/system.h"
#include "findings/findings.h"
#include "tiers/tiers.h"

DEFINE_TABLES(TIERS_TABLES)

/* From 5.15 to 6.0, a kernel that demotes does not list its tiers. */
static void find_tiers(struct snapshot *snapshot)
{
	struct tier_row tier = {};
	glob_t found;

	if (glob(system_path(PATH_TIERS "/memory_tier[0-9]*").s, 0, NULL, &found)) {
		if (system_has(PATH_DEMOTION))
			tiers_by_cpus(snapshot);
		return;
	}
	for_each(path, found.gl_pathv, found.gl_pathc) {
		const char *dir = strrchr(*path, '/');

		tier.id = strtoll(dir + strlen("/memory_tier"), NULL, 10);
		COPY_SETTING(tier.nodes, phrase(PATH_TIERS "%s/nodelist", dir).s, "");
		if (*tier.nodes)
			snapshot_put(snapshot, TABLE_tier, &tier);
	}
	globfree(&found);
}

static void reconcile(struct snapshot *window)
{
	tiers_infer(window);
	for_each_row(row, window, demotion) {
		cap(&row->pages, pages_moved(window, DEMOTION));
		cap(&row->total_ns, time_of_moves(window, DEMOTION));
	}
}

static void compare_with_vmstat(struct report *report, const struct tier_moves_row *tiers)
{
	const struct snapshot *window = &report->window;
	struct vmstat_check all[] = {
		{ "pgpromote_success", "promoted", tiers->promoted_pages, FIGURE_TIERING, false,
		  "those of mode 1, and before Linux 5.18 all" },
		{ "pgdemote_kswapd", "demoted by kswapd", tiers->kswapd_pages, FIGURE_TIERING },
		{ "pgdemote_direct,pgdemote_khugepaged,pgdemote_proactive", "demoted by others",
		  GET(window, demotion, "process")->pages, FIGURE_TIERING },
	};

	vmstat_compare(&report->checks, window, &report->summary, all, ARRAY_SIZE(all));
}

static void finish(struct report *report)
{
	struct tier_moves_row *moves = report_tier_moves(report);

	if (!report->summary.tiered)
		return;
	*moves = sum_tier_moves(&report->window);
	for_each_row(row, &report->window, process) {
		cap(&row->promoted_pages, moves->promoted_pages);
		cap(&row->promoted_ns, moves->promoted_ns);
		cap(&row->demoted_pages, moves->demoted_pages);
		cap(&row->demoted_ns, moves->demoted_ns);
	}
	compare_with_vmstat(report, moves);
}

static struct phrase mib(const struct summary *sum, u64 pages)
{
	return text_mib(pages * sum->page_size);
}

static void render_tier_summary(const struct output *out, const struct report *report)
{
	const struct summary *sum = &report->summary;
	const struct tier_moves_row *moves = report_tier_moves(report);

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

static void render_moves(const struct output *out, const struct report *report)
{
	const struct summary *sum = &report->summary;
	const struct tier_moves_row *moves = report_tier_moves(report);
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
	const struct tier_moves_row *moves = report_tier_moves(report);

	output_wrap(out, "Fastest first, the tiers are %s%s.", describe_tiers(window).s,
		    sum_rows(tier, window, tier, inferred, true) ? ", going by which have CPUs" : "");
	if (moves->back_up_pages || moves->back_down_pages)
		output_wrap(out, "Within %s, %s MiB came back up and %s MiB went back down%s.",
			    text_ns(GET(window, module)->pingpong_ms * NS_PER_MS).s,
			    mib(sum, moves->back_up_pages).s, mib(sum, moves->back_down_pages).s,
			    describe_sampling(window));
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
	struct payer *payers __free = payers_list(report, false, &by_weight, 0);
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

static void render_tiers(const struct output *out, const struct report *report)
{
	if (!report->summary.tiered || !has(&report->summary, FIGURE_ROUTES))
		return;
	render_moves(out, report);
	explain_moves(out, report);
	render_movers(out, report);
}

static void add_json(struct json_object *document, const struct report *report)
{
	const struct summary *sum = &report->summary;

	json_add(document, "tier_moves", !sum->tiered || !has(sum, FIGURE_ROUTES) ? NULL :
		 json_row(TABLE_tier_moves, report_tier_moves(report), sum->measured));
}

DECLARE_RULES(tiers);

const struct subject tiers_subject = {
	.rules = tiers_rules,
	.sections = {
		{ UNDER_BALANCING, render_tier_summary },
		{ CHAPTER_OUTCOMES, render_tiers, .json = add_json },
	},
	.add_tables = add_tables,
	.describe = find_tiers,
	.state_size = sizeof(struct tier_moves_row),
	.reconcile = reconcile,
	.finish = finish,
};
