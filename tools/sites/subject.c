// SPDX-License-Identifier: GPL-2.0
/* --folded, and the rows of sites on their way from a sample into a report. */
#include "core/cmd/options.h"
#include "sites/sites.h"

/* A long report keeps at least so many of the module's rows. */
#define MAX_SITES 16384

DEFINE_TABLES(SITES_TABLES)

static bool folded;
/* To read symbols takes time, so it is left out for windows in which nobody will look at them. */
static bool shows_code, shows_all_since_load;

static const struct flag flags[] = {
	{ "folded", 0, FORMAT, &folded, "show,run,report", NULL, "write the sites as stacks, for a flame graph",
	  "report --folded before.rec | flamegraph.pl >before.svg", .render = render_folded },
	{}
};

static void take_options(struct options *options)
{
	shows_code = list_has("show,run,record", options->command->name) &&
		     !(options->format && options->format->monitoring);
	shows_all_since_load = options->command->run == cmd_show && !options->interval_ns;
}

static void subtract(struct snapshot *window, const struct snapshot *before, const struct snapshot *after)
{
	sites_resolve(window, after, shows_code && (ROWS(before, module) || shows_all_since_load));
}

/* All its counters but the samples. */
static void scale(struct site_row *row, double factor)
{
	for (const struct field *field = field_named(TABLE_site, "count"); field->name; field++)
		*(u64 *)field_in(field, row) = (u64)fmin(round(factor * (double)field_u64(field, row)), 0x1p63);
}

/* A row's time, over a number up to 1 that is as good as random, and differs for each @round. */
static u64 priority_of(const struct site_row *row, u64 round)
{
	u64 mixed = (row->id + (round << 40)) * 0x9e3779b97f4a7c15;

	mixed = (mixed ^ mixed >> 32) * 0x9e3779b97f4a7c15;
	return (u64)fmin((double)row->total_ns * 0x1p32 / (double)((mixed >> 32) + 1), 0x1p63);
}

/*
 * To drop the lightest rows would lose all short-lived processes. So rows are drawn once more, by
 * Duffield, Lund and Thorup's priority sampling, and a light one that stays stands for those that go.
 */
static void add(struct report *report, const struct snapshot *window, bool skipped)
{
	struct snapshot *sum = &report->window;
	u64 least_ns = ~0ULL;

	if (ROWS(sum, site) <= 2 * MAX_SITES)
		return;
	keep_rows(row, sum, site, MAX_SITES, priority_of(row, report->samples));
	for_each_row(row, sum, site)
		least_ns = MIN(least_ns, priority_of(row, report->samples));
	for_each_row(row, sum, site) {
		u64 ns = row->total_ns;

		if (ns >= least_ns || !ns)
			continue;
		scale(row, (double)least_ns / ns);
		row->variance += least_ns / 1000 * ((least_ns - ns) / 1000);
	}
}

/* By chance, or as they are read last, estimates can exceed the exact time. What was timed whole stays. */
static void finish(struct report *report)
{
	u64 estimated_ns = sum_rows(row, &report->window, site, total_ns, row->variance);
	u64 left_ns = minus(sampled_ns(report), sum_rows(row, &report->window, site, total_ns, !row->variance));

	for_each_row(row, &report->window, site)
		if (row->variance && left_ns && left_ns < estimated_ns)
			scale(row, (double)left_ns / estimated_ns);
}

const struct subject sites_subject = {
	.flags = flags,
	.sections = {
		{ CHAPTER_SITES, render_sites, render_where, RANK_FIRST_TABLE, json_add_sites },
	},
	.take_options = take_options,
	.subtract = subtract,
	.add = add,
	.finish = finish,
	.name_dearest = name_dearest_memory,
};
