// SPDX-License-Identifier: GPL-2.0
/* An experiment as text or Markdown. Markdown has room for all in one table. */
#include <math.h>
#include <stdint.h>

#include "thp/thp.h"
#include "fates/worth.h"
#include "core/render/grid.h"
#include "core/render/render.h"

static struct phrase score_of(const struct side *side)
{
	if (side->outcomes[NOT_CONVERGED])
		return phrase("%s", outcome_names[NOT_CONVERGED].label);
	if (side->sample.count)
		return text_number(side->sample.mean);
	for (enum outcome outcome = NR_OUTCOMES - 1; outcome > SCORED; outcome--)
		if (side->outcomes[outcome])
			return phrase("%s", outcome_names[outcome].label);
	return phrase("not run");
}

static struct phrase percent(double value)
{
	return phrase("%+.*f", fabs(value) < 99.95, value);
}

static void put_scores(struct grid *grid, const struct comparison *comparison,
		       const struct result *result)
{
	const struct change *change = &result->change;

	grid_name(grid, "TEST", result->name, SIZE_MAX);
	grid_cell(grid, "UNIT", "%s", result->test->unit);
	for (int i = 0; i < 2; i++)
		grid_cell(grid, phrase(">%s", comparison->levels[i]).s, "%s",
			  score_of(&result->sides[i]).s);
	grid_cell(grid, ">CHANGE", "%s",
		  isnan(change->percent) ? "" : phrase("%s%%", percent(change->percent).s).s);
	grid_cell(grid, ">95% CI", "%s", isnan(change->low) ? "" :
		  phrase("%s..%s", percent(change->low).s, percent(change->high).s).s);
	grid_cell(grid, "VERDICT", "%s", isnan(change->percent) ? "" : result->verdict);
}

static struct phrase activity_of(const struct side *side, enum activity_id id)
{
	u64 mean = (u64)ceil(side->activity[id].mean);

	if (!side->activity[id].count)
		return phrase("-");
	return strstr(activities[id].key, "_ns") ? text_ns(mean) : text_count(mean);
}

static void put_activities(struct grid *grid, const struct result *result, enum activity_id from,
			   enum activity_id to)
{
	for (enum activity_id id = from; id < to; id++)
		grid_cell(grid, activities[id].heading, "%s / %s",
			  activity_of(&result->sides[0], id).s,
			  activity_of(&result->sides[1], id).s);
}

/* A level's tests come from the same runs. */
static bool first_of_level(const struct comparison *comparison, const struct result *result)
{
	return result == comparison->results || result->param != result[-1].param;
}

static void print_text(const struct output *out, const struct comparison *comparison,
		       const char *title)
{
	struct grid scores = { out }, activity = { out }, costs = { out };

	for_each(result, comparison->results, comparison->count) {
		const char *name = *result->param ? result->param : "command";

		put_scores(&scores, comparison, result);
		if (!first_of_level(comparison, result))
			continue;
		grid_name(&activity, "WHY, PER RUN", name, SIZE_MAX);
		put_activities(&activity, result, 0, ACTIVITY_STALL);
		grid_name(&costs, "BALANCING", name, SIZE_MAX);
		put_activities(&costs, result, ACTIVITY_STALL, NR_ACTIVITIES);
	}
	output_heading(out, BOLD, title, "");
	grid_print(&scores);
	grid_print(&activity);
	grid_print(&costs);
}

static void print_markdown(const struct output *out, const struct comparison *comparison,
			   const char *title)
{
	char *safe __free = output_safe(out, title);
	/* It yields the headings if no run had finished. */
	const struct result blank = { "", "", &(struct score) { .unit = "" }, .verdict = "" };
	struct grid grid = { out };

	for (size_t i = 0; i < MAX(comparison->count, 1); i++) {
		const struct result *result = comparison->count ? &comparison->results[i] : &blank;

		put_scores(&grid, comparison, result);
		put_activities(&grid, result, 0, NR_ACTIVITIES);
	}
	fprintf(out->file, "\n### %s\n", safe);
	grid_print_markdown(&grid, comparison->count);
}

static void print_caveats(const struct output *out, const struct comparison *comparison,
			  const struct result *result)
{
	if (result->idle && first_of_level(comparison, result))
		output_wrap(out, "%s: %s never fired (no %s on either side), so it explains no difference.",
			    result->name, comparison->name,
			    same(comparison->name, "thp") ? "THP fault" : "hint fault");
	for (int side = 0; side < 2; side++) {
		const size_t *outcomes = result->sides[side].outcomes;
		size_t runs = 0;

		for (enum outcome outcome = 0; outcome < NR_OUTCOMES; outcome++)
			runs += outcomes[outcome];
		for (enum outcome outcome = MISSING; outcome < NR_OUTCOMES; outcome++)
			if (outcomes[outcome] && outcomes[outcome] < runs)
				output_wrap(out, "%s, %s=%s: %s in %zu of %zu runs.", result->name,
					    comparison->name, comparison->levels[side],
					    outcome_names[outcome].label, outcomes[outcome], runs);
	}
}

/* What the balancer's moves came to, in each case that had some. */
static void print_worth(const struct output *out, const struct experiment *experiment,
			const struct run *run)
{
	char *name __free = NULL, *text __free = NULL;
	struct summary sum;

	summarize(&sum, run->window);
	text = worth_describe(run->window, &sum);
	if (!text)
		return;
	for (size_t knob = 0; knob < experiment->nr_knobs; knob++)
		append(&name, ", ", "%s=%s", experiment->knobs[knob].name,
		       experiment_level(experiment, run->setting, knob));
	if (experiment->sweep.name)
		append(&name, ", ", "%s=%s", experiment->sweep.name,
		       experiment->sweep.levels[run->level]);
	output_wrap(out, "With %s: %s", name, text);
}

void render_experiment(const struct output *out, const struct experiment *experiment)
{
	char *command __free = NULL;
	struct phrase fixed = thp_exceptions(GET(&experiment->machine, machine));
	size_t scored = 0, disturbed = 0;

	output_wrap(out, "Machine: %s", describe_machine(&experiment->machine).s);
	for (char *const *word = experiment->command; *word; word++)
		append(&command, " ", "%s", *word);
	output_wrap(out, "Command: %s", command);
	if (experiment->prepare)
		output_wrap(out, "Before each run: %s", experiment->prepare);
	if (experiment->interrupted)
		output_wrap(out, "INTERRUPTED: these are the runs that had finished.");

	for (struct comparison each = {}; experiment_compare(experiment, &each);) {
		char *title __free = aprintf("%s: %s against %s", each.name, each.levels[0],
					     each.levels[1]);

		if (experiment->nr_knobs > 1)
			append(&title, ", with ", "%s=%s", experiment->knobs[!each.knob].name,
			       experiment_level(experiment, each.settings[0], !each.knob));
		(out->markdown ? print_markdown : print_text)(out, &each, title);
		fputc('\n', out->file);
		for_each(result, each.results, each.count)
			print_caveats(out, &each, result);
	}
	for_each(run, experiment->runs, experiment->nr_runs) {
		if (run->window)
			print_worth(out, experiment, run);
		scored += run->kind == RUN_SCORE && !run->disturbed && !run->status;
		disturbed += run->kind != RUN_WARMUP && run->disturbed;
	}
	if (disturbed)
		output_wrap(out, "DISTURBED: in %zu runs something else changed the probes or a varied setting. They are left out.",
			    disturbed);
	if (experiment_varies_thp(experiment) && *fixed.s)
		output_wrap(out, "thp rules only the sizes that are set to inherit. These were the same on both sides: %s.",
			    fixed.s);
	output_wrap(out, "Scores are means over %zu interleaved runs in all, with probes %s. Hint faults, pages and THP faults are /proc/vmstat's for those runs, for the whole machine and command.",
		    scored, experiment->probed ? "on" : "off");
	if (*experiment->no_stall)
		output_wrap(out, "The stall was not measured: %s.", experiment->no_stall);
	else if (!experiment->probed)
		output_wrap(out, "The stall, the cost and the fates are from one more run of each case, with probes on.");
}
