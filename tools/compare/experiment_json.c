// SPDX-License-Identifier: GPL-2.0
/* An experiment as JSON: the comparisons, and every run behind them. */
#include <math.h>

#include "core/render/json.h"
#include "core/render/render.h"

static void add_setting(struct json_object *parent, const struct experiment *experiment,
			size_t setting)
{
	struct json_object *object = json_add_object(parent, "settings");

	for (size_t knob = 0; knob < experiment->nr_knobs; knob++)
		json_add_text(object, experiment->knobs[knob].name,
			      experiment_level(experiment, setting, knob));
}

static double mean_of(const struct sample *sample)
{
	return sample->count ? sample->mean : NAN;
}

static void add_side(struct json_object *object, const struct side *side)
{
	json_add_real(object, "mean", side->outcomes[NOT_CONVERGED] ? NAN : mean_of(&side->sample));
	json_add_real(object, "deviation", sample_deviation(&side->sample));
	for (enum outcome outcome = 0; outcome < NR_OUTCOMES; outcome++)
		json_add_u64(object, outcome_names[outcome].key, side->outcomes[outcome]);
	for (enum activity_id id = 0; id < NR_ACTIVITIES; id++)
		json_add_real(object, activities[id].key, mean_of(&side->activity[id]));
}

static void add_result(struct json_object *object, const struct experiment *experiment,
		       const struct comparison *comparison, const struct result *result)
{
	json_add_text(object, "knob", comparison->name);
	json_add_text(object, "param", *result->param ? result->param : NULL);
	json_add_text(object, "test", result->test->test);
	json_add_text(object, "unit", result->test->unit);
	for (int i = 0; i < 2; i++) {
		struct json_object *side = json_add_object(object, i ? "b" : "a");

		add_setting(side, experiment, comparison->settings[i]);
		add_side(side, &result->sides[i]);
	}
	json_add_real(object, "change_percent", result->change.percent);
	json_add_real(object, "low_percent", result->change.low);
	json_add_real(object, "high_percent", result->change.high);
	json_add_text(object, "verdict", result->verdict);
	json_add_bool(object, "never_fired", result->idle);
}

static void add_run(struct json_object *object, const struct experiment *experiment,
		    const struct run *run)
{
	static const char *const kinds[] = { "warmup", "score", "stall" };
	static const struct snapshot empty;
	const struct snapshot *window = run->window ?: &empty;
	struct json_object *scores;
	struct summary sum;

	add_setting(object, experiment, run->setting);
	json_add_text(object, "param", experiment->sweep.name ?
		      experiment->sweep.levels[run->level] : NULL);
	json_add_text(object, "kind", kinds[run->kind]);
	json_add_bool(object, "probed", run->probed);
	json_add_bool(object, "disturbed", run->disturbed);
	json_add_u64(object, "status", run->status);
	for (enum activity_id id = 0; id < NR_ACTIVITIES; id++)
		json_add_real(object, activities[id].key, run->activity[id]);
	summarize(&sum, window);
	json_add_worth(object, window, &sum);
	scores = json_add_array(object, "scores");
	for_each(score, run->scores.items, run->scores.count) {
		object = json_add_object(scores, NULL);
		json_add_text(object, "test", score->test);
		json_add_text(object, "unit", score->unit);
		json_add_text(object, "outcome", outcome_names[score->outcome].key);
		json_add_real(object, "value", score->value);
	}
}

void render_experiment_json(const struct output *out, const struct experiment *experiment)
{
	struct json_object *document = json_document(), *array;

	json_add_machine(document, &experiment->machine);
	array = json_add_array(document, "command");
	for (char *const *word = experiment->command; *word; word++)
		json_add_text(array, NULL, *word);
	json_add_text(document, "prepare", experiment->prepare);
	json_add_bool(document, "interrupted", experiment->interrupted);
	json_add_bool(document, "scores_probed", experiment->probed);
	json_add_text(document, "stall_unavailable",
		      *experiment->no_stall ? experiment->no_stall : NULL);
	array = json_add_array(document, "results");
	for (struct comparison each = {}; experiment_compare(experiment, &each);)
		for_each(result, each.results, each.count)
			add_result(json_add_object(array, NULL), experiment, &each, result);
	array = json_add_array(document, "runs");
	for_each(run, experiment->runs, experiment->nr_runs)
		add_run(json_add_object(array, NULL), experiment, run);
	json_print(out, document);
}
