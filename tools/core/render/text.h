/* SPDX-License-Identifier: GPL-2.0 */
/* The sections of the core's text report, and the parts of them that subjects use. */
#ifndef NC_RENDER_TEXT_H
#define NC_RENDER_TEXT_H

#include "core/render/sections.h"

#define BATCH_NOTE "each at the mean time of its call"
#define COMMAND_COLUMNS 15

render_fn render_heading, render_costs, render_costs_briefly, render_health, render_vmstat;
render_fn render_faults, render_faults_briefly, render_histograms, render_largest_histogram;
render_fn render_matrix, render_matrix_briefly, render_reasons;
render_fn render_payers, render_losses, render_losses_briefly, render_top;
render_fn render_open_faults, render_slow, render_slowest;

struct phrase describe_class(const struct fault_class *class, enum table_id table);
void render_classes(const struct output *out, const struct report *report, enum table_id table,
		    bool brief);
void draw_histograms(const struct output *out, const struct report *report,
		     void (*draw)(const struct output *out, const char *title,
				  const struct latency *latency));

#endif
