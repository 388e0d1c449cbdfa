// SPDX-License-Identifier: GPL-2.0
/* Groups an experiment's runs into comparisons, and gives each test a verdict. */
#include "compare/ab.h"
#include "thp/thp.h"

static bool same_test(const struct score *a, const struct score *b)
{
	return same(a->test, b->test) && same(a->unit, b->unit);
}

static void add_run(struct side *side, const struct run *run, const struct score *test)
{
	enum outcome outcome = run->status ? FAILED : run->disturbed ? DISTURBED : MISSING;
	bool valid = outcome == MISSING;

	/* The extra run with probes on gives only the figures that need them. */
	for (enum activity_id id = 0; valid && id < NR_ACTIVITIES; id++)
		if (!isnan(run->activity[id]) && (run->kind == RUN_SCORE || id >= ACTIVITY_STALL))
			stats_add(&side->activity[id], run->activity[id]);
	if (run->kind != RUN_SCORE)
		return;
	for_each(score, run->scores.items, run->scores.count) {
		if (!valid || !same_test(score, test))
			continue;
		outcome = score->outcome;
		if (outcome == SCORED)
			stats_add(&side->score, score->value);
		break;
	}
	side->runs++;
	side->outcomes[outcome]++;
}

static void set_verdict(struct result *result, const struct experiment *ab, const struct variable *varied)
{
	enum activity_id mechanism = varies_thp(varied) ? ACTIVITY_THP : ACTIVITY_HINTS;
	const struct side *a = &result->sides[0], *b = &result->sides[1];

	/* vmstat counts the THP faults of only one size, so it cannot speak for the others. */
	if (varies_thp(varied) ? thp_rules_only_huge(GET(&ab->machine, machine)) :
				 !!strstr(varied->knob.path, "numa_balancing"))
		result->never_fired = stats_mean(&a->activity[mechanism]) == 0 &&
				      stats_mean(&b->activity[mechanism]) == 0;
	result->change = stats_change(&a->score, &b->score, 0.05);
	/* A mean of only the runs that converged would flatter their side. */
	if (a->outcomes[NOT_CONVERGED] || b->outcomes[NOT_CONVERGED])
		result->change = (struct change) { NAN, NAN, NAN };
	if (isnan(result->change.percent))
		result->verdict = "no comparison";
	else if (!result->change.conclusive)
		result->verdict = "inconclusive";
	else
		result->verdict = result->change.percent > 0 ? "higher" : "lower";
}

static void add_result(const struct experiment *ab, struct comparison *comparison,
		       const char *param, const struct score *test)
{
	struct result *result;

	for_each(known, comparison->results, comparison->count)
		if (known->param == param && same_test(known->test, test))
			return;
	result = push(comparison->results, comparison->count);
	*result = (struct result) { param, aprintf("%s%s%s", param, *param ? " " : "", test->test),
				    test };
	for_each(run, ab->runs, ab->nr_runs)
		for (int side = 0; side < 2; side++)
			if (run->param == param && run->setup == comparison->setups[side] &&
			    run->kind != RUN_WARMUP)
				add_run(&result->sides[side], run, test);
	set_verdict(result, ab, comparison->varied);
}

/* Adds a result for each test that a run with this @param gave, or one that says none did. */
static void add_results(const struct experiment *ab, struct comparison *comparison,
			const char *param)
{
	static const struct score none = { "result", "" };
	const struct score *missing = &none;
	size_t before = comparison->count;
	bool ran = false;

	for_each(run, ab->runs, ab->nr_runs) {
		if (run->param != param || run->kind != RUN_SCORE)
			continue;
		ran = true;
		/* A lone metric is sure of its name only once it has matched. */
		for_each(score, run->scores.items, run->scores.count) {
			if (chosen_metrics.count == 1 && score->outcome == MISSING)
				missing = score;
			else
				add_result(ab, comparison, param, score);
		}
	}
	if (ran && comparison->count == before)
		add_result(ab, comparison, param, missing);
}

/* Compares each setting's first value with each of its others, with the other setting fixed. */
void ab_compare(struct experiment *ab)
{
	for_each(varied, ab->varied, ab->nr_varied) {
		for (size_t setup = 0; setup < ab->nr_setups; setup++) {
			size_t index = setup / varied->stride % varied->count;
			size_t first = setup - index * varied->stride;
			struct comparison pair = { varied, { first, setup } };

			if (!index)
				continue;
			for_each(param, ab->param.values, ab->param.count)
				add_results(ab, &pair, *param);
			*push(ab->comparisons, ab->nr_comparisons) = pair;
		}
	}
}
