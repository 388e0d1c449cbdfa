// SPDX-License-Identifier: GPL-2.0
/* An experiment as text or Markdown. Markdown has room for the why beside the scores. */
#include <math.h>

#include "render/experiment.h"
#include "render/grid.h"
#include "render/render.h"

#define WHY_HEADINGS ">HINT FAULTS\t>PAGES MOVED\t>THP FAULTS\t>STALL"

/* In Markdown, punctuation in users' text must not become markup. */
static const char *markup_free(const struct output *out, const char *text, bool markdown)
{
	const char *safe = output_safe(out, text), *result;
	char *buffer, *to;

	if (!markdown)
		return safe;
	buffer = must(malloc(2 * strlen(safe) + 1));
	for (to = buffer; *safe; *to++ = *safe++)
		if (strchr("\\`*_[]<>|&~#!$", *safe))
			*to++ = '\\';
	*to = '\0';
	result = fmt("%s", buffer);
	free(buffer);
	return result;
}

static const char *row_name(const struct experiment *experiment, const struct result *result)
{
	const char *level = experiment->sweep.levels[result->level];

	return *level ? fmt("%s %s", level, result->test->test) : result->test->test;
}

static const char *value_cell(const struct side *side)
{
	if (side->outcomes[NOT_CONVERGED])
		return outcome_names[NOT_CONVERGED];
	if (side->sample.count)
		return text_number(side->sample.mean);
	if (side->outcomes[FAILED])
		return outcome_names[FAILED];
	return side->outcomes[MISSING] ? outcome_names[MISSING] : "not run";
}

static const char *percent(double value)
{
	return fmt("%+.*f", fabs(value) < 99.95, value);
}

static const char *score_cells(const struct result *result)
{
	const struct change *change = &result->change;

	return fmt("%s\t%s\t%s\t%s\t%s\t%s", result->test->unit, value_cell(&result->sides[0]),
		   value_cell(&result->sides[1]),
		   isnan(change->percent) ? "" : fmt("%s%%", percent(change->percent)),
		   isnan(change->low) ? "" :
					fmt("%s..%s", percent(change->low), percent(change->high)),
		   isnan(change->percent) ? "" : result->verdict);
}

static const char *why_cells(const struct result *result)
{
	const char *cells = "";

	for (enum why why = 0; why < NR_WHYS; why++) {
		for (int i = 0; i < 2; i++) {
			const struct sample *sample = &result->sides[i].why[why];
			u64 mean = (u64)ceil(sample->mean);

			cells = fmt("%s%s%s", cells, i ? " / " : why ? "\t" : "",
				    !sample->count ? "-" :
				    why == WHY_STALL ? text_ns(mean) : text_count(mean));
		}
	}
	return cells;
}

static void markdown_row(const struct output *out, const char *cells, bool headings)
{
	const char *rule = "|";

	for (const char *at = cells; at; at = strchr(at, '\t') ? strchr(at, '\t') + 1 : NULL) {
		bool right = headings && *at == '>';

		fprintf(out->file, "| %.*s ", (int)strcspn(at + right, "\t"), at + right);
		rule = fmt("%s%s|", rule, right ? "--:" : "---");
	}
	fprintf(out->file, "|\n%s", headings ? fmt("%s\n", rule) : "");
}

static void print_tables(const struct output *out, const struct experiment *experiment,
			 const struct comparison *comparison, bool markdown)
{
	const char *headings =
		fmt("TEST\tUNIT\t>%s\t>%s\t>CHANGE\t>95%% CI\tVERDICT",
		    experiment_level(experiment, comparison->settings[0], comparison->knob),
		    experiment_level(experiment, comparison->settings[1], comparison->knob));
	const struct result *result, *results = comparison->results;
	struct libscols_table *scores, *whys;

	if (markdown) {
		fputc('\n', out->file);
		markdown_row(out, fmt("%s\t" WHY_HEADINGS, headings), true);
		for (result = results; result < results + comparison->count; result++)
			markdown_row(out, fmt("%s\t%s\t%s",
					      markup_free(out, row_name(experiment, result), true),
					      score_cells(result), why_cells(result)), false);
		return;
	}
	scores = grid_new(headings);
	whys = grid_new("WHY, PER RUN\t" WHY_HEADINGS);
	for (result = results; result < results + comparison->count; result++) {
		const char *level = experiment->sweep.levels[result->level];

		grid_row(scores, "%s\t%s", output_safe(out, row_name(experiment, result)),
			 score_cells(result));
		if (result == results || result->level != result[-1].level)
			grid_row(whys, "%s\t%s", *level ? output_safe(out, level) : "command",
				 why_cells(result));
	}
	grid_print(scores, out);
	grid_print(whys, out);
}

static void say(const struct output *out, const char *text, bool markdown)
{
	if (markdown)
		fprintf(out->file, "- %s\n", markup_free(out, text, true));
	else
		output_wrap(out, "%s", text);
}

static void print_caveats(const struct output *out, const struct experiment *experiment,
			  const struct comparison *comparison, bool markdown)
{
	const char *knob = experiment->knobs[comparison->knob].name;

	fputc('\n', out->file);
	for (size_t i = 0; i < comparison->count; i++) {
		const struct result *result = &comparison->results[i];

		if (result->idle && (!i || result->level != result[-1].level))
			say(out, fmt("%s: %s never fired (no %s on either side), so it explains no difference.",
				     row_name(experiment, result), knob,
				     same(knob, "thp") ? "THP fault" : "hint fault"), markdown);
		for (int side = 0; side < 2; side++) {
			const size_t *outcomes = result->sides[side].outcomes;
			size_t runs = 0;

			for (enum outcome outcome = 0; outcome < NR_OUTCOMES; outcome++)
				runs += outcomes[outcome];
			for (enum outcome outcome = MISSING; outcome < NR_OUTCOMES; outcome++)
				if (outcomes[outcome] && outcomes[outcome] < runs)
					say(out,
					    fmt("%s, %s=%s: %s in %zu of %zu runs.",
						row_name(experiment, result), knob,
						experiment_level(experiment,
								 comparison->settings[side],
								 comparison->knob),
						outcome_names[outcome], outcomes[outcome], runs),
					    markdown);
		}
	}
}

static const char *title_of(const struct experiment *experiment, const struct comparison *comparison)
{
	const size_t *settings = comparison->settings;
	size_t knob = comparison->knob;
	const char *title = fmt("%s: %s against %s", experiment->knobs[knob].name,
				experiment_level(experiment, settings[0], knob),
				experiment_level(experiment, settings[1], knob));

	if (experiment->nr_knobs == 1)
		return title;
	return fmt("%s, with %s=%s", title, experiment->knobs[!knob].name,
		   experiment_level(experiment, settings[0], !knob));
}

void render_experiment(const struct output *out, const struct experiment *experiment, bool markdown)
{
	const char *command = "Command:";
	struct comparison comparison;
	size_t scored = 0;

	for (size_t i = 0; i < experiment->nr_runs; i++)
		scored += experiment->runs[i].kind == RUN_SCORE;
	say(out, fmt("Machine: %s", describe_machine(&experiment->machine)), markdown);
	for (char *const *word = experiment->command; *word; word++)
		command = fmt("%s %s", command, *word);
	say(out, command, markdown);
	if (experiment->interrupted)
		say(out, "INTERRUPTED: these are the runs that had finished.", markdown);

	for (size_t cursor = 0; experiment_compare(experiment, &cursor, &comparison);) {
		fprintf(out->file, "\n%s%s\n", markdown ? "### " : "",
			markdown ? markup_free(out, title_of(experiment, &comparison), true) :
				   output_paint(out, BOLD, title_of(experiment, &comparison)));
		print_tables(out, experiment, &comparison, markdown);
		print_caveats(out, experiment, &comparison, markdown);
		free(comparison.results);
	}
	say(out, fmt("Scores are means over %zu interleaved runs in all, with probes %s. Hint faults, pages and THP faults are /proc/vmstat's for those runs, for the whole machine and command.",
		     scored, experiment->probed ? "on" : "off"), markdown);
	if (*experiment->no_stall)
		say(out, fmt("The stall was not measured: %s.", experiment->no_stall), markdown);
	else if (!experiment->probed)
		say(out, "The stall is from one more run of each case, with probes on.", markdown);
}
