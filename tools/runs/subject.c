// SPDX-License-Identifier: GPL-2.0
/* The flag --metric, and the run in the report on a recording. */
#include "core/render/json.h"
#include "runs/runs.h"

DEFINE_TABLES(RUNS_TABLES)

struct metrics chosen_metrics;
static struct values metric_texts;

static const struct flag flags[] = {
	{ "metric", 0, VALUES, &metric_texts, "ab,record", "REGEX",
	  "score by its first group; for several, NAME=REGEX" },
	{}
};

static void take_options(struct options *options)
{
	for_each(text, metric_texts.items, metric_texts.count)
		die_on(metrics_add(&chosen_metrics, *text));
}

static void render_run(const struct view *view)
{
	char *scores __free = NULL;
	const struct run_row *run = GET(view->window, run);

	if (!ROWS(view->window, run))
		return;
	for_each_row(score, view->window, score)
		append(&scores, ", ", "%s %s%s%s", score->test,
		       *score->value ? text_number(score_value(score)).s : "none",
		       *score->value && *score->unit ? " " : "", *score->value ? score->unit : "");
	say(view, "Command: %.*s", view->out->brief ? 140 : INT_MAX, run->command);
	if (run->ended)
		say(view, "It %sended with status %llu after %s%s%.*s",
		    run->interrupted ? "was interrupted, and " : "", run->status,
		    text_ns(run->wall_ns).s, scores ? "; " : "", view->out->brief ? 100 : INT_MAX,
		    scores ?: "");
	else
		say(view, "It had not ended by the end of this window");
}

static void add_json(struct json_object *document, const struct report *report)
{
	const struct run_row *run = GET(&report->window, run);
	struct json_object *object, *scores;

	if (!ROWS(&report->window, run)) {
		json_add(document, "run", NULL);
		return;
	}
	object = json_add_object(document, "run");
	json_add_text(object, "command", run->command);
	json_add_if(object, "status", run->ended, run->status);
	json_add_bool(object, "interrupted", run->interrupted);
	json_add_if(object, "wall_ns", run->ended, run->wall_ns);
	json_add(object, "settings", json_table(&report->window, TABLE_setting, ALL_MEASURED));
	scores = json_add_array(object, "scores");
	for_each_row(score, &report->window, score)
		json_add_real(json_add(scores, NULL, json_row(TABLE_score, score, ALL_MEASURED)),
			      "value", score_value(score));
}

const struct subject runs_subject = {
	.flags = flags,
	.take_options = take_options,
	.sections = {
		{ CHAPTER_HEADING, render_run, render_run, RANK_ALWAYS, add_json },
	},
};
