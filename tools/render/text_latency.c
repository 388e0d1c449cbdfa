// SPDX-License-Identifier: GPL-2.0
/* The text report's latencies: the table of faults, and the histograms. */
#include "render/grid.h"
#include "render/render.h"

#define BAR_WIDTH 48
/* The octaves that hold 1 us and 1 s. */
#define SPARK_FIRST 4
#define SPARK_LAST 24

static const char *const sizes[] = { "base", "large" };

static const char *sparkline(const struct output *out, const struct hist *hist)
{
	static const char *const blocks[] = { "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█" };
	static const char *const marks[] = { ".", ".", ":", ":", "=", "=", "#", "#" };
	u64 octaves[OCTAVES] = {}, cells[OCTAVES] = {}, peak = 0;
	const char *line = "";

	hist_add_octaves(hist, octaves);
	for (int i = 0; i < OCTAVES; i++)
		cells[MIN(MAX(i, SPARK_FIRST), SPARK_LAST)] += octaves[i];
	for (int i = 0; i < OCTAVES; i++)
		peak = MAX(peak, cells[i]);
	for (int i = SPARK_FIRST; i <= SPARK_LAST; i++)
		line = fmt("%s%s", line, !cells[i] ? " " :
			   (out->unicode ? blocks : marks)[(int)(7.0 * cells[i] / peak)]);
	return line;
}

static const char *fault_label(const struct fault_class *class, const char *size)
{
	return same(size, "large") ? fmt("%s large", class->label) : class->label;
}

void render_faults(const struct output *out, const struct report *report)
{
	const char *missing = figure_missing(&report->window, FIGURE_FAULTS);
	struct libscols_table *grid;
	struct latency sum;

	if (missing) {
		fputc('\n', out->file);
		output_wrap(out, "FAULTS %s", missing);
		return;
	}
	grid = grid_new("FAULTS\t>COUNT\t>P50\t>P99\t>MAX\t>TOTAL\t1us       1ms      1s");
	for (const struct fault_class *class = fault_classes; class->name; class++) {
		missing = figure_missing(&report->window, class->figure);
		if (missing) {
			grid_row(grid, "%s\t-\t-\t-\t-\t-\t%.*s", class->label,
				 (int)strcspn(missing, ":"), missing);
			continue;
		}
		for (size_t i = 0; i < ARRAY_SIZE(sizes); i++) {
			sum_faults(&sum, &report->window, class->name, sizes[i]);
			if (sum.count)
				grid_row(grid, "%s\t%s\t%s\t%s\t%s\t%s\t%s",
					 fault_label(class, sizes[i]), text_count(sum.count),
					 text_ns(hist_percentile(&sum.hist, 50)),
					 text_ns(hist_percentile(&sum.hist, 99)),
					 text_ns(hist_max(&sum.hist)), text_ns(sum.total_ns),
					 sparkline(out, &sum.hist));
		}
	}
	grid_print(grid, out);
}

void draw_histograms(const struct output *out, const struct report *report,
		     void (*draw)(const struct output *out, const char *title,
				  const struct latency *latency))
{
	const struct scanner_row *scanner = GET(&report->window, scanner);
	struct latency sum;

	for (const struct fault_class *class = fault_classes; class->name; class++) {
		for (size_t i = 0; i < ARRAY_SIZE(sizes); i++) {
			sum_faults(&sum, &report->window, class->name, sizes[i]);
			if (sum.count)
				draw(out, fmt("Faults: %s", fault_label(class, sizes[i])), &sum);
		}
	}
	for_each_row(row, &report->window, latency)
		if (row->count)
			draw(out, fmt("Migrations: %.20s, %.5s folios", row->reason, row->size),
			     &(struct latency) { row->count, row->total_ns, row->hist });
	if (scanner->count)
		draw(out, "Scanner calls",
		     &(struct latency) { scanner->count, scanner->total_ns, scanner->hist });
}

static void draw_histogram(const struct output *out, const char *title,
			   const struct latency *latency)
{
	u64 octaves[OCTAVES] = {}, peak = 1, seen = 0;

	hist_add_octaves(&latency->hist, octaves);
	for (int i = 0; i < OCTAVES; i++)
		peak = MAX(peak, octaves[i]);
	fprintf(out->file, "\n%s (%s in %s)\n", output_paint(out, BOLD, title),
		text_count(latency->count), text_ns(latency->total_ns));
	for (int i = 0; i < OCTAVES && seen < latency->count; i++) {
		int bar = octaves[i] ? MAX((int)((double)BAR_WIDTH * octaves[i] / peak), 1) : 0;

		seen += octaves[i];
		if (!seen)
			continue;
		fprintf(out->file, "%7s - %-6s%9s%s", text_ns(octave_start(i)),
			i + 1 < OCTAVES ? text_ns(octave_start(i + 1)) : "", text_count(octaves[i]),
			bar ? " " : "");
		while (bar--)
			fputs(out->unicode ? "█" : "#", out->file);
		fputc('\n', out->file);
	}
}

void render_histograms(const struct output *out, const struct report *report)
{
	draw_histograms(out, report, draw_histogram);
}
