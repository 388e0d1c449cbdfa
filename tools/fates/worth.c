// SPDX-License-Identifier: GPL-2.0
/* Sums fates, works out each route's break-even, and says both in words. */
#include "fates/fates.h"
#include "nodes/nodes.h"

static u64 fates_known(const struct fate_row *fates)
{
	return fates->moved_again_pages + fates->freed_pages + fates->kept_pages;
}

/* Its parts show that so many are @pending, though the fates of earlier pages may hide them. */
static struct fates balance(struct fate_row counts, u64 pending)
{
	pending = MAX(pending, minus(counts.moved_pages, fates_known(&counts)));
	return (struct fates) {
		counts, pending, fates_known(&counts) + pending - counts.moved_pages,
		(u64)ceil(1.96 * sqrt(counts.fate_variance)),
	};
}

#define TAKE_FATE(role, type, name, ...) .name = row->name,

struct fates fates_of_process(const struct process_row *row)
{
	return balance((struct fate_row) { FATES(TAKE_FATE) }, 0);
}

/* The parts of a sample have errors, which would add up too. */
static u64 add_pending(const struct fate_row *whole, u64 sum, struct fates part)
{
	return whole->fate_variance ? MAX(sum, part.pending_pages) : sum + part.pending_pages;
}

/* A @size of NULL is any. */
static struct fate_row add_rows(const struct snapshot *window, const char *size)
{
	struct fate_row sum = {};

	for_each_row(row, window, fate)
		if (!size || same(row->size, size))
			row_add(TABLE_fate, &sum, row);
	return sum;
}

struct fates fates_of_route(const struct snapshot *window, s64 src, s64 dst, const char *size)
{
	struct snapshot route = on_route(window, TABLE_fate, src, dst);
	struct fate_row sum = add_rows(&route, size);

	cap(&sum.moved_pages, GET(window, migration, src, dst, BALANCER)->pages);
	return balance(sum, 0);
}

struct fates fates_sum(const struct snapshot *window, const char *size)
{
	struct fate_row sum = add_rows(window, size);
	u64 on_routes = 0, in_processes = 0;

	sum.moved_pages = 0;
	for_each_row(row, window, migration) {
		struct fates route;

		if (!same(row->reason, BALANCER))
			continue;
		route = fates_of_route(window, row->src, row->dst, size);
		sum.moved_pages += route.counts.moved_pages;
		on_routes = add_pending(&sum, on_routes, route);
	}
	if (!size && sum.moved_pages)
		for_each_row(row, window, process)
			in_processes = add_pending(&sum, in_processes, fates_of_process(row));
	return balance(sum, MAX(on_routes, MIN(in_processes, sum.moved_pages)));
}

/* All that it knows of. */
static u64 pages_of(struct fates fates)
{
	return fates.counts.moved_pages + fates.earlier_pages;
}

/* What a miss from @dst's CPUs saves once the page is there: 0 if the latencies overlap. */
static double saving_ns(const struct snapshot *window, s64 src, s64 dst)
{
	const struct node_cost_row *before = GET(window, node_cost, dst, src);
	const struct node_cost_row *after = GET(window, node_cost, dst, dst);
	double saving = (double)before->latency_ns - after->latency_ns;

	if (!before->latency_ns || !after->latency_ns)
		return NAN;
	return fabs(saving) > before->spread_ns + after->spread_ns ? saving : 0;
}

/*
 * The balancer's routes, the busiest first. Scans and the faults that move nothing are
 * the price of finding the pages, so the routes share its whole cost, by their time.
 */
struct break_even_row *break_evens(const struct snapshot *window, const struct summary *sum,
				   size_t *count)
{
	u64 all_ns = sum_rows(row, window, migration, total_ns, same(row->reason, BALANCER));
	double cost_ns = has(sum, FIGURE_HINT_TIME) && all_ns ? (double)sum->stall.cost_ns : NAN;
	struct break_even_row *routes = must(calloc(ROWS(window, migration) + 1, sizeof(*routes)));

	*count = 0;
	for_each_row(row, window, migration) {
		struct break_even_row route = { row->src, row->dst, row->pages };

		if (!same(row->reason, BALANCER) || !row->pages)
			continue;
		route.page_cost_ns = cost_ns * row->total_ns / MAX(all_ns, 1) / row->pages;
		route.saving_ns = saving_ns(window, row->src, row->dst);
		route.misses = route.saving_ns > 0 ? ceil(route.page_cost_ns / route.saving_ns) : NAN;
		routes[(*count)++] = route;
	}
	SORT_BY(routes, *count, pages);
	return routes;
}

struct share {
	double part;
	const char *what;
	bool timed;	/* the horizon follows */
};

static int larger_first(const void *a, const void *b)
{
	return COMPARE(((const struct share *)b)->part, ((const struct share *)a)->part);
}

/* A page in a huge one costs far less to move, so each size counts by its time. */
static double weight_of(const struct snapshot *window, const char *size, bool by_cost)
{
	u64 pages = pages_of(fates_sum(window, size));

	if (!by_cost || !pages)
		return pages;
	return sum_rows(row, window, latency, total_ns,
			same(row->reason, BALANCER) && same(row->size, size));
}

static char *describe_shares(const struct snapshot *window, bool by_cost)
{
	static const char *const sizes[] = { "base", "large" };
	struct share shares[] = {
		{ 0, "moved again within", true }, { 0, "were freed within", true },
		{ 0, "lasted until their process ended" }, { 0, "were kept for", true },
		{ 0, "moved too recently to tell" },
	};
	double whole = weight_of(window, sizes[0], by_cost) + weight_of(window, sizes[1], by_cost);
	struct phrase horizon = text_ns(GET(window, module)->fate_ms * NS_PER_MS);
	char *text = NULL;
	size_t count = 0;

	for_each_in(size, sizes) {
		struct fates fates = fates_sum(window, *size);
		const struct fate_row *row = &fates.counts;
		u64 pages[] = {
			row->moved_again_pages, row->freed_pages - row->freed_at_exit_pages,
			row->freed_at_exit_pages, row->kept_pages, fates.pending_pages,
		};
		double each = weight_of(window, *size, by_cost) / MAX(whole, 1) /
			      MAX(weight_of(window, *size, false), 1);

		for (size_t i = 0; i < ARRAY_SIZE(shares); i++)
			shares[i].part += each * pages[i];
	}
	qsort(shares, ARRAY_SIZE(shares), sizeof(*shares), larger_first);
	for_each_in(share, shares)
		count += share->part >= 0.005;
	for_each(share, shares, count)
		append(&text, share + 1 == shares + count ? " and " : ", ", "%.0f%% %s%s%s",
		       100 * share->part,
		       !by_cost ? "" : share == shares ? "went on pages that " : "on pages that ",
		       share->what, share->timed ? phrase(" %s", horizon.s).s : "");
	return text;
}

static void describe_fates(char **text, const struct snapshot *window, bool by_cost)
{
	char *shares __free = describe_shares(window, by_cost);
	struct fates fates = fates_sum(window, NULL);
	u64 hinted = fates.counts.kept_local_pages + fates.counts.kept_remote_pages;
	u64 pages = pages_of(fates);

	if (!enough(pages) || !shares || fates.error_pages >= pages)
		return;
	append(text, " ", "Of %s, %s%s.", by_cost ? "balancing's cost" : "the balancer's pages", shares,
	       !fates.error_pages ? "" :
	       phrase(" (from a sample, give or take %.0f%%)",
		      ceil(100.0 * fates.error_pages / pages)).s);
	if (enough(hinted))
		append(text, " ", "Of the kept pages that took a hint fault next, %s were local.",
		       text_percent(fates.counts.kept_local_pages, hinted).s);
}

static struct phrase describe_saving(const struct snapshot *window,
				     const struct break_even_row *route)
{
	if (!ROWS(window, node_cost))
		return phrase(". To learn how many cache misses repay that, run numacost nodes --json -o FILE, and add --nodes FILE");
	if (isnan(route->saving_ns))
		return phrase("; the node costs have no latency from node %lld's CPUs to both nodes",
			      route->dst);
	if (route->saving_ns <= 0)
		return phrase(", and a cache miss was measured to be %s there, so the move cannot pay in latency",
			      route->saving_ns ? "slower" : "no faster");
	return phrase(" and a cache miss then saves %s: it pays only if it takes %.0f misses, which hint faults do not count",
		      text_ns((u64)route->saving_ns).s, route->misses);
}

/* NULL if the balancer moved too little to speak of. */
char *worth_describe(const struct snapshot *window, const struct summary *sum)
{
	size_t count;
	struct break_even_row *routes __free = break_evens(window, sum, &count);
	char *text = NULL;

	describe_fates(&text, window, has(sum, FIGURE_HINT_TIME) && sum->balancer_pages);
	if (!enough(routes->pages) || isnan(routes->page_cost_ns))
		return text;
	append(&text, " ", "A page moved from node %lld to %lld%s cost %s%s.", routes->src,
	       routes->dst, count > 1 ? ", the busiest route," : "",
	       text_ns((u64)routes->page_cost_ns).s, describe_saving(window, routes).s);
	return text;
}
