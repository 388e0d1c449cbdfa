/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The one list of a report's sections, from which every form is made. It runs chapter by
 * chapter; within one, the core's sections come first, and then each subject's.
 */
#ifndef NC_RENDER_SECTIONS_H
#define NC_RENDER_SECTIONS_H

#include "core/model/report.h"
#include "core/render/grid.h"

/* What a section is made from, and where it goes. */
struct view {
	const struct output *out;
	const struct report *report;
	const struct snapshot *window;	/* the report's */
	const struct summary *sum;	/* likewise */
	struct grid *grid;		/* is printed before a sentence, and as the section ends */
};

/* A paragraph, as output_wrap() takes it. */
#define say(view, ...) (grid_print((view)->grid), output_wrap((view)->out, __VA_ARGS__))

/* Of a whole report. */
typedef void render_fn(const struct output *out, const struct report *report);

#define for_each_section(section, chapters)					\
	for (unsigned int bit_ = 1; bit_ <= (chapters); bit_ <<= 1)		\
		for_each_provided(section, sections, chapter)			\
			if (section->chapter == (bit_ & (chapters)))

void render_section(const struct output *out, const struct report *report, section_fn render);
void render_chapters(const struct output *out, const struct report *report, unsigned int chapters);
render_fn render_text, render_brief, render_summary;

/* The core's sections, and the parts of them that subjects use. */
#define BATCH_NOTE "each at the mean time of its call"
#define COMMAND_COLUMNS 15

section_fn render_heading, render_costs, render_health, render_vmstat;
section_fn render_faults, render_histograms, render_largest_histogram;
section_fn render_matrix, render_reasons;
section_fn render_payers, render_losses, render_top;

struct phrase describe_class(const struct fault_class *class, enum whose whose, const char *size);
void render_classes(const struct view *view, enum whose whose);
void draw_histograms(const struct output *out, const struct report *report,
		     void (*draw)(const struct output *out, const char *title,
				  const struct latency *latency));

#endif
