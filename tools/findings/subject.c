// SPDX-License-Identifier: GPL-2.0
/* A report's findings, in each of its forms. */
#include "findings/findings.h"

/* In a brief report, the findings must leave so many lines for the tables. */
#define TABLE_LINES 22

static void finish(struct report *report)
{
	findings_judge(report_findings(report), &report->window, &report->summary,
		       report_cgroups(report));
	if (report_findings(report)->count)
		report->status = EXIT_FINDING;
}

void render_findings(const struct output *out, const struct findings *findings)
{
	output_heading(out, BOLD, findings->count ? "FINDINGS" : "No findings.", "");
	for_each(finding, findings->items, findings->count)
		output_item(out, finding->text);
}

static void render_all(const struct view *view)
{
	render_findings(view->out, report_findings(view->report));
}

/* The text of the first @count, and only the ids of the rest. */
static void render_first(const struct output *out, const struct findings *findings, size_t count)
{
	char *rest __free = NULL;

	for_each(finding, findings->items, count)
		output_item(out, finding->text);
	for (size_t i = count; i < findings->count; i++)
		append(&rest, ", ", "%s", findings->items[i].id);
	if (rest)
		output_item(out, phrase("With --full: %s", rest).s);
	if (!findings->count)
		output_wrap(out, "No findings.");
}

static void render_briefly(const struct view *view)
{
	char *text __free = NULL;
	size_t count = report_findings(view->report)->count;

	do {
		free(text);
		text = CAPTURE(view->out, render_first, report_findings(view->report), count);
	} while (text_lines(text) > minus(view->out->lines_left, TABLE_LINES) && count-- > 1);
	fputs(text, view->out->file);
}

void json_add_findings(struct json_object *parent, const struct findings *findings)
{
	struct json_object *array = json_add_array(parent, "findings");

	for_each(finding, findings->items, findings->count) {
		struct json_object *object = json_add_object(array, NULL);

		json_add_text(object, "id", finding->id);
		json_add_text(object, "text", finding->text);
	}
}

static void add_json(struct json_object *document, const struct report *report)
{
	json_add_findings(document, report_findings(report));
}

const struct subject findings_subject = {
	.rules = core_rules,
	.sections = {
		{ CHAPTER_ANSWER, NULL, render_briefly, RANK_SHRINKS },
		{ CHAPTER_FINDINGS, render_all, .json = add_json },
	},
	.state_size = sizeof(struct findings),
	.finish = finish,
};
