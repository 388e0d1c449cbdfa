// SPDX-License-Identifier: GPL-2.0
/* Walks the sections: for the whole text, for one screen, and for the lines on top. */
#include "core/render/sections.h"

#define SCREEN_LINES 60

/* What @render would write to an output that is @like this one. */
char *render_to_string(const struct output *like, const struct report *report, render_fn *render)
{
	struct output out = *like;
	size_t size;
	char *text;

	out.file = must(open_memstream(&text, &size));
	render(&out, report);
	fclose(out.file);
	return text;
}

void render_chapters(const struct output *out, const struct report *report, unsigned int chapters)
{
	for_each_section(section, chapters)
		if (section->full)
			section->full(out, report);
}

void render_text(const struct output *out, const struct report *report)
{
	render_chapters(out, report, ALL_CHAPTERS);
}

void render_summary(const struct output *out, const struct report *report)
{
	render_chapters(out, report, CHAPTER_HEADING | CHAPTER_COSTS);
}

/* The answer, and then as many sections as fit. */
void render_brief(const struct output *out, const struct report *report)
{
	struct piece {
		const struct section *section;
		char *text;
	} *pieces __free = NULL;
	struct output screen = *out;
	size_t count = 0;

	screen.brief = true;
	screen.max_payers = 5;
	screen.lines_left = SCREEN_LINES;
	for_each_section(section, ALL_CHAPTERS)
		if (section->brief)
			*push(pieces, count) = (struct piece) { section };
	for (int rank = 0; rank < NR_RANKS; rank++) {
		for_each(piece, pieces, count) {
			if (piece->section->rank != rank)
				continue;
			piece->text = render_to_string(&screen, report, piece->section->brief);
			if (rank >= RANK_FIRST_TABLE && text_lines(piece->text) > screen.lines_left)
				*piece->text = '\0';
			screen.lines_left = minus(screen.lines_left, text_lines(piece->text));
		}
	}
	for_each(piece, pieces, count) {
		fputs(piece->text, out->file);
		free(piece->text);
	}
}
