// SPDX-License-Identifier: GPL-2.0
/* The text report's latencies: the table of faults, and the histograms. */
#include "core/render/sections.h"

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

/* A NULL @size is both. */
struct phrase describe_class(const struct fault_class *class, enum whose whose, const char *size)
{
	return phrase("%s%s", (whose == GUESTS ? class->guest_label : NULL) ?: class->label,
		      size && same(size, "large") ? " large" : "");
}

static struct phrase fault_title(const struct fault_class *class, enum whose whose,
				 const char *size)
{
	return phrase("%s: %s", whose == HOST ? "Faults" : "Guest faults",
		      describe_class(class, whose, size).s);
}

/* Dashes, if @missing says why there are no figures. */
static void put_faults(struct grid *grid, const struct latency *sum, const char *missing)
{
	bool brief = grid->out->brief;

	grid->dashes = *missing;
	grid_figure(grid, ">COUNT", UNIT_COUNT, sum->count);
	grid_percentiles(grid, sum);
	grid_figure(grid, ">MAX", UNIT_NS, latency_percentile(sum, 100));
	grid_figure(grid, ">TOTAL", UNIT_NS, sum->total_ns);
	if (brief)
		grid_cell(grid, "MOSTLY", "%s", describe_main_cause(grid->summary, sum->causes));
	grid_cell(grid, brief ? "1us 1ms  1s" : "1us       1ms      1s", "%s",
		  *missing ? phrase("%.*s", (int)strcspn(missing, ":"), missing).s :
			     sparkline(grid->out, &sum->hist, brief ? 2 : 1).s);
}

void render_classes(const struct view *view, enum whose whose)
{
	if (!has(view->sum, FIGURE_FAULTS)) {
		say(view, "\nFAULTS %s", figure_missing(view->window, FIGURE_FAULTS).s);
		return;
	}
	for_each_class(class) {
		struct phrase missing = figure_missing(view->window, class->figure);

		for_each_in(size, sizes) {
			struct latency sum = sum_faults(view->window, whose, class->name, *size);

			/* Without that probe, any fault that is aborted counts as lost. */
			if (*missing.s ? size != sizes || class->figure == FIGURE_ABORTS : !sum.count)
				continue;
			grid_cell(view->grid, whose == HOST ? "FAULTS" : "GUEST FAULTS", "%s",
				  describe_class(class, whose, *size).s);
			put_faults(view->grid, &sum, missing.s);
		}
	}
}

void render_faults(const struct view *view)
{
	if (has(view->sum, FIGURE_DETAIL))
		render_classes(view, HOST);
}

/* Calls @draw for each histogram of the report that is not empty. */
void draw_histograms(const struct output *out, const struct report *report,
		     void (*draw)(const struct output *out, const char *title,
				  const struct latency *latency))
{
	const struct scanner_row *scanner = GET(&report->window, scanner);

	for (enum whose whose = HOST; whose <= GUESTS; whose++) {
		for_each_class(class) {
			for_each_in(size, sizes) {
				struct latency sum =
					sum_faults(&report->window, whose, class->name, *size);

				if (sum.count)
					draw(out, fault_title(class, whose, *size).s, &sum);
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

void render_histograms(const struct view *view)
{
	draw_histograms(view->out, view->report, draw_histogram);
}

/* Of the class that took most time. */
void render_largest_histogram(const struct view *view)
{
	struct latency largest = {};
	struct phrase title = {};

	for (enum whose whose = HOST; whose <= GUESTS; whose++) {
		for_each_class(class) {
			struct latency sum = sum_faults(view->window, whose, class->name, NULL);

			if (sum.total_ns > largest.total_ns) {
				largest = sum;
				title = fault_title(class, whose, NULL);
			}
		}
	}
	if (largest.count)
		draw_histogram(view->out, title.s, &largest);
}
