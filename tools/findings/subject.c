// SPDX-License-Identifier: GPL-2.0
/* A report's findings, in each of its forms. */
#include "core/render/json.h"
#include "core/render/sections.h"
#include "findings/findings.h"

/* What findings must leave of a screen for the tables. */
#define TABLE_LINES 22

DEFINE_TABLES(FINDINGS_TABLES)

static void finish(struct report *report)
{
	findings_judge(report_findings(report), &report->window, &report->summary,
		       report_cgroups(report));
	if (report_findings(report)->count)
		report->status = EXIT_FINDING;
}

static void render_all(const struct output *out, const struct report *report)
{
	render_findings(out, report_findings(report));
}

/* The first @count, and the names of the rest. */
static char *findings_to_string(const struct output *like, const struct findings *findings,
				size_t count)
{
	char *rest __free = NULL, *text;
	struct output out = *like;
	size_t size;

	out.file = must(open_memstream(&text, &size));
	for_each(finding, findings->items, count)
		output_item(&out, finding->text);
	for (size_t i = count; i < findings->count; i++)
		append(&rest, ", ", "%s", findings->items[i].id);
	if (rest)
		output_item(&out, phrase("With --full: %s", rest).s);
	if (!findings->count)
		output_wrap(&out, "No findings.");
	fclose(out.file);
	return text;
}

static void render_briefly(const struct output *out, const struct report *report)
{
	size_t count = report_findings(report)->count;
	char *text __free = NULL;

	do {
		free(text);
		text = findings_to_string(out, report_findings(report), count);
	} while (text_lines(text) > minus(out->lines_left, TABLE_LINES) && count-- > 1);
	fputs(text, out->file);
}

static void add_json(struct json_object *document, const struct report *report)
{
	json_add_rows(document, "findings", TABLE_finding, report_findings(report)->items,
		      report_findings(report)->count);
}

static const struct section sections[] = {
	{ CHAPTER_ANSWER, NULL, render_briefly, RANK_SHRINKS },
	{ CHAPTER_FINDINGS, render_all, .json = add_json },
	{}
};

const struct subject findings_subject = {
	.sections = sections,
	.add_tables = add_tables,
	.state_size = sizeof(struct findings),
	.finish = finish,
};
