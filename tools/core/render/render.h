/* SPDX-License-Identifier: GPL-2.0 */
/* The forms that a report takes. They read the model and nothing else. */
#ifndef NC_RENDER_RENDER_H
#define NC_RENDER_RENDER_H

#include "core/model/report.h"
#include "core/render/output.h"

void render_text(const struct output *out, const struct report *report);
void render_brief(const struct output *out, const struct report *report);
void render_json(const struct output *out, const struct report *report);
void render_html(const struct output *out, const struct report *report);
void render_prometheus(const struct output *out, const struct report *report);

/* Parts of the text report, which other commands and the HTML page use too. */
typedef void part_t(const struct output *out, const struct report *report);

char *render_to_string(const struct output *like, const struct report *report, part_t *part);
struct phrase describe_balancing(s64 mode);
struct phrase describe_class(const struct fault_class *class, enum table_id table);
const char *describe_main_cause(const struct summary *summary, const u64 *ns);
struct phrase describe_tiers(const struct snapshot *window);
struct phrase describe_machine(const struct snapshot *window);
void render_summary(const struct output *out, const struct report *report);
void render_headline(const struct output *out, const struct report *report);
void render_causes(const struct output *out, const struct report *report);
void render_faults(const struct output *out, const struct report *report);
void render_faults_briefly(const struct output *out, const struct report *report);
void render_guests_briefly(const struct output *out, const struct report *report);
void render_vms(const struct output *out, const struct report *report);
void render_tier_summary(const struct output *out, const struct report *report);
void render_tiers(const struct output *out, const struct report *report);
void render_locality(const struct output *out, const struct report *report);
void render_matrix(const struct output *out, const struct report *report);
void render_matrix_briefly(const struct output *out, const struct report *report);
void render_migrations(const struct output *out, const struct report *report);
void render_worth(const struct output *out, const struct report *report);
void render_worth_tables(const struct output *out, const struct report *report);
void render_placement(const struct output *out, const struct report *report);
void render_placement_briefly(const struct output *out, const struct report *report);
void render_scheduling(const struct output *out, const struct report *report);
void render_payers(const struct output *out, const struct report *report);
void render_victims(const struct output *out, const struct report *report);
void render_top(const struct output *out, const struct report *report);
void render_open_faults(const struct output *out, const struct report *report);
void render_slowest(const struct output *out, const struct report *report);
void render_audit(const struct output *out, const struct report *report);
void render_slow(const struct output *out, const struct report *report);
void render_findings(const struct output *out, const struct findings *findings);
void render_details(const struct output *out, const struct report *report);
void render_histograms(const struct output *out, const struct report *report);
void render_largest_histogram(const struct output *out, const struct report *report);

#define BATCH_NOTE "each at the mean time of its call"

/* Calls @draw for each histogram of the report that is not empty. */
void draw_histograms(const struct output *out, const struct report *report,
		     void (*draw)(const struct output *out, const char *title,
				  const struct latency *latency));

#endif
