/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The one list of a report's sections, from which every form is made. It runs chapter by
 * chapter; within one, the core's sections come first, and then each subject's.
 */
#ifndef NC_RENDER_SECTIONS_H
#define NC_RENDER_SECTIONS_H

#include "core/model/report.h"
#include "core/render/output.h"

/* In the order of the text. They combine as bits. */
enum chapter {
	CHAPTER_HEADING = 1 << 0,
	CHAPTER_COSTS = 1 << 1,
	CHAPTER_ANSWER = 1 << 2,	/* what follows from the costs */
	CHAPTER_FAULTS = 1 << 3,
	CHAPTER_CAUSES = 1 << 4,
	CHAPTER_MATRIX = 1 << 5,
	CHAPTER_REASONS = 1 << 6,	/* why pages moved */
	CHAPTER_OUTCOMES = 1 << 7,	/* and what came of it */
	CHAPTER_PAYERS = 1 << 8,
	CHAPTER_BALANCER = 1 << 9,
	CHAPTER_TIMELINE = 1 << 10,
	CHAPTER_SLOW = 1 << 11,
	CHAPTER_HISTOGRAMS = 1 << 12,
	CHAPTER_HEALTH = 1 << 13,
	CHAPTER_FINDINGS = 1 << 14,
	CHAPTER_VMSTAT = 1 << 15,
	/* Lines under the cost of balancing, wherever its size puts that among the costs. */
	UNDER_BALANCING = 1 << 16,
};

#define ALL_CHAPTERS (UNDER_BALANCING - 1)

/* On one screen, sections get their room in the order of their ranks. These two always do. */
enum { RANK_ALWAYS, RANK_SHRINKS, RANK_FIRST_TABLE, NR_RANKS = 16 };

typedef void render_fn(const struct output *out, const struct report *report);

/* Each form may be NULL. A table of the schema that has a key in JSON needs no section for it. */
struct section {	/* NOLINT(clang-analyzer-optin.performance.Padding): as a row reads */
	enum chapter chapter;
	render_fn *full, *brief;
	int rank;
	void (*json)(struct json_object *document, const struct report *report);
};

#define for_each_section(section, chapters)					\
	for (unsigned int bit_ = 1; bit_ <= (chapters); bit_ <<= 1)		\
		for_each_provided(section, sections, chapter)			\
			if (section->chapter == (bit_ & (chapters)))

void render_chapters(const struct output *out, const struct report *report, unsigned int chapters);
char *render_to_string(const struct output *like, const struct report *report, render_fn *render);
render_fn render_text, render_brief, render_summary;

#endif
