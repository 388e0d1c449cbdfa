// SPDX-License-Identifier: GPL-2.0
/* Turns runs into comparisons. */
#include <math.h>

#include "compare/experiment.h"
#include "thp/thp.h"

const struct outcome_name outcome_names[] = {
	{ "scored", "scored" }, { "missing", "no metric" }, { "not_converged", "no convergence" },
	{ "failed", "failed" }, { "disturbed", "disturbed" },
};

const struct activity activities[] = {
	{ "hint_faults", ">HINT FAULTS", { "numa_hint_faults" } },
	{ "pages_migrated", ">PAGES MOVED", { "pgmigrate_success" } },
	{ "thp_faults", ">THP FAULTS", { "thp_fault_alloc", "thp_fault_fallback" } },
	{ "stall_ns", ">STALL" },
	{ "cost_ns", ">COST" },
};

/* It is MISSING until it is given a value. */
struct score *scores_add(struct scores *scores, const char *test, const char *unit)
{
	struct score *score = push(scores->items, scores->count);

	*score = (struct score) { .unit = unit, .outcome = MISSING, .value = NAN };
	COPY(score->test, test);
	return score;
}

/* Settings are numbered like digits, with the first knob changing fastest. */
static size_t stride(const struct experiment *experiment, size_t knob)
{
	size_t product = 1;

	for (size_t i = 0; i < MIN(knob, MAX_FACTORS); i++)
		product *= experiment->knobs[i].count;
	return product;
}

static size_t digit(const struct experiment *experiment, size_t setting, size_t knob)
{
	return setting / stride(experiment, knob) % experiment->knobs[knob].count;
}

size_t experiment_settings(const struct experiment *experiment)
{
	return stride(experiment, experiment->nr_knobs);
}

const char *experiment_level(const struct experiment *experiment, size_t setting, size_t knob)
{
	return experiment->knobs[knob].levels[digit(experiment, setting, knob)];
}

bool experiment_varies_thp(const struct experiment *experiment)
{
	for_each(knob, experiment->knobs, experiment->nr_knobs)
		if (same(knob->name, "thp"))
			return true;
	return false;
}

static bool same_test(const struct score *a, const struct score *b)
{
	return same(a->test, b->test) && same(a->unit, b->unit);
}

static void add_run(struct side *side, const struct run *run, const struct score *test)
{
	enum outcome outcome = run->status ? FAILED : run->disturbed ? DISTURBED : MISSING;
	bool counts = outcome == MISSING;

	for (enum activity_id id = 0; counts && id < NR_ACTIVITIES; id++)
		if (!isnan(run->activity[id]) && (run->kind == RUN_SCORE || id >= ACTIVITY_STALL))
			sample_add(&side->activity[id], run->activity[id]);
	if (run->kind != RUN_SCORE)
		return;
	for_each(score, run->scores.items, run->scores.count) {
		if (!counts || !same_test(score, test))
			continue;
		outcome = score->outcome;
		if (outcome == SCORED)
			sample_add(&side->sample, score->value);
		break;
	}
	side->outcomes[outcome]++;
}

static void judge(struct result *result, enum activity_id mechanism)
{
	const struct side *a = &result->sides[0], *b = &result->sides[1];

	result->idle = a->activity[mechanism].count && b->activity[mechanism].count &&
		       a->activity[mechanism].mean == 0 && b->activity[mechanism].mean == 0;
	result->change = sample_change(&a->sample, &b->sample);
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

static void add_result(const struct experiment *experiment, struct comparison *comparison,
		       size_t level, const struct score *test)
{
	const char *param = experiment->sweep.levels[level];
	struct result *result;

	for_each(known, comparison->results, comparison->count)
		if (known->param == param && same_test(known->test, test))
			return;
	result = push(comparison->results, comparison->count);
	*result = (struct result) { param, aprintf("%s%s%s", param, *param ? " " : "", test->test),
				    test };
	for_each(run, experiment->runs, experiment->nr_runs)
		for (int side = 0; side < 2; side++)
			if (run->level == level && run->setting == comparison->settings[side] &&
			    run->kind != RUN_WARMUP)
				add_run(&result->sides[side], run, test);
	judge(result, same(comparison->name, "thp") ? ACTIVITY_THP : ACTIVITY_HINTS);
	/* vmstat counts the faults of only one size. */
	if (same(comparison->name, "thp"))
		result->idle &= thp_rules_only_huge(GET(&experiment->machine, machine));
}

static void add_results(const struct experiment *experiment, struct comparison *comparison,
			size_t level)
{
	static const struct score none = { "result", "" };
	size_t before = comparison->count;
	bool ran = false;

	for_each(run, experiment->runs, experiment->nr_runs) {
		if (run->level != level || run->kind != RUN_SCORE)
			continue;
		ran = true;
		for_each(score, run->scores.items, run->scores.count)
			add_result(experiment, comparison, level, score);
	}
	if (ran && comparison->count == before)
		add_result(experiment, comparison, level, &none);
}

/*
 * Gives each comparison in turn: a knob's first value against each other one, with
 * the other knob held still. Start with zeroes, and go on to the end.
 */
bool experiment_compare(const struct experiment *experiment, struct comparison *comparison)
{
	size_t settings = experiment_settings(experiment);

	for_each(result, comparison->results, comparison->count)
		free(result->name);
	free(comparison->results);
	for (size_t at = comparison->cursor; at < settings * experiment->nr_knobs; at++) {
		size_t knob = at / settings, setting = at % settings;
		size_t value = digit(experiment, setting, knob);
		const struct factor *factor = &experiment->knobs[knob];

		if (!value)
			continue;
		*comparison = (struct comparison) {
			at + 1, knob, { setting - value * stride(experiment, knob), setting },
			factor->name, { factor->levels[0], factor->levels[value] },
		};
		for (size_t level = 0; level < experiment->sweep.count; level++)
			add_results(experiment, comparison, level);
		return true;
	}
	return false;
}

static void drop_window(struct run *run)
{
	if (run->window)
		snapshot_free(run->window);
	free(run->window);
	run->window = NULL;
}

/* A new @run takes @window over, and explains its case in place of any earlier one. */
void experiment_explain(struct experiment *experiment, struct run *run, struct snapshot *window)
{
	for_each(earlier, experiment->runs, experiment->nr_runs)
		if (earlier->setting == run->setting && earlier->level == run->level)
			drop_window(earlier);
	run->window = must(malloc(sizeof(*window)));
	*run->window = *window;
	*window = (struct snapshot) {};
}

void experiment_free(struct experiment *experiment)
{
	for_each(run, experiment->runs, experiment->nr_runs) {
		drop_window(run);
		free(run->scores.items);
	}
	free(experiment->runs);
	snapshot_free(&experiment->machine);
}
