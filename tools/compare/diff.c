// SPDX-License-Identifier: GPL-2.0
/* numacost diff: the command, and its JSON. */
#include "compare/diff.h"
#include "findings/findings.h"

#define LETTER_WIDTH 72

struct values diff_gates;

void remark(struct remarks *remarks, const char *format, ...)
{
	char *text __free = format_arguments(format);
	struct phrase added = phrase("%s", text);

	for_each(known, remarks->items, remarks->count)
		if (same(known->s, added.s))
			return;
	*push(remarks->items, remarks->count) = added;
}

static void add_values(struct json_object *object, const struct diff_figure *figure, bool rate)
{
	const struct compared *values = rate ? &figure->rate : &figure->total;
	bool tested = figure->evidence >= DIFF_IN_NOISE;

	json_add_text(object, "unit", rate ? figure->unit.rate : figure->unit.name);
	for (int i = OLD; i <= NEW; i++) {
		json_add_real(object, side_names[i], stats_mean(&values->sides[i]));
		json_add_real(object, phrase("%s_deviation", side_names[i]).s,
			      stats_deviation(&values->sides[i]));
	}
	json_add_real(object, "change_percent",
		      figure->evidence == DIFF_TOO_FEW ? NAN : values->change.percent);
	json_add_real(object, "low_percent", tested ? values->change.low : NAN);
	json_add_real(object, "high_percent", tested ? values->change.high : NAN);
}

static void add_figure(struct json_object *object, const struct diff_figure *figure)
{
	static const char *const evidence[] = { "too few", "one run", "in noise", "beyond noise" };
	bool rate = figure->unit.rate && !is_runs(figure->workload);

	json_add_text(object, "name", figure->name);
	json_add_text(object, "workload", *figure->workload->name ? figure->workload->name : NULL);
	add_values(object, figure, rate);
	json_add_text(object, "evidence", evidence[figure->evidence]);
	json_add_text(object, "presence", figure->presence);
	if (rate)
		add_values(json_add_object(object, "total"), figure, false);
}

static void add_texts(struct json_object *document, const char *key, const struct remarks *remarks)
{
	struct json_object *array = json_add_array(document, key);

	for_each(text, remarks->items, remarks->count)
		json_add_text(array, NULL, text->s);
}

static void print_json(const struct output *out, const struct diff *diff)
{
	static const char *const results[] = { "passed", "unknown", "failed" };
	struct json_object *document = json_document(), *array, *object;
	struct diff_figure *ranked __free = diff_ranked(diff);

	for (int i = OLD; i <= NEW; i++) {
		const struct diff_side *side = &diff->figures->workload->sides[i];

		object = json_add_object(document, side_names[i]);
		json_add_machine(object, &(*side->reports)->window);
		json_add_span(object, &(*side->reports)->span);
		json_add_findings(object, report_findings(*side->reports));
		json_add_u64(object, "runs", side->count);
	}
	add_texts(document, "settings", &diff->settings);
	add_texts(document, "notes", &diff->notes);
	array = json_add_array(document, "figures");
	for_each(figure, ranked, diff->nr_figures)
		add_figure(json_add_object(array, NULL), figure);
	array = json_add_array(document, "gates");
	for_each(gate, diff->gates, diff->nr_gates) {
		object = json_add_object(array, NULL);
		json_add_text(object, "gate", gate->text);
		json_add_text(object, "figure", full_name(gate->figure).s);
		json_add_text(object, "result", results[gate->result]);
	}
	json_print(out, document);
}

static void diff_free(struct diff *diff)
{
	for_each(workload, diff->workloads, diff->nr_workloads) {
		for_each_in(side, workload->sides) {
			for_each(report, side->reports, side->count)
				report_free(*report);
			free(side->reports);
		}
		free(workload->name);
	}
	free(diff->workloads);
	free(diff->figures);
	free(diff->gates);
	free(diff->notes.items);
	free(diff->settings.items);
}

static int exit_status(const struct diff *diff)
{
	int status = diff->incomplete && diff_gates.count ? EXIT_CANNOT_JUDGE : 0;

	for_each(gate, diff->gates, diff->nr_gates) {
		if (gate->result == GATE_FAILED)
			return EXIT_FINDING;
		if (gate->result == GATE_UNKNOWN)
			status = EXIT_CANNOT_JUDGE;
	}
	return status;
}

/* With a gate, no trouble with the runs may end in a status that git bisect takes for "bad". */
static int cannot_judge(struct error *error)
{
	if (!diff_gates.count)
		error_exit(error);
	error_warn(error);
	return EXIT_CANNOT_JUDGE;
}

int cmd_diff(const struct options *options)
{
	struct diff diff __cleanup(diff_free) = {};
	struct error *error;
	struct output out;

	for_each(text, diff_gates.items, diff_gates.count)
		die_on(gate_parse(&(struct gate) {}, *text));
	error = diff_load(&diff, options);
	if (error)
		return cannot_judge(error);
	diff_compare_settings(&diff);
	for_each(workload, diff.workloads, diff.nr_workloads)
		if (fewest_runs(workload))
			diff_measure(&diff, workload);
	diff_judge(&diff);
	error = gates_judge(&diff, &diff_gates);
	/* A figure may be unknown only because its runs are missing. */
	if (error && diff.incomplete)
		return cannot_judge(error);
	die_on(error);

	output_open(&out, options->output, true);
	out.width = LETTER_WIDTH;
	out.markdown = options->format && !options->json;
	out.brief = options->brief || (!options->full && (out.terminal || out.markdown));
	(options->json ? print_json : diff_print_text)(&out, &diff);
	output_close(&out);
	return exit_status(&diff);
}
