// SPDX-License-Identifier: GPL-2.0
/* An experiment as text or Markdown. Markdown has room for all the figures in one table. */
#include "compare/ab.h"
#include "core/render/grid.h"
#include "fates/fates.h"
#include "thp/thp.h"

static const char *side_value(const struct comparison *comparison, int side)
{
	return value_in(comparison->varied, comparison->setups[side]);
}

static struct phrase score_of(const struct side *side)
{
	if (side->outcomes[NOT_CONVERGED])
		return phrase("%s", outcome_names[NOT_CONVERGED].label);
	if (side->score.count)
		return text_number(side->score.mean);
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
	for (int i = 0; i < 2; i++) {
		char *value __free = output_safe(grid->out, side_value(comparison, i));

		grid_cell(grid, phrase(">%s", value).s, "%s", score_of(&result->sides[i]).s);
	}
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

static void put_activity(struct grid *grid, const struct result *result, enum activity_id id)
{
	grid_cell(grid, activities[id].heading, "%s / %s", activity_of(&result->sides[0], id).s,
		  activity_of(&result->sides[1], id).s);
}

/* The tests with one value of the parameter come from the same runs, so those are shown once. */
static bool first_of_param(const struct comparison *comparison, const struct result *result)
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
		if (!first_of_param(comparison, result))
			continue;
		grid_name(&activity, "EVENTS PER RUN", name, SIZE_MAX);
		grid_name(&costs, "BALANCING", name, SIZE_MAX);
		for (enum activity_id id = 0; id < NR_ACTIVITIES; id++)
			put_activity(id < ACTIVITY_STALL ? &activity : &costs, result, id);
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
	struct grid grid = { out };

	for_each(result, comparison->results, comparison->count) {
		put_scores(&grid, comparison, result);
		for (enum activity_id id = 0; id < NR_ACTIVITIES; id++)
			put_activity(&grid, result, id);
	}
	fprintf(out->file, "\n### %s\n", safe);
	grid_print(&grid);
}

static void print_caveats(const struct output *out, const struct comparison *comparison,
			  const struct result *result)
{
	const struct variable *varied = comparison->varied;

	if (result->never_fired && first_of_param(comparison, result))
		output_wrap(out, "%s: %s never fired (no %s on either side), so it explains no difference.",
			    result->name, varied->name,
			    varies_thp(varied) ? "THP fault" : "hint fault");
	for (int side = 0; side < 2; side++) {
		const size_t *outcomes = result->sides[side].outcomes, runs = result->sides[side].runs;

		for (enum outcome outcome = MISSING; outcome < NR_OUTCOMES; outcome++)
			if (outcomes[outcome] && outcomes[outcome] < runs)
				output_wrap(out, "%s, %s=%s: %s in %zu of %zu runs.", result->name,
					    varied->name, side_value(comparison, side),
					    outcome_names[outcome].label, outcomes[outcome], runs);
	}
}

static void print_comparison(const struct output *out, const struct experiment *ab,
			     const struct comparison *comparison)
{
	char *title __free = aprintf("%s: %s against %s", comparison->varied->name,
				     side_value(comparison, 0), side_value(comparison, 1));

	for_each(other, ab->varied, ab->nr_varied)
		if (other != comparison->varied)
			append(&title, ", with ", "%s=%s", other->name,
			       value_in(other, comparison->setups[0]));
	(out->markdown ? print_markdown : print_text)(out, comparison, title);
	fputc('\n', out->file);
	for_each(result, comparison->results, comparison->count)
		print_caveats(out, comparison, result);
}

/* Says whether the balancer's moves paid off, if the @run has a window with some. */
static void print_worth(const struct output *out, const struct experiment *ab,
			const struct run *run)
{
	char *name __free = NULL, *text __free = NULL;
	struct summary sum;

	summarize(&sum, &run->window);
	text = worth_describe(&run->window, &sum);
	if (!text)
		return;
	for_each(varied, ab->varied, ab->nr_varied)
		append(&name, ", ", "%s=%s", varied->name, value_in(varied, run->setup));
	if (ab->param.name)
		append(&name, ", ", "%s=%s", ab->param.name, run->param);
	output_wrap(out, "With %s: %s", name, text);
}

void ab_print_text(const struct output *out, const struct experiment *ab)
{
	char *command __free = command_text(ab->command);
	struct phrase exceptions = thp_exceptions(GET(&ab->machine, machine));
	size_t scored = 0, disturbed = 0;

	output_wrap(out, "Machine: %s", describe_machine(&ab->machine).s);
	output_wrap(out, "Command: %s", command);
	if (ab->prepare)
		output_wrap(out, "Before each run: %s", ab->prepare);
	if (ab->interrupted)
		output_wrap(out, "INTERRUPTED: these are the runs that had finished.");
	for_each(comparison, ab->comparisons, ab->nr_comparisons)
		print_comparison(out, ab, comparison);
	for_each(run, ab->runs, ab->nr_runs) {
		print_worth(out, ab, run);
		scored += run->kind == RUN_SCORE && !run->disturbed && !run->status;
		disturbed += run->kind != RUN_WARMUP && run->disturbed;
	}
	if (disturbed)
		output_wrap(out, "DISTURBED: in %zu runs something else changed the probes or a varied setting. They are left out.",
			    disturbed);
	for_each(varied, ab->varied, ab->nr_varied)
		if (varies_thp(varied) && *exceptions.s)
			output_wrap(out, "thp applies only to the sizes that are set to inherit. These were the same on both sides: %s.",
				    exceptions.s);
	output_wrap(out, "Scores are means over %zu interleaved runs in all, with probes %s. Hint faults, pages and THP faults are /proc/vmstat's for those runs, for the whole machine and command.",
		    scored, ab->probed ? "on" : "off");
	if (ab->no_module)
		output_wrap(out, "The stall was not measured: %s.", ab->no_module);
	else if (!ab->probed)
		output_wrap(out, "The stall, the cost and the fates are from one more run of each case, with probes on.");
}
