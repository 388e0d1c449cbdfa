/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The one list of a report's sections, from which every form is made. It runs chapter by
 * chapter; within one, the core's sections come first, and then each subject's.
 */
#ifndef NC_RENDER_SECTIONS_H
#define NC_RENDER_SECTIONS_H

#include "core/model/report.h"
#include "core/render/grid.h"

#define for_each_section(section, chapters)					\
	for (unsigned int bit_ = 1; bit_ <= (chapters); bit_ <<= 1)		\
		for_each_provided(section, sections, chapter)			\
			if (section->chapter == (bit_ & (chapters)))

void render_chapters(const struct output *out, const struct report *report, unsigned int chapters);
char *render_to_string(const struct output *like, const struct report *report, render_fn *render);
render_fn render_text, render_brief, render_summary;

/* The core's sections, and the parts of them that subjects use. */
#define BATCH_NOTE "each at the mean time of its call"
#define COMMAND_COLUMNS 15

render_fn render_heading, render_costs, render_health, render_vmstat;
render_fn render_faults, render_histograms, render_largest_histogram;
render_fn render_matrix, render_reasons;
render_fn render_payers, render_losses, render_top;

struct phrase describe_class(const struct fault_class *class, enum whose whose, const char *size);
void render_classes(const struct output *out, const struct report *report, enum whose whose);
void draw_histograms(const struct output *out, const struct report *report,
		     void (*draw)(const struct output *out, const char *title,
				  const struct latency *latency));

#endif
