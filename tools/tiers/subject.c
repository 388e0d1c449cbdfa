// SPDX-License-Identifier: GPL-2.0
/* Memory tiers: finds them, and shows what moved between them. */
#include "core/collect/system.h"
#include "core/render/json.h"
#include "tiers/tiers.h"

DEFINE_TABLES(TIERS_TABLES)

/* As Linux did before 6.1: the nodes without CPUs are the slower of two tiers. */
static void tiers_by_cpus(struct snapshot *machine)
{
	for (s64 slow = 0; slow < 2; slow++) {
		char *nodes __free = NULL;
		struct tier_row tier = { slow, .inferred = true };

		for_each_row(node, machine, node)
			if (node->memory_bytes && (*node->cpus ? !slow : slow))
				append(&nodes, ",", "%lld", node->id);
		COPY(tier.nodes, nodes ?: "");
		if (nodes)
			snapshot_put(machine, TABLE_tier, &tier);
	}
}

/* From 5.15 to 6.0, a kernel that demotes does not list its tiers. */
static void find_tiers(struct snapshot *snapshot)
{
	struct tier_row tier = { -1 };

	for_each_numbered(id, PATH_TIERS, "memory_tier") {
		tier.id = *id;
		COPY_SETTING(tier.nodes, phrase(PATH_TIERS "/memory_tier%lld/nodelist", *id).s, "");
		if (*tier.nodes)
			snapshot_put(snapshot, TABLE_tier, &tier);
	}
	if (tier.id < 0 && system_has(PATH_DEMOTION))
		tiers_by_cpus(snapshot);
}

static void reconcile(struct snapshot *window)
{
	/* Old recordings have no tiers, but two kinds of event happen only where there are some. */
	if (!ROWS(window, tier) &&
	    (pages_moved(window, DEMOTION) ||
	     (GET(window, machine)->balancing == MODE_TIERING && ROWS(window, hint) &&
	      !sum_rows(row, window, hint, count, *GET(window, node, row->memory_node)->cpus))))
		tiers_by_cpus(window);
	for_each_row(row, window, demotion) {
		cap(&row->pages, pages_moved(window, DEMOTION));
		cap(&row->total_ns, time_of_moves(window, DEMOTION));
	}
}

static void check(struct vmstat_checks *checks, const struct snapshot *window,
		  const struct summary *summary)
{
	struct tier_moves_row moves = sum_tier_moves(window);
	struct vmstat_check all[] = {
		{ "pgpromote_success", "promoted", moves.promoted_pages, FIGURE_TIERING, false,
		  "those of mode 1, and before Linux 5.18 all" },
		{ "pgdemote_kswapd", "demoted by kswapd", moves.kswapd_pages, FIGURE_TIERING },
		{ "pgdemote_direct,pgdemote_khugepaged,pgdemote_proactive", "demoted by others",
		  GET(window, demotion, "process")->pages, FIGURE_TIERING },
	};

	if (summary->tiered)
		vmstat_compare(checks, window, summary, all, ARRAY_SIZE(all));
}

static void finish(struct report *report)
{
	struct tier_moves_row moves = sum_tier_moves(&report->window);

	if (!report->summary.tiered)
		return;
	for_each_row(row, &report->window, process) {
		cap(&row->promoted_pages, moves.promoted_pages);
		cap(&row->promoted_ns, moves.promoted_ns);
		cap(&row->demoted_pages, moves.demoted_pages);
		cap(&row->demoted_ns, moves.demoted_ns);
	}
}

static void render_tier_summary(const struct view *view)
{
	struct tier_moves_row moves = sum_tier_moves(view->window);

	if (view->sum->tiered && has(view->sum, FIGURE_ROUTES))
		say(view, "Between the top tier and %s, %s MiB were promoted and %s MiB demoted%s",
		    slow_nodes(view->window).s, show_mib(view->sum, moves.promoted_pages).s,
		    show_mib(view->sum, moves.demoted_pages).s, !moves.demoted_pages ? "" :
		    phrase(". Demotion took %s, which is no part of the stall",
			   text_ns(moves.demoted_ns).s).s);
}

static void put_moves(struct grid *grid, const char *label, u64 pages, u64 ns)
{
	grid_cell(grid, "TIERS", "%s", label);
	grid_figure(grid, ">MiB", UNIT_PAGES, pages);
	grid_figure(grid, ">PAGES", UNIT_COUNT, pages);
	grid_figure(grid, ">TIME", UNIT_NS, ns);
}

static void render_moves(const struct view *view, const struct tier_moves_row *moves)
{
	put_moves(view->grid, "promoted", moves->promoted_pages, moves->promoted_ns);
	if (has(view->sum, FIGURE_TIERING)) {
		put_moves(view->grid, "demoted by kswapd", moves->kswapd_pages, moves->kswapd_ns);
		put_moves(view->grid, "demoted by processes",
			  minus(moves->demoted_pages, moves->kswapd_pages),
			  minus(moves->demoted_ns, moves->kswapd_ns));
	} else {
		put_moves(view->grid, "demoted", moves->demoted_pages, moves->demoted_ns);
	}
	if (moves->other_pages)
		put_moves(view->grid, "otherwise between tiers", moves->other_pages,
			  moves->other_ns);
	put_moves(view->grid, "within a tier", moves->within_pages, moves->within_ns);
}

static void explain_moves(const struct view *view, const struct tier_moves_row *moves)
{
	say(view, "Fastest first, the tiers are %s%s.", describe_tiers(view->window).s,
	    sum_rows(tier, view->window, tier, inferred, true) ? ", going by which have CPUs" : "");
	if (moves->back_up_pages || moves->back_down_pages)
		say(view, "Within %s, %s MiB came back up and %s MiB went back down%s.",
		    text_ns(GET(view->window, module)->pingpong_ms * NS_PER_MS).s,
		    show_mib(view->sum, moves->back_up_pages).s,
		    show_mib(view->sum, moves->back_down_pages).s, describe_sampling(view->window));
	if (moves->candidate_pages && has(view->sum, FIGURE_MACHINE))
		say(view, "The kernel found %llu pages hot enough to promote, counting each attempt%s.",
		    moves->candidate_pages, !moves->rate_limited_pages ? "" :
		    phrase("; its rate limit held back at least %llu", moves->rate_limited_pages).s);
	if (moves->top_full_pages)
		say(view, "Promotions found the top tier full %llu times, counting each base page at each attempt.%s",
		    moves->top_full_pages,
		    !mode_has(view->window, MODE_TIERING) || !moves->demoted_pages ? "" :
		    " That is normal: kswapd then demotes to make room, and a page that stays hot is tried again.");
}

static void render_movers(const struct view *view)
{
	struct payer *payers __free = payers_list(view->report, false, &by_weight, 0);
	size_t listed = 0;

	for (struct payer *payer = payers; !payer->other; payer++) {
		const struct process_row *row = &payer->row;

		if (!row->promoted_pages && !row->demoted_pages)
			continue;
		grid_cell(view->grid, ">PID", "%lld", row->pid);
		grid_name(view->grid, "COMMAND", row->comm, COMMAND_COLUMNS);
		grid_figure(view->grid, ">MiB PROMOTED", UNIT_PAGES, row->promoted_pages);
		grid_figure(view->grid, ">PROMOTING", UNIT_NS, row->promoted_ns);
		grid_figure(view->grid, ">MiB DEMOTED", UNIT_PAGES, row->demoted_pages);
		grid_figure(view->grid, ">DEMOTING", UNIT_NS, row->demoted_ns);
		if (++listed == view->out->max_payers)
			break;
	}
}

static void render_tiers(const struct view *view)
{
	struct tier_moves_row moves = sum_tier_moves(view->window);

	if (!view->sum->tiered || !has(view->sum, FIGURE_ROUTES))
		return;
	render_moves(view, &moves);
	explain_moves(view, &moves);
	render_movers(view);
}

static void add_json(struct json_object *document, const struct report *report)
{
	struct tier_moves_row moves = sum_tier_moves(&report->window);
	const struct summary *sum = &report->summary;

	json_add(document, "tier_moves", !sum->tiered || !has(sum, FIGURE_ROUTES) ? NULL :
		 json_row(TABLE_tier_moves, &moves, sum->measured));
}

const struct subject tiers_subject = {
	.sections = {
		{ UNDER_BALANCING, render_tier_summary },
		{ CHAPTER_OUTCOMES, render_tiers, .json = add_json },
	},
	.describe = find_tiers,
	.reconcile = reconcile,
	.check = check,
	.finish = finish,
};
