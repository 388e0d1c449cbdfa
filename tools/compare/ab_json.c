// SPDX-License-Identifier: GPL-2.0
/* An experiment as JSON: the comparisons, and every run behind them. */
#include "compare/ab.h"
#include "fates/fates.h"

static void add_setup(struct json_object *parent, const struct experiment *ab, size_t setup)
{
	struct json_object *object = json_add_object(parent, "settings");

	for_each(varied, ab->varied, ab->nr_varied)
		json_add_text(object, varied->name, value_in(varied, setup));
}

static void add_side(struct json_object *object, const struct side *side)
{
	json_add_real(object, "mean",
		      side->outcomes[NOT_CONVERGED] ? NAN : stats_mean(&side->score));
	json_add_real(object, "deviation", stats_deviation(&side->score));
	for (enum outcome outcome = 0; outcome < NR_OUTCOMES; outcome++)
		json_add_u64(object, outcome_names[outcome].key, side->outcomes[outcome]);
	for (enum activity_id id = 0; id < NR_ACTIVITIES; id++)
		json_add_real(object, activities[id].key, stats_mean(&side->activity[id]));
}

static void add_result(struct json_object *object, const struct experiment *ab,
		       const struct comparison *comparison, const struct result *result)
{
	json_add_text(object, "knob", comparison->varied->name);
	json_add_text(object, "param", *result->param ? result->param : NULL);
	json_add_text(object, "test", result->test->test);
	json_add_text(object, "unit", result->test->unit);
	for (int i = 0; i < 2; i++) {
		struct json_object *side = json_add_object(object, i ? "b" : "a");

		add_setup(side, ab, comparison->setups[i]);
		add_side(side, &result->sides[i]);
	}
	json_add_real(object, "change_percent", result->change.percent);
	json_add_real(object, "low_percent", result->change.low);
	json_add_real(object, "high_percent", result->change.high);
	json_add_text(object, "verdict", result->verdict);
	json_add_bool(object, "never_fired", result->never_fired);
}

static void add_run(struct json_object *object, const struct experiment *ab, const struct run *run)
{
	static const char *const kinds[] = { "warmup", "score", "stall" };
	struct json_object *scores;
	struct summary sum;

	add_setup(object, ab, run->setup);
	json_add_text(object, "param", *run->param ? run->param : NULL);
	json_add_text(object, "kind", kinds[run->kind]);
	json_add_bool(object, "probed", run->probed);
	json_add_bool(object, "disturbed", run->disturbed);
	json_add_u64(object, "status", run->status);
	for (enum activity_id id = 0; id < NR_ACTIVITIES; id++)
		json_add_real(object, activities[id].key, run->activity[id]);
	summarize(&sum, &run->window);
	json_add_worth(object, &run->window, &sum);
	scores = json_add_array(object, "scores");
	for_each(score, run->scores.items, run->scores.count) {
		object = json_add_object(scores, NULL);
		json_add_text(object, "test", score->test);
		json_add_text(object, "unit", score->unit);
		json_add_text(object, "outcome", outcome_names[score->outcome].key);
		json_add_real(object, "value", score->value);
	}
}

void ab_print_json(const struct output *out, const struct experiment *ab)
{
	struct json_object *document = json_document(), *array;

	json_add_machine(document, &ab->machine);
	array = json_add_array(document, "command");
	for (char *const *word = ab->command; *word; word++)
		json_add_text(array, NULL, *word);
	json_add_text(document, "prepare", ab->prepare);
	json_add_bool(document, "interrupted", ab->interrupted);
	json_add_bool(document, "scores_probed", ab->probed);
	json_add_text(document, "stall_unavailable", ab->no_module);
	array = json_add_array(document, "results");
	for_each(comparison, ab->comparisons, ab->nr_comparisons)
		for_each(result, comparison->results, comparison->count)
			add_result(json_add_object(array, NULL), ab, comparison, result);
	array = json_add_array(document, "runs");
	for_each(run, ab->runs, ab->nr_runs)
		add_run(json_add_object(array, NULL), ab, run);
	json_print(out, document);
}
