// SPDX-License-Identifier: GPL-2.0
/*
 * Says which figures differ by more than their runs do. Among a hundred figures, five would pass
 * ab's test by chance, so all share one risk, by Benjamini and Hochberg's procedure with weights.
 */
#include "compare/diff.h"

/* That equal sides are said to differ in anything. */
#define RISK 0.025
/* Runs in an emulator can be all alike. They still tell no figure more finely than this share. */
#define LEAST_GRAIN 0.005

/* No spread counts as less than the figure's grain, or for a sum, than half of one event. */
struct change diff_change(const struct diff_figure *figure, const struct compared *values, double risk)
{
	struct stats sides[] = { values->sides[OLD], values->sides[NEW] };

	for (int i = OLD; i <= NEW; i++) {
		int having = figure->events[i] ? i : !i;
		double event = sides[having].mean * sides[having].count / MAX(figure->events[having], 1);
		double least = fmax(fmax(figure->grain, LEAST_GRAIN) * fabs(sides[i].mean),
				    figure->unit.rate ? event / 2 : 0);

		sides[i].squares = fmax(sides[i].squares, least * least * minus(sides[i].count, 1));
	}
	return stats_change(&sides[OLD], &sides[NEW], risk);
}

/* How far from equal, so that a half is as far as a double. */
static double distance(const struct compared *values)
{
	double old = stats_mean(&values->sides[OLD]), new = stats_mean(&values->sides[NEW]);

	return old * new > 0 ? fabs(log(new / old)) : 0;
}

static void find_evidence(struct diff_figure *figure)
{
	const struct workload *workload = figure->workload;
	const struct stats *sides = figure->total.sides;
	size_t old_runs = workload->sides[OLD].count, new_runs = workload->sides[NEW].count;
	u64 needed = ENOUGH_EVENTS;

	/* A longer recording has either the same work or the same pace, and neither is a change. */
	figure->as_rate = figure->unit.rate && !is_runs(workload) &&
			  distance(&figure->rate) + 0.05 < distance(&figure->total);
	if (is_measured(figure, OLD) && !figure->runs_with[OLD] && figure->runs_with[NEW] == new_runs)
		figure->presence = "new";
	if (is_measured(figure, NEW) && !figure->runs_with[NEW] && figure->runs_with[OLD] == old_runs)
		figure->presence = "gone";
	/* Over several runs, the spread of a sum tells how much its few events are worth. */
	if (figure->unit.rate && fewest_runs(workload) > 1)
		needed = 1;
	/* A mean of only the runs that have a value could flatter their side. */
	if (sides[OLD].count < old_runs || sides[NEW].count < new_runs ||
	    MAX(figure->events[OLD], figure->events[NEW]) < needed)
		figure->evidence = DIFF_TOO_FEW;
	else
		figure->evidence = fewest_runs(workload) == 1 ? DIFF_ONE_RUN : DIFF_IN_NOISE;
}

/*
 * Its share of the risk goes by the spread over both sides together, which says nothing of the
 * test's result while the sides are equal. A steady figure shows a change with very little of
 * the risk, and so does a great change. Most is kept for changes of about a fifth.
 */
static double weight_of(const struct diff_figure *figure)
{
	struct stats both = stats_join(&as_shown(figure)->sides[OLD], &as_shown(figure)->sides[NEW]);
	double spread = stats_deviation(&both) / fabs(both.mean);

	if (figure->evidence < DIFF_IN_NOISE)
		return 0;
	return spread < 0.075 ? 0.02 : spread < 0.2 ? 1 : 0.1;
}

/* However much its size varies, chance hardly puts it in just the five runs of one side. */
static bool came_or_went(const struct diff_figure *figure)
{
	return figure->presence && fewest_runs(figure->workload) >= 5 &&
	       enough(figure->events[OLD] + figure->events[NEW]);
}

/* Returns whether it differs. */
static bool test(struct diff_figure *figure, double risk)
{
	figure->total.change = diff_change(figure, &figure->total, risk);
	figure->rate.change = diff_change(figure, &figure->rate, risk);
	if (figure->evidence < DIFF_IN_NOISE)
		return false;
	figure->evidence = DIFF_IN_NOISE;
	if ((as_shown(figure)->change.conclusive && goes_one_way(figure)) || came_or_went(figure))
		figure->evidence = DIFF_BEYOND_NOISE;
	return figure->evidence == DIFF_BEYOND_NOISE;
}

void diff_judge(struct diff *diff)
{
	size_t allowed, found = diff->nr_figures;
	double weights = 0;

	diff->one_run = true;
	for_each(workload, diff->workloads, diff->nr_workloads)
		diff->one_run &= fewest_runs(workload) < 2;
	for_each(workload, diff->workloads, diff->one_run ? 0 : diff->nr_workloads)
		if (fewest_runs(workload) == 1)
			remark(&diff->notes, "%s: a side has one run, so no change is claimed", workload->name);
	for_each(figure, diff->figures, diff->nr_figures) {
		find_evidence(figure);
		weights += weight_of(figure);
	}
	/* The more figures differ, the more risk each may take. This finds the most that can. */
	do {
		double risk = RISK * MAX(found, 1) / weights;

		allowed = found;
		found = 0;
		for_each(figure, diff->figures, diff->nr_figures)
			found += test(figure, fmin(0.05, risk * weight_of(figure)));
	} while (found < allowed);
	for_each(figure, diff->figures, diff->nr_figures)
		if (figure->evidence == (diff->one_run ? DIFF_ONE_RUN : DIFF_BEYOND_NOISE))
			figure->rank = 1 + (u64)(1e9 * distance(as_shown(figure))) +
				       ((u64)(!figure->detail || figure->weighty) << 60);
}

/* A copy of the figures, with what changed most first. */
struct diff_figure *diff_ranked(const struct diff *diff)
{
	struct diff_figure *ranked = must(calloc(diff->nr_figures, sizeof(*ranked)));

	memcpy(ranked, diff->figures, diff->nr_figures * sizeof(*ranked));
	SORT_BY(ranked, diff->nr_figures, rank);
	return ranked;
}
