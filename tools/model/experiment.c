// SPDX-License-Identifier: GPL-2.0
/* Turns runs into comparisons. */
#include <math.h>

#include "model/experiment.h"

const char *const outcome_names[NR_OUTCOMES] = { "scored", "no metric", "no convergence",
						 "failed" };

/* It is MISSING until it is given a value. */
struct score *scores_add(struct scores *scores, const char *test, const char *unit)
{
	struct score *score;

	scores->items = grow(scores->items, scores->count, sizeof(*score));
	score = &scores->items[scores->count++];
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

static bool same_test(const struct score *a, const struct score *b)
{
	return same(a->test, b->test) && same(a->unit, b->unit);
}

static void add_run(struct side *side, const struct run *run, const struct score *test)
{
	enum outcome outcome = run->status ? FAILED : MISSING;

	if (!run->status)
		for (enum why why = 0; why < NR_WHYS; why++)
			if (!isnan(run->why[why]) && (run->kind == RUN_SCORE || why == WHY_STALL))
				sample_add(&side->why[why], run->why[why]);
	if (run->kind != RUN_SCORE)
		return;
	for (size_t i = 0; !run->status && i < run->scores.count; i++) {
		if (!same_test(&run->scores.items[i], test))
			continue;
		outcome = run->scores.items[i].outcome;
		if (outcome == SCORED)
			sample_add(&side->sample, run->scores.items[i].value);
		break;
	}
	side->outcomes[outcome]++;
}

static void judge(struct result *result, enum why mechanism)
{
	const struct side *a = &result->sides[0], *b = &result->sides[1];

	result->idle = a->why[mechanism].count && b->why[mechanism].count &&
		       a->why[mechanism].mean == 0 && b->why[mechanism].mean == 0;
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
	struct result *result;

	for (size_t i = 0; i < comparison->count; i++)
		if (comparison->results[i].level == level &&
		    same_test(comparison->results[i].test, test))
			return;
	comparison->results = grow(comparison->results, comparison->count, sizeof(*result));
	result = &comparison->results[comparison->count++];
	*result = (struct result) { level, test };
	for (const struct run *run = experiment->runs; run < experiment->runs + experiment->nr_runs;
	     run++)
		for (int side = 0; side < 2; side++)
			if (run->level == level && run->setting == comparison->settings[side] &&
			    run->kind != RUN_WARMUP)
				add_run(&result->sides[side], run, test);
	judge(result, same(experiment->knobs[comparison->knob].name, "thp") ? WHY_THP : WHY_HINTS);
}

static void add_results(const struct experiment *experiment, struct comparison *comparison,
			size_t level)
{
	static const struct score none = { "result", "" };
	size_t before = comparison->count;
	bool ran = false;

	for (size_t i = 0; i < experiment->nr_runs; i++) {
		const struct run *run = &experiment->runs[i];

		if (run->level != level || run->kind != RUN_SCORE)
			continue;
		ran = true;
		for (size_t j = 0; j < run->scores.count; j++)
			add_result(experiment, comparison, level, &run->scores.items[j]);
	}
	if (ran && comparison->count == before)
		add_result(experiment, comparison, level, &none);
}

/*
 * Gives each comparison in turn: a knob's first value against each other one, with
 * the other knob held still. Start @cursor at 0, and free comparison->results.
 */
bool experiment_compare(const struct experiment *experiment, size_t *cursor,
			struct comparison *comparison)
{
	size_t settings = experiment_settings(experiment);

	while (*cursor < settings * experiment->nr_knobs) {
		size_t knob = *cursor / settings, setting = (*cursor)++ % settings;
		size_t offset = digit(experiment, setting, knob) * stride(experiment, knob);

		if (!offset)
			continue;
		*comparison = (struct comparison) { knob, { setting - offset, setting } };
		for (size_t level = 0; level < experiment->sweep.count; level++)
			add_results(experiment, comparison, level);
		return true;
	}
	return false;
}

void experiment_free(struct experiment *experiment)
{
	while (experiment->nr_runs)
		free(experiment->runs[--experiment->nr_runs].scores.items);
	free(experiment->runs);
	snapshot_free(&experiment->machine);
}
