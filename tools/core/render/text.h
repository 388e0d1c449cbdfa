/* SPDX-License-Identifier: GPL-2.0 */
/* The sections of the core's text report, and the parts of them that subjects use. */
#ifndef NC_RENDER_TEXT_H
#define NC_RENDER_TEXT_H

#include "core/render/sections.h"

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
