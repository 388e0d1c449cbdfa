// SPDX-License-Identifier: GPL-2.0
/* Shows what a moved page costs, and where on this kernel the TLB is in that. */
#include "core/render/json.h"
#include "phases/phases.h"

DEFINE_TABLES(PHASES_TABLES)

static void reconcile(struct snapshot *window)
{
	for_each_row(calls, window, calls) {
		u64 **phases __free = NULL;
		size_t count = 0;

		for_each_row(row, window, phase)
			if (same(row->reason, calls->reason))
				*push(phases, count) = &row->total_ns;
		fit(phases, count, time_of_moves(window, calls->reason));
	}
	for_each_row(row, window, phase)
		cap(&row->large_ns, row->total_ns);
}

static void put_cost(struct grid *grid, const struct page_cost_row *cost, bool phased)
{
	grid_name(grid, "COST OF A PAGE", cost->reason, sizeof(cost->reason));
	grid_cell(grid, "FOLIO", "%s", cost->size);
	grid_figure(grid, ">PAGES", UNIT_COUNT, cost->pages);
	grid_cell(grid, ">A CALL", "%s", isnan(cost->call_pages) ? "-" : phrase("%.0f", cost->call_pages).s);
	grid_cell(grid, ">A PAGE", "%s%s", cost->estimated ? "~" : "", text_ns(cost->page_ns).s);
	for_each(shown, shown_phases, phased ? ARRAY_SIZE(shown_phases) : 0) {
		double ns = shown_phase_ns(cost, shown);

		grid_cell(grid, shown->heading, "%s", isnan(ns) ? "-" : text_ns((u64)round(ns)).s);
	}
}

/* Before 6.3, try_to_migrate() flushes each PTE. Later it may leave a part to the batch's end. */
static void explain_tlb(const struct view *view)
{
	u64 flush_ns = sum_rows(row, view->window, phase, total_ns,
				same(row->name, "flush") && !same(row->reason, BALANCER));

	if (same(GET(view->window, probe, "flush")->state, "unavailable"))
		say(view, "This kernel flushes the TLB for each page as it unmaps it, so the two cannot be timed apart.");
	else if (same(GET(view->window, machine)->arch, "arm64"))
		say(view, "This kernel invalidates each page's TLB entries as it unmaps it, so the two cannot be timed apart. Only the final wait for that is done once for a batch, and took %s in all.",
		    text_ns(flush_ns).s);
	else
		say(view, "This kernel flushes the TLB once for a batch of pages, which took %s in all. It flushes huge pages, and pages that it retries, one by one as it unmaps them.",
		    text_ns(flush_ns).s);
}

static void render_page_costs(const struct view *view)
{
	double price_ns = balancer_price_ns(view->sum);
	bool phased = false, unmapped = false, estimated = false;
	size_t count;
	struct page_cost_row *costs __free = page_costs(view->window, &count);

	for_each(cost, costs, count) {
		phased |= !isnan(cost->allocate_ns);
		unmapped |= !isnan(cost->allocate_ns) && !same(cost->reason, BALANCER);
		estimated |= cost->estimated;
	}
	for_each(cost, costs, count)
		put_cost(view->grid, cost, phased);
	if (estimated)
		say(view, "~ The two sizes share the time of calls that moved both, or nothing. With --probes all they are timed apart.");
	if (unmapped)
		explain_tlb(view);
	if (count && !isnan(price_ns))
		say(view, "The price of balancing, with its scans, hint faults and follow-ups, was %s for each page that it moved.%s",
		    text_ns((u64)price_ns).s, !phased ? "" :
		    " Its TLB flushes lie in those scans and follow-ups, as a marked base page needs none when it moves. A huge page is flushed as it is unmapped.");
}

static void add_json(struct json_object *document, const struct report *report)
{
	size_t count;
	struct page_cost_row *costs __free = page_costs(&report->window, &count);

	if (has(&report->summary, FIGURE_ROUTES))
		json_add_rows(document, "migration_costs", TABLE_page_cost, costs, count);
	else
		json_add(document, "migration_costs", NULL);
	json_add_real(document, "balancing_price_ns", round(balancer_price_ns(&report->summary)));
}

const struct subject phases_subject = {
	.sections = {
		{ CHAPTER_REASONS, render_page_costs, .json = add_json },
	},
	.reconcile = reconcile,
};
