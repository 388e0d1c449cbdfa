// SPDX-License-Identifier: GPL-2.0
/* Takes the figures from each run, and adds them to those of its side. */
#include "compare/diff.h"
#include "phases/phases.h"
#include "runs/runs.h"
#include "sites/sites.h"
#include "timeline/timeline.h"

/* A percentile is that of a bucket, and those are up to an eighth of their value wide. */
#define BUCKET_GRAIN 0.05

/* Of each table of sites, so many of a run's dearest are compared, if they had a fiftieth of its time. */
#define COMPARED_SITES 3

static const unsigned int site_tables[] = { MEMORY_TABLE, CODE_TABLE, KERNEL_TABLE };

static const struct diff_unit sum_ms = { "ms", "ms/s", 1e6 }, sum_mib = { "MiB", "MiB/s" };
static const struct diff_unit sum_count = { "1", "1/s" }, number = { "1" }, share = { "%" };
static const struct diff_unit each_us = { "us", NULL, 1e3 }, seconds = { "s", NULL, 1e9 };

struct taker {
	struct diff *diff;
	const struct workload *workload;
	int side;
	const struct report *report;
	enum diff_group group;	/* of the figures that follow */
};

#define for_each_run(taker_, diff, workload)							\
	for (int side_ = OLD; side_ <= NEW; side_++)						\
		for_each(run_, (workload)->sides[side_].reports, (workload)->sides[side_].count)	\
			for (struct taker taker_ = { diff, workload, side_, *run_ }; taker_.report;	\
			     taker_.report = NULL)

/* A @value is in nanoseconds if it is a time, and NAN if this run has none. */
static struct diff_figure *take(const struct taker *taker, const char *name, struct diff_unit unit,
				u64 needs, double value, u64 events)
{
	struct diff *diff = taker->diff;
	struct diff_figure *figure = NULL;

	for_each(known, diff->figures, diff->nr_figures)
		if (known->workload == taker->workload && known->group == taker->group &&
		    same(known->name, name) && same(known->unit.name, unit.name))
			figure = known;
	if (!figure) {
		figure = push(diff->figures, diff->nr_figures);
		*figure = (struct diff_figure) {
			"", unit, taker->group, needs, .workload = taker->workload,
		};
		COPY(figure->name, name);
	}
	if (!is_measured(figure, taker->side))
		return figure;
	figure->events[taker->side] += events;
	figure->runs_with[taker->side] += events || value > 0;
	value /= unit.ns ?: 1;
	if (isfinite(value)) {
		stats_add(&figure->total.sides[taker->side], value);
		stats_add(&figure->rate.sides[taker->side],
			  value * NS_PER_S / MAX(taker->report->summary.window_ns, 1));
	}
	return figure;
}

static void take_run(struct taker *taker, const struct snapshot *window)
{
	taker->group = GROUP_RUN;
	if (!(taker->workload->sides[taker->side].measured & FIGURE_RUN))
		return;
	take(taker, WALL_TIME, seconds, FIGURE_RUN, GET(window, run)->wall_ns, ENOUGH_EVENTS);
	for_each_row(score, window, score)
		take(taker, score->test, (struct diff_unit) { score->unit }, FIGURE_RUN,
		     score_value(score), ENOUGH_EVENTS);
}

/* Short enough for a table of 72 columns. */
static struct phrase name_cost(const struct page_cost_row *cost)
{
	return phrase("%s %s", same(cost->reason, BALANCER) ? "balancer" :
		      starts(cost->reason, "syscall") ? "syscall" :
		      strstr(cost->reason, "mbind") ? "mbind" : cost->reason,
		      same(cost->size, "base") ? "page" : "large");
}

static void take_page_costs(struct taker *taker, const struct report *report)
{
	size_t count;
	struct page_cost_row *costs __free = page_costs(&report->window, &count);

	taker->group = GROUP_PAGE;
	for_each(cost, costs, count) {
		struct phrase name = name_cost(cost);

		if (cost->estimated)
			remark(&taker->diff->notes, "%s: base pages and large folios were not timed apart, so their costs are estimates",
			       side_names[taker->side]);
		take(taker, name.s, each_us, FIGURE_ROUTES, (double)cost->total_ns / cost->pages,
		     cost->folios);
		for_each_in(phase, shown_phases) {
			double ns = shown_phase_ns(cost, phase);
			struct diff_figure *figure = take(taker, phrase("%s: %s", name.s, phase->name).s,
							  each_us, FIGURE_PHASES, ns, cost->folios);

			figure->detail = true;
			figure->weighty |= ns > cost->page_ns / 20.0;
		}
		take(taker, phrase("%s: moved", name.s).s, sum_count, FIGURE_ROUTES, cost->pages,
		     cost->folios)->detail = true;
		if (!same(cost->reason, BALANCER))
			take(taker, phrase("%s: per call", name.s).s, number, FIGURE_ROUTES,
			     cost->call_pages, cost->folios)->detail = true;
	}
	take(taker, "balancing price", each_us, FIGURE_HINT_TIME | FIGURE_SCANS,
	     balancer_price_ns(&report->summary), report->summary.balancer_pages);
}

static void take_times(struct taker *taker, const struct snapshot *window, const struct summary *sum)
{
	const struct scanner_row *scanner = GET(window, scanner);
	u64 faults = sum_faults(window, EVERYONE, "", NULL).count;
	u64 stalls = sum_faults(window, EVERYONE, "hint_", NULL).count +
		     sum_faults(window, EVERYONE, "followup", NULL).count + scanner->count;

	taker->group = GROUP_TIME;
	take(taker, "balancing cost", sum_ms, FIGURE_HINTS | FIGURE_COST, sum->stall.cost_ns, stalls);
	take(taker, "balancing stall", sum_ms, FIGURE_HINTS, sum->stall.total_ns, stalls)->detail =
		has(sum, FIGURE_COST);
	take(taker, "scanner", sum_ms, FIGURE_SCANS, scanner->total_ns, scanner->count);
	take(taker, "waits for migrations", sum_ms, FIGURE_FAULTS | FIGURE_WAITS, sum->stall.wait_ns,
	     sum->waits);
	take(taker, "all faults", sum_ms, FIGURE_FAULTS, sum->fault_ns, faults);
	/* A cause has no count, so its time is taken to come from a like share of the faults. */
	for_each_cause(cause) {
		u64 ns = sum->fault_causes[cause];

		take(taker, phrase("all faults: %s", cause_label(cause)).s, sum_ms,
		     FIGURE_FAULTS | FIGURE_CAUSE(cause), ns,
		     (u64)ceil((double)faults * ns / MAX(sum->fault_ns, 1)))->detail = true;
	}
}

static void take_moved(const struct taker *taker, const char *name, const char *reason)
{
	const struct report *report = taker->report;

	take(taker, name, sum_mib, FIGURE_CALLS,
	     (double)pages_in_all(&report->window, reason) * report->summary.page_size / MIB,
	     sum_rows(row, &report->window, migration, folios, !reason || same(row->reason, reason)));
}

static void take_moves(struct taker *taker, const struct snapshot *window, const struct summary *sum)
{
	const struct timeline *timeline = report_timeline(taker->report);
	bool settled = timeline->trend.moves == MOVES_SETTLED;
	double folios = sum_rows(row, window, migration, folios, true);
	struct diff_figure *figure;

	taker->group = GROUP_MOVES;
	take_moved(taker, "moved", NULL);
	take_moved(taker, "moved by the balancer", BALANCER);
	take_moved(taker, "moved by compaction", "compaction");
	/* Which folios went back is not known, so they are taken to be like the rest. */
	take(taker, "moved back", sum_mib, FIGURE_PINGPONG, (double)sum->pingpong_pages * sum->page_size / MIB,
	     (u64)ceil(folios * sum->pingpong_pages / MAX(sum->pages, 1)));
	/* It is known to within one point of the timeline. */
	figure = take(taker, "moves died down after", seconds, 0,
		      settled ? (double)timeline->trend.until_ns : NAN, sum->balancer_pages);
	if (settled)
		figure->grain = fmax(figure->grain, (double)timeline->points->window_ns /
						    MAX(timeline->trend.until_ns, 1));
}

static void take_faults(struct taker *taker, const struct snapshot *window, const struct summary *sum)
{
	u64 could_be_local = sum->hints_could_be_local;

	taker->group = GROUP_FAULTS;
	take(taker, "hint faults", sum_count, FIGURE_HINTS, sum->hints, sum->hints);
	take(taker, "local hint faults", share, FIGURE_HINTS,
	     enough(could_be_local) ? 100.0 * sum->hints_local / could_be_local : NAN,
	     sum->hints_local)->detail = true;
	for_each_class(class) {
		struct latency faults = sum_faults(window, EVERYONE, class->name, NULL);
		u64 needs = FIGURE_FAULTS | class->figure;

		take(taker, class->label, sum_count, needs, faults.count, faults.count);
		for_each_in(at, percentiles) {
			struct diff_figure *figure =
				take(taker, phrase("%s %s", class->label, at->name).s, each_us, needs,
				     percentile_has_events(faults.count, at->percent) ?
				     (double)hist_percentile(&faults.hist, at->percent) : NAN, faults.count);

			figure->detail = true;
			figure->grain = BUCKET_GRAIN;
		}
	}
}

static struct phrase site_figure_name(const struct site_group *group, unsigned int keys)
{
	return phrase("%.150s", name_site(group, keys, false).s);
}

static void choose_sites(struct remarks *chosen, const struct report *report, unsigned int keys)
{
	struct site_list list __sites = sites_by(&report->window, keys);

	for_each(group, list.groups, MIN(list.count, COMPARED_SITES))
		if (group->ns >= sampled_ns(report) / 50)
			remark(chosen, "%s", site_figure_name(group, keys).s);
}

/* Each that was @chosen in any run is measured in all, however little it had there. */
static void take_sites(struct taker *taker, const struct remarks *chosen, unsigned int keys)
{
	struct site_list list __sites = sites_by(&taker->report->window, keys);

	taker->group = GROUP_SITES;
	for_each(name, chosen->items, chosen->count) {
		u64 ns = 0, samples = 0;

		for_each_group(group, list) {
			if (!same(site_figure_name(group, keys).s, name->s))
				continue;
			ns += group->ns;
			samples += group->cost.samples;
		}
		take(taker, name->s, sum_ms, FIGURE_SITES | (keys & BY_SLEEP ? FIGURE_COST : 0), ns,
		     samples)->detail = true;
	}
}

static double growth(const struct diff_figure *figure)
{
	return figure->total.sides[NEW].mean - figure->total.sides[OLD].mean;
}

static int by_growth(const void *a, const void *b)
{
	return COMPARE(growth(b), growth(a));
}

/* A sum that only some runs have a row for is 0 in the others. */
static void add_zeroes(struct diff_figure *figure, int side)
{
	while (figure->unit.rate && is_measured(figure, side) &&
	       figure->total.sides[side].count < figure->workload->sides[side].count) {
		stats_add(&figure->total.sides[side], 0);
		stats_add(&figure->rate.sides[side], 0);
	}
}

void diff_measure(struct diff *diff, const struct workload *workload)
{
	bool has_sites = workload->sides[OLD].measured & workload->sides[NEW].measured & FIGURE_SITES;
	size_t first = diff->nr_figures, first_site;

	for_each_run(taker, diff, workload) {
		const struct report *report = taker.report;

		take_run(&taker, &report->window);
		take_page_costs(&taker, report);
		take_times(&taker, &report->window, &report->summary);
		take_moves(&taker, &report->window, &report->summary);
		take_faults(&taker, &report->window, &report->summary);
	}
	first_site = diff->nr_figures;
	for_each(keys, site_tables, has_sites ? ARRAY_SIZE(site_tables) : 0) {
		struct remarks chosen = {};

		for_each_run(taker, diff, workload)
			choose_sites(&chosen, taker.report, *keys);
		for_each_run(taker, diff, workload)
			take_sites(&taker, &chosen, *keys);
		free(chosen.items);
	}
	qsort(diff->figures + first_site, diff->nr_figures - first_site, sizeof(*diff->figures), by_growth);
	for (size_t i = first; i < diff->nr_figures; i++) {
		add_zeroes(&diff->figures[i], OLD);
		add_zeroes(&diff->figures[i], NEW);
	}
}
