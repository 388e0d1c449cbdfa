// SPDX-License-Identifier: GPL-2.0
/*
 * Metrics for node_exporter's textfile collector. Labels are nodes, classes, causes
 * and reasons, so the machine bounds them; the only process or cgroup is that of a scope.
 */
#include "export/export.h"
#include "tiers/tiers.h"

/* Every other power of two, from 1 us to 4 s. */
#define FIRST_BOUND 4
#define LAST_BOUND 26

/* The samples that follow a declaration are of its metric. */
struct metrics {
	FILE *file;
	char *scope;		/* the labels that all have, or NULL */
	struct phrase name;
};

static void declare(struct metrics *to, const char *type, const char *name, const char *help)
{
	to->name = phrase("numacost_%s%s", name, same(type, "counter") ? "_total" : "");
	fprintf(to->file, "# HELP %s %s\n# TYPE %s %s\n", to->name.s, help, to->name.s, type);
}

static void sample(struct metrics *to, const char *suffix, const char *labels, struct phrase value)
{
	bool any = to->scope || labels;

	fprintf(to->file, "%s%s%s%s%s%s%s %s\n", to->name.s, suffix, any ? "{" : "", to->scope ?: "",
		to->scope && labels ? "," : "", labels ?: "", any ? "}" : "", value.s);
}

static char *labels_of_scope(const struct scope_row *scope)
{
	char *path __free = text_escape(scope->cgroup, TEXT_UNICODE), *quoted __free = NULL;
	char *labels = NULL;

	for (const char *at = path; *at; at++)
		append(&quoted, "", strchr("\\\"", *at) ? "\\%c" : "%c", *at);
	if (quoted)
		append(&labels, ",", "cgroup=\"%s\"", quoted);
	if (scope->pid)
		append(&labels, ",", "pid=\"%lld\"", scope->pid);
	return labels;
}

static struct phrase seconds(u64 ns)
{
	return phrase("%llu.%09llu", ns / NS_PER_S, ns % NS_PER_S);
}

/* The parser lets only plain names be keys, so they need no escaping. */
static char *labels_of(enum table_id table, const void *row)
{
	char *labels = NULL;

	for_each_field(field, table)
		if (field->role == KEY)
			append(&labels, ",", "%s=\"%s\"", field->name,
			       field->type == TYPE_TEXT ? (const char *)field_in(field, row) :
			       phrase("%lld", (s64)field_u64(field, row)).s);
	return labels;
}

static void put_counters(struct metrics *to, const struct report *report, enum table_id id)
{
	for_each_field(field, id) {
		if (!field->metric || !has(&report->summary, field->needs ?: schema_of(id)->needs))
			continue;
		declare(to, "counter", field->metric, field->help);
		for_each(row, report->window.tables[id].rows, report->window.tables[id].count) {
			char *labels __free = labels_of(id, *row);
			u64 value = field_u64(field, *row);

			sample(to, "", labels,
			       strstr(field->name, "_ns") ? seconds(value) : phrase("%llu", value));
		}
	}
}

/* Takes @labels over. */
static void put_histogram(struct metrics *to, char *labels, const struct hist *hist, u64 total_ns)
{
	struct phrase bound = phrase("%s%sle=", labels ?: "", labels ? "," : "");
	u64 octaves[OCTAVES] = {}, below = 0;

	hist_add_octaves(hist, octaves);
	for (int i = 0; i < OCTAVES; below += octaves[i++])
		if (i >= FIRST_BOUND && i <= LAST_BOUND && (i - FIRST_BOUND) % 2 == 0)
			sample(to, "_bucket",
			       phrase("%s\"%s\"", bound.s, seconds(octave_start(i)).s).s,
			       phrase("%llu", below));
	sample(to, "_bucket", phrase("%s\"+Inf\"", bound.s).s, phrase("%llu", below));
	sample(to, "_sum", labels, seconds(total_ns));
	sample(to, "_count", labels, phrase("%llu", below));
	free(labels);
}

static void put_fault_histograms(struct metrics *to, const struct report *report,
				 enum whose whose)
{
	for_each_class(class) {
		struct latency sum = sum_faults(&report->window, whose, class->name, NULL);

		if (has(&report->summary, FIGURE_FAULTS | class->figure))
			put_histogram(to, aprintf("class=\"%s\"", class->name), &sum.hist,
				      sum.total_ns);
	}
}

static void put_histograms(struct metrics *to, const struct report *report)
{
	const struct scanner_row *scanner = GET(&report->window, scanner);

	declare(to, "histogram", "fault_duration_seconds", "Page-fault latency.");
	put_fault_histograms(to, report, HOST);
	if (ROWS(&report->window, guest_fault)) {
		declare(to, "histogram", "guest_fault_duration_seconds", "Latency of stage-2 faults.");
		put_fault_histograms(to, report, GUESTS);
	}
	declare(to, "histogram", "migration_duration_seconds", "A folio's share of its migration.");
	for_each_row(row, &report->window, latency)
		put_histogram(to, labels_of(TABLE_latency, row), &row->hist, row->total_ns);
	declare(to, "histogram", "scan_duration_seconds", "Latency of the scanner's calls.");
	if (has(&report->summary, FIGURE_SCANS))
		put_histogram(to, NULL, &scanner->hist, scanner->total_ns);
}

/* @labels is empty, or ends in a comma. */
static void put_causes(struct metrics *to, const struct summary *sum, const char *labels,
		       const u64 *ns)
{
	for_each_cause(cause)
		if (has(sum, FIGURE_CAUSE(cause)))
			sample(to, "", phrase("%scause=\"%s\"", labels, causes[cause].name).s,
			       seconds(ns[cause]));
}

static void put_costs(struct metrics *to, const struct report *report)
{
	const struct summary *sum = &report->summary;

	declare(to, "counter", "cost_seconds", "The stall, without its wait for a CPU.");
	if (has(sum, FIGURE_STALL | FIGURE_COST))
		sample(to, "", NULL, seconds(sum->stall.cost_ns));
	declare(to, "counter", "stall_cause_seconds", "The stall, by cause.");
	if (has(sum, FIGURE_STALL | FIGURE_DETAIL))
		put_causes(to, sum, "", sum->stall.causes);
	declare(to, "counter", "fault_cause_seconds", "Time in page faults, by cause.");
	for_each_class(class)
		if (has(sum, FIGURE_FAULTS | class->figure))
			put_causes(to, sum, phrase("class=\"%s\",", class->name).s,
				   sum_faults(&report->window, EVERYONE, class->name, NULL).causes);
}

void render_prometheus(const struct output *out, const struct report *report)
{
	char *scope __free = labels_of_scope(GET(&report->window, scope));
	const struct summary *sum = &report->summary;
	struct metrics to = { out->file, scope };

	declare(&to, "gauge", "balancing_mode", "kernel.numa_balancing, or -1 if not built in.");
	sample(&to, "", NULL, phrase("%lld", GET(&report->window, machine)->balancing));
	declare(&to, "gauge", "page_size_bytes", "The size of a base page.");
	sample(&to, "", NULL, phrase("%llu", sum->page_size));
	declare(&to, "gauge", "probe_attached", "Whether the probe is measuring.");
	for_each_row(probe, &report->window, probe)
		sample(&to, "", phrase("probe=\"%s\"", probe->name).s,
		       phrase("%d", same(probe->state, "attached")));
	declare(&to, "counter", "lost_events", "Events that could not be recorded.");
	sample(&to, "", NULL, phrase("%llu", sum->lost));
	declare(&to, "counter", "stall_seconds", "Time for which balancing stalled threads.");
	if (has(sum, FIGURE_STALL))
		sample(&to, "", NULL, seconds(sum->stall.total_ns));
	put_costs(&to, report);
	if (!has(sum, FIGURE_DETAIL))
		return;
	if (sum->tiered && has(sum, FIGURE_ROUTES)) {
		declare(&to, "counter", "promoted_pages", "Pages promoted to the top tier.");
		sample(&to, "", NULL,
		       phrase("%llu", sum_tier_moves(&report->window).promoted_pages));
		declare(&to, "counter", "promotion_seconds", "Time spent promoting.");
		sample(&to, "", NULL, seconds(sum_tier_moves(&report->window).promoted_ns));
	}
	for (enum table_id id = 0; id < nr_tables; id++)
		if (id != TABLE_process)
			put_counters(&to, report, id);
	put_histograms(&to, report);
}
