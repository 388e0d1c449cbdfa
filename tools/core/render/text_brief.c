// SPDX-License-Identifier: GPL-2.0
/* The report on one screen: the answer, and then as many sections as fit. */
#include "core/render/render.h"

#define SCREEN_LINES 60
/* What findings must leave for the tables. */
#define TABLE_LINES 22

static size_t lines_in(const char *text)
{
	size_t lines = 0;

	for (; *text; text++)
		lines += *text == '\n';
	return lines;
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

void render_brief(const struct output *out, const struct report *report)
{
	/* In the order of the screen. The lowest rank gets its room first. */
	struct section {
		part_t *part;
		int rank;
		char *text;
	} sections[] = {
		{ render_faults_briefly, 0 }, { render_guests_briefly, 0 },
		{ render_matrix_briefly, 4 }, { render_victims, 2 }, { render_placement_briefly, 1 },
		{ render_largest_histogram, 5 }, { render_slowest, 3 },
	};
	char *head __free = render_to_string(out, report, render_headline);
	char *audit __free = render_to_string(out, report, render_audit);
	char *findings __free = NULL;
	size_t room = minus(SCREEN_LINES, lines_in(head) + lines_in(audit));
	size_t count = report->findings.count;
	struct output narrow = *out;

	do {
		free(findings);
		findings = findings_to_string(out, &report->findings, count);
	} while (lines_in(findings) > minus(room, TABLE_LINES) && count-- > 1);
	room = minus(room, lines_in(findings));

	narrow.max_payers = 5;
	for (int rank = 0; rank < (int)ARRAY_SIZE(sections); rank++) {
		for_each_in(section, sections) {
			if (section->rank != rank)
				continue;
			section->text = render_to_string(&narrow, report, section->part);
			if (lines_in(section->text) > room)
				*section->text = '\0';
			room -= lines_in(section->text);
		}
	}
	fprintf(out->file, "%s%s", head, findings);
	for_each_in(section, sections) {
		fputs(section->text, out->file);
		free(section->text);
	}
	fputs(audit, out->file);
}
