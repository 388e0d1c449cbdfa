// SPDX-License-Identifier: GPL-2.0
/*
 * Metrics for node_exporter's textfile collector. Labels are nodes, classes and
 * reasons, so the machine bounds them; no process or cgroup is among them.
 */
#include "render/render.h"

/* Every other power of two, from 1 us to 4 s. */
#define FIRST_BOUND 4
#define LAST_BOUND 26

/* Metrics that are one field of one table; the table's keys are the labels. */
static const struct counter {
	const char *name, *help, *field;
	enum table_id table;
	enum figure figure;
} counters[] = {
	{ "hint_faults", "NUMA hint faults.", "count", TABLE_hint, FIGURE_HINTS },
	{ "migrated_pages", "Base pages migrated.", "pages", TABLE_migration, FIGURE_ROUTES },
	{ "migration_seconds", "Time spent migrating.", "total_ns", TABLE_migration, FIGURE_ROUTES },
	{ "migration_failed_pages", "Pages that failed to migrate.", "failed_pages", TABLE_calls,
	  FIGURE_CALLS },
	{ "stayed_pages", "Pages that the balancer could not move.", "pages", TABLE_stayed,
	  FIGURE_OUTCOMES },
	{ "pingpong_pages", "Pages that returned to the node they had just left.", "pingpong_pages",
	  TABLE_pair, FIGURE_ROUTES },
	{ "scanned_ptes", "PTEs marked by the scanner.", "ptes", TABLE_scanner, FIGURE_PTES },
	{ "task_moves", "Attempts to move or swap a task.", "count", TABLE_task_move, FIGURE_TASKS },
};

static void declare(FILE *file, const char *name, const char *type, const char *help)
{
	fprintf(file, "# HELP numacost_%s %s\n# TYPE numacost_%s %s\n", name, help, name, type);
}

/* The parser lets only plain names be keys, so they need no escaping. */
static const char *labels_of(enum table_id table, const void *row)
{
	const char *labels = "";

	for_each_field(field, table)
		if (field->role == KEY)
			labels = fmt("%s%s%s=\"%s\"", labels, *labels ? "," : "", field->name,
				     field->type == TYPE_TEXT ? (const char *)field_in(field, row) :
				     fmt("%lld", *(const s64 *)field_in(field, row)));
	return labels;
}

static void sample(FILE *file, const char *name, const char *labels, const char *value)
{
	fprintf(file, "numacost_%s%s %s\n", name, *labels ? fmt("{%s}", labels) : "", value);
}

static const char *seconds(u64 ns)
{
	return fmt("%llu.%09llu", ns / NS_PER_S, ns % NS_PER_S);
}

static void put_counter(FILE *file, const struct snapshot *window, const struct counter *counter)
{
	const struct table *table = &window->tables[counter->table];
	const struct field *field = schema_of(counter->table)->fields;

	while (!same(field->name, counter->field))
		field++;
	declare(file, fmt("%s_total", counter->name), "counter", counter->help);
	for (size_t i = 0; i < table->count; i++) {
		u64 value = *(const u64 *)field_in(field, table->rows[i]);

		sample(file, fmt("%s_total", counter->name),
		       labels_of(counter->table, table->rows[i]),
		       strstr(field->name, "_ns") ? seconds(value) : fmt("%llu", value));
	}
}

static void put_histogram(FILE *file, const char *name, const char *labels,
			  const struct hist *hist, u64 total_ns)
{
	const char *bucket = fmt("%s_bucket", name), *comma = *labels ? "," : "";
	u64 octaves[OCTAVES] = {}, below = 0;

	hist_add_octaves(hist, octaves);
	for (int i = 0; i < OCTAVES; below += octaves[i++])
		if (i >= FIRST_BOUND && i <= LAST_BOUND && (i - FIRST_BOUND) % 2 == 0)
			sample(file, bucket,
			       fmt("%s%sle=\"%s\"", labels, comma, seconds(octave_start(i))),
			       fmt("%llu", below));
	sample(file, bucket, fmt("%s%sle=\"+Inf\"", labels, comma), fmt("%llu", below));
	sample(file, fmt("%s_sum", name), labels, seconds(total_ns));
	sample(file, fmt("%s_count", name), labels, fmt("%llu", below));
}

static void put_histograms(FILE *file, const struct snapshot *window, const bool *has)
{
	const struct scanner_row *scanner = GET(window, scanner);
	struct latency sum;

	declare(file, "fault_duration_seconds", "histogram", "Page-fault latency.");
	for (const struct fault_class *class = fault_classes; class->name; class++) {
		sum_faults(&sum, window, class->name, NULL);
		if (has[FIGURE_FAULTS] && has[class->figure])
			put_histogram(file, "fault_duration_seconds",
				      fmt("class=\"%s\"", class->name), &sum.hist, sum.total_ns);
	}
	declare(file, "migration_duration_seconds", "histogram",
		"A folio's share of its migration.");
	for_each_row(row, window, latency)
		put_histogram(file, "migration_duration_seconds", labels_of(TABLE_latency, row),
			      &row->hist, row->total_ns);
	declare(file, "scan_duration_seconds", "histogram", "Latency of the scanner's calls.");
	if (has[FIGURE_SCANS])
		put_histogram(file, "scan_duration_seconds", "", &scanner->hist, scanner->total_ns);
}

void render_prometheus(const struct output *out, const struct report *report)
{
	const struct snapshot *window = &report->window;
	const struct summary *sum = &report->summary;
	FILE *file = out->file;

	declare(file, "balancing_mode", "gauge", "kernel.numa_balancing, or -1 if not built in.");
	sample(file, "balancing_mode", "", fmt("%lld", GET(window, machine)->balancing));
	declare(file, "page_size_bytes", "gauge", "The size of a base page.");
	sample(file, "page_size_bytes", "", fmt("%llu", sum->page_size));
	declare(file, "probe_attached", "gauge", "Whether the probe is measuring.");
	for_each_row(probe, window, probe)
		sample(file, "probe_attached", fmt("probe=\"%s\"", probe->name),
		       same(probe->state, "attached") ? "1" : "0");
	declare(file, "lost_events_total", "counter", "Events that could not be recorded.");
	sample(file, "lost_events_total", "", fmt("%llu", sum->lost));
	declare(file, "stall_seconds_total", "counter",
		"Time for which balancing stalled threads.");
	if (sum->has[FIGURE_HINTS] || sum->has[FIGURE_SCANS])
		sample(file, "stall_seconds_total", "", seconds(sum->stall_ns));
	for (size_t i = 0; i < ARRAY_SIZE(counters); i++)
		if (sum->has[counters[i].figure])
			put_counter(file, window, &counters[i]);
	put_histograms(file, window, sum->has);
}
