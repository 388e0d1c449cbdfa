// SPDX-License-Identifier: GPL-2.0
/* What became of the balancer's pages, and when moving them would pay. */
#include "fates/fates.h"

#define LISTED_ROUTES 12

DEFINE_TABLES(FATES_TABLES)

#define CAP_FATE(role, type, name, ...) cap(&row->name, all.counts.name);

static void reconcile_fates(struct snapshot *window)
{
	struct fates all;

	for_each_row(row, window, fate) {
		cap(&row->moved_pages, GET(window, migration, row->src, row->dst, BALANCER)->pages);
		cap(&row->freed_at_exit_pages, row->freed_pages);
		FIT(row->kept_pages, &row->kept_local_pages, &row->kept_remote_pages);
	}
	all = fates_sum(window, NULL);
	for_each_row(row, window, process) {
		FATES(CAP_FATE)
	}
}

static void render_worth(const struct view *view)
{
	char *text __free = worth_describe(view->window, view->sum);

	if (text)
		say(view, "%s%s", text,
		    !same(figure_missing(view->window, FIGURE_FATES).s, "off") ? "" :
		    " --probes default,fates shows what became of the pages.");
}

/* Only some windows need the columns for @earlier pages and for the @error. */
static void put_fates(struct grid *grid, struct fates fates, bool earlier, bool error)
{
	grid_figure(grid, ">MOVED", UNIT_COUNT, fates.counts.moved_pages);
	if (earlier)
		grid_figure(grid, ">EARLIER", UNIT_COUNT, fates.earlier_pages);
	grid_figure(grid, ">AGAIN", UNIT_COUNT, fates.counts.moved_again_pages);
	grid_figure(grid, ">FREED", UNIT_COUNT, fates.counts.freed_pages);
	grid_figure(grid, ">KEPT", UNIT_COUNT, fates.counts.kept_pages);
	grid_figure(grid, ">PENDING", UNIT_COUNT, fates.pending_pages);
	if (error)
		grid_figure(grid, ">ERROR", UNIT_COUNT, fates.error_pages);
}

static void render_process_fates(const struct view *view, bool earlier, bool error)
{
	struct payer *payers __free = payers_list(view->report, false, NULL, view->out->max_payers);

	for (struct payer *payer = payers; !payer->other; payer++) {
		struct fates fates = fates_of_process(&payer->row);

		if (!fates.counts.moved_pages && !fates.earlier_pages)
			continue;
		grid_cell(view->grid, ">PID", "%lld", payer->row.pid);
		grid_name(view->grid, "COMMAND", payer->row.comm, COMMAND_COLUMNS);
		put_fates(view->grid, fates, earlier, error);
	}
	grid_print(view->grid);
}

static void render_fates(const struct view *view, const struct break_even_row *routes, size_t count)
{
	struct fates all = fates_sum(view->window, NULL);
	bool earlier = all.earlier_pages, error = all.error_pages;

	if (!ROWS(view->window, fate))
		return;
	for_each(route, routes, count)
		earlier |= fates_of_route(view->window, route->src, route->dst,
					  NULL).earlier_pages != 0;
	for_each_row(row, view->window, process)
		earlier |= fates_of_process(row).earlier_pages != 0;
	for_each(route, routes, count) {
		grid_cell(view->grid, "FATE OF PAGES", "%lld->%lld", route->src, route->dst);
		put_fates(view->grid, fates_of_route(view->window, route->src, route->dst, NULL),
			  earlier, error);
	}
	grid_cell(view->grid, "FATE OF PAGES", "all");
	put_fates(view->grid, all, earlier, error);
	grid_print(view->grid);
	if (all.counts.freed_at_exit_pages)
		say(view, "Freed as their process ended: %llu", all.counts.freed_at_exit_pages);
	if (all.counts.kept_local_pages || all.counts.kept_remote_pages)
		say(view, "Of the kept pages, %llu took their next hint fault locally, and %llu remotely",
		    all.counts.kept_local_pages, all.counts.kept_remote_pages);
	if (earlier)
		say(view, "EARLIER pages moved before this window, and met their fate in it%s. EARLIER and PENDING are lower bounds.",
		    error ? "; or the sample counts too many" : "");
	if (error)
		say(view, "The fates are estimated from a sample. Each is within ERROR pages of the truth, 95 times in 100; a larger max_fates narrows that.");
	render_process_fates(view, earlier, error);
}

static struct phrase show_saving(double ns)
{
	if (isnan(ns))
		return phrase("-");
	return ns ? phrase("%s%s", ns < 0 ? "-" : "", text_ns((u64)fabs(ns)).s) : phrase("nothing");
}

static void render_worth_tables(const struct view *view)
{
	size_t count;
	struct break_even_row *routes __free = break_evens(view->window, view->sum, &count);

	count = MIN(count, LISTED_ROUTES);
	render_fates(view, routes, count);
	for_each(route, routes, count) {
		if (!enough(route->pages) || isnan(route->page_cost_ns))
			continue;
		grid_cell(view->grid, "BREAK-EVEN", "%lld->%lld", route->src, route->dst);
		grid_figure(view->grid, ">PAGES", UNIT_COUNT, route->pages);
		grid_figure(view->grid, ">COST PER PAGE", UNIT_NS, (u64)route->page_cost_ns);
		grid_cell(view->grid, ">SAVING PER MISS", "%s", show_saving(route->saving_ns).s);
		grid_cell(view->grid, ">MISSES TO PAY", "%s", isnan(route->saving_ns) ? "-" :
			  isnan(route->misses) ? "never" : text_number(route->misses).s);
	}
}

static void json_add_fates(struct json_object *object, struct fates fates)
{
	json_add_u64(object, "moved_pages", fates.counts.moved_pages);
	json_add_u64(object, "earlier_pages", fates.earlier_pages);
	json_add_u64(object, "moved_again_pages", fates.counts.moved_again_pages);
	json_add_u64(object, "freed_pages", fates.counts.freed_pages);
	json_add_u64(object, "kept_pages", fates.counts.kept_pages);
	json_add_u64(object, "pending_pages", fates.pending_pages);
	json_add_bool(object, "sampled", fates.error_pages);
	json_add_u64(object, "error_pages", fates.error_pages);
}

static void add_sum(struct json_object *object, struct fates fates)
{
	json_add_fates(object, fates);
	json_add_u64(object, "freed_at_exit_pages", fates.counts.freed_at_exit_pages);
	json_add_u64(object, "kept_local_pages", fates.counts.kept_local_pages);
	json_add_u64(object, "kept_remote_pages", fates.counts.kept_remote_pages);
}

static void add_all_fates(struct json_object *all, const struct snapshot *window)
{
	struct snapshot routes __cleanup(snapshot_free) = {};
	struct json_object *array;

	add_sum(all, fates_sum(window, NULL));
	json_add_u64(all, "horizon_ns", GET(window, module)->fate_ms * NS_PER_MS);
	array = json_add_array(all, "routes");
	snapshot_sum(&routes, window, TABLE_fate, "size");
	for_each_row(row, &routes, fate) {
		struct json_object *route = json_add_object(array, NULL);

		json_add_u64(route, "src", row->src);
		json_add_u64(route, "dst", row->dst);
		add_sum(route, fates_of_route(window, row->src, row->dst, NULL));
	}
}

void json_add_worth(struct json_object *parent, const struct snapshot *window,
		    const struct summary *sum)
{
	size_t count;
	struct break_even_row *routes __free = break_evens(window, sum, &count);
	char *text __free = worth_describe(window, sum);

	add_all_fates(json_add_object_if(parent, "fates", has(sum, FIGURE_FATES)), window);
	if (has(sum, FIGURE_ROUTES))
		json_add_rows(parent, "break_even", TABLE_break_even, routes, count);
	else
		json_add(parent, "break_even", NULL);
	json_add_text(parent, "worth", text);
}

static void add_process_fates(struct json_object *object, const struct report *report,
			      const struct payer *payer)
{
	json_add_fates(json_add_object_if(object, "fates", has(&report->summary, FIGURE_FATES) && !payer->other),
		       fates_of_process(&payer->row));
}

static void add_json(struct json_object *document, const struct report *report)
{
	json_add_worth(document, &report->window, &report->summary);
}

const struct subject fates_subject = {
	.sections = {
		{ CHAPTER_ANSWER, render_worth, render_worth },
		{ CHAPTER_OUTCOMES, render_worth_tables, .json = add_json },
	},
	.reconcile = reconcile_fates,
	.process_json = add_process_fates,
};
