// SPDX-License-Identifier: GPL-2.0
/* The text report's latencies: the table of faults, and the histograms. */
#include "core/render/grid.h"
#include "core/render/text.h"

#define BAR_WIDTH 48
/* The octaves that hold 1 us and 1 s. */
#define SPARK_FIRST 4
#define SPARK_LAST 24

static const char *const sizes[] = { "base", "large" };

/* With a cell for every @step octaves. */
static struct phrase sparkline(const struct output *out, const struct hist *hist, int step)
{
	static const char *const blocks[] = { "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█" };
	static const char *const marks[] = { ".", ".", ":", ":", "=", "=", "#", "#" };
	u64 octaves[OCTAVES] = {}, cells[OCTAVES] = {}, peak;
	struct phrase line = {};

	hist_add_octaves(hist, octaves);
	for (int i = 0; i < OCTAVES; i++)
		cells[MIN(MAX(i, SPARK_FIRST), SPARK_LAST) / step] += octaves[i];
	peak = extent_of(cells, OCTAVES).peak;
	for (int i = SPARK_FIRST / step; i <= SPARK_LAST / step; i++)
		line = phrase("%s%s", line.s, !cells[i] ? " " :
			      (out->unicode ? blocks : marks)[(int)(7.0 * cells[i] / peak)]);
	return line;
}

struct phrase describe_class(const struct fault_class *class, enum table_id table)
{
	return phrase("%s", table == TABLE_guest_fault && class->guest_label ? class->guest_label :
									       class->label);
}

/* A NULL @size is both. */
static struct phrase fault_label(const struct fault_class *class, enum table_id table,
				 const char *size)
{
	return phrase("%s%s", describe_class(class, table).s,
		      size && same(size, "large") ? " large" : "");
}

static struct phrase fault_title(const struct fault_class *class, enum table_id table,
				 const char *size)
{
	return phrase("%s: %s", table == TABLE_fault ? "Faults" : "Guest faults",
		      fault_label(class, table, size).s);
}

/* Dashes, if @missing says why there are no figures. Only the brief table has @main_cause. */
static void put_faults(struct grid *grid, const struct latency *sum, const char *missing,
		       const char *main_cause)
{
	grid->dashes = *missing;
	grid_figure(grid, ">COUNT", UNIT_COUNT, sum->count);
	grid_percentiles(grid, sum);
	grid_figure(grid, ">MAX", UNIT_NS, latency_percentile(sum, 100));
	grid_figure(grid, ">TOTAL", UNIT_NS, sum->total_ns);
	if (main_cause)
		grid_cell(grid, "MOSTLY", "%s", main_cause);
	grid_cell(grid, main_cause ? "1us 1ms  1s" : "1us       1ms      1s", "%s",
		  *missing ? phrase("%.*s", (int)strcspn(missing, ":"), missing).s :
			     sparkline(grid->out, &sum->hist, main_cause ? 2 : 1).s);
}

void render_classes(const struct output *out, const struct report *report, enum table_id table,
		    bool brief)
{
	struct grid grid = { out, &report->summary };

	if (!has(&report->summary, FIGURE_FAULTS)) {
		output_wrap(out, "\nFAULTS %s", figure_missing(&report->window, FIGURE_FAULTS).s);
		return;
	}
	for (const struct fault_class *class = fault_classes; class->name; class++) {
		struct phrase missing = figure_missing(&report->window, class->figure);

		for_each_in(size, sizes) {
			struct latency sum = sum_faults_of(&report->window, table, class->name, *size);
			u64 ns[NC_CAUSES] = {};

			/* Without that probe, any fault that is aborted counts as lost. */
			if (*missing.s ? size != sizes || class->figure == FIGURE_ABORTS : !sum.count)
				continue;
			sum_causes_of(ns, &report->window, table, class->name, *size);
			grid_cell(&grid, table == TABLE_fault ? "FAULTS" : "GUEST FAULTS", "%s",
				  fault_label(class, table, *size).s);
			put_faults(&grid, &sum, missing.s,
				   brief ? describe_main_cause(&report->summary, ns) : NULL);
		}
	}
	grid_print(&grid);
}

void render_faults(const struct output *out, const struct report *report)
{
	render_classes(out, report, TABLE_fault, false);
}

void render_faults_briefly(const struct output *out, const struct report *report)
{
	render_classes(out, report, TABLE_fault, true);
}

/* Calls @draw for each histogram of the report that is not empty. */
void draw_histograms(const struct output *out, const struct report *report,
		     void (*draw)(const struct output *out, const char *title,
				  const struct latency *latency))
{
	const struct scanner_row *scanner = GET(&report->window, scanner);

	for_each_in(table, fault_tables) {
		for (const struct fault_class *class = fault_classes; class->name; class++) {
			for_each_in(size, sizes) {
				struct latency sum =
					sum_faults_of(&report->window, *table, class->name, *size);

				if (sum.count)
					draw(out, fault_title(class, *table, *size).s, &sum);
			}
		}
	}
	for_each_row(row, &report->window, latency) {
		struct latency sum = latency_of_reason(&report->window, row);

		if (sum.count)
			draw(out, phrase("Migrations: %.20s, %.5s folios", row->reason, row->size).s,
			     &sum);
	}
	if (scanner->count)
		draw(out, "Scanner calls", &LATENCY(scanner));
}

static void draw_histogram(const struct output *out, const char *title,
			   const struct latency *latency)
{
	u64 octaves[OCTAVES] = {};
	struct extent extent;

	hist_add_octaves(&latency->hist, octaves);
	extent = extent_of(octaves, OCTAVES);
	output_heading(out, BOLD, title, phrase(" (%s in %s)", text_count(latency->count).s,
						text_ns(latency->total_ns).s).s);
	if (latency->batches)
		output_wrap(out, "They moved in batches, and are " BATCH_NOTE ".");
	for (int i = extent.low; i < extent.high; i++) {
		int bar = MAX((int)((double)BAR_WIDTH * octaves[i] / extent.peak), !!octaves[i]);

		fprintf(out->file, "%7s - %-6s%9s%s", text_ns(octave_start(i)).s,
			i + 1 < OCTAVES ? text_ns(octave_start(i + 1)).s : "",
			text_count(octaves[i]).s, bar ? " " : "");
		while (bar--)
			fputs(out->unicode ? "█" : "#", out->file);
		fputc('\n', out->file);
	}
}

void render_histograms(const struct output *out, const struct report *report)
{
	draw_histograms(out, report, draw_histogram);
}

/* Of the class that took most time. */
void render_largest_histogram(const struct output *out, const struct report *report)
{
	struct latency largest = {};
	struct phrase title = {};

	for_each_in(table, fault_tables) {
		for (const struct fault_class *class = fault_classes; class->name; class++) {
			struct latency sum = sum_faults_of(&report->window, *table, class->name, NULL);

			if (sum.total_ns > largest.total_ns) {
				largest = sum;
				title = fault_title(class, *table, NULL);
			}
		}
	}
	if (largest.count)
		draw_histogram(out, title.s, &largest);
}
