// SPDX-License-Identifier: GPL-2.0
/* Walks the sections: for the whole text, for one screen, and for the lines on top. */
#include "core/render/sections.h"

#define SCREEN_LINES 60

void render_section(const struct output *out, const struct report *report, section_fn render)
{
	struct grid grid = { out, &report->summary };

	render(&(struct view) { out, report, &report->window, &report->summary, &grid });
	grid_print(&grid);
}

void render_chapters(const struct output *out, const struct report *report, unsigned int chapters)
{
	for_each_section(section, chapters)
		if (section->full)
			render_section(out, report, section->full);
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
		section_fn *render;
		int rank;
		char *text;
	} *pieces __free = NULL;
	struct output screen = *out;
	size_t count = 0;

	screen.brief = true;
	screen.max_payers = 5;
	screen.lines_left = SCREEN_LINES;
	for_each_section(section, ALL_CHAPTERS)
		if (section->brief)
			*push(pieces, count) = (struct piece) { section->brief, section->rank };
	for (int rank = 0; rank < NR_RANKS; rank++) {
		for_each(piece, pieces, count) {
			if (piece->rank != rank)
				continue;
			piece->text = CAPTURE(&screen, render_section, report, piece->render);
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
