// SPDX-License-Identifier: GPL-2.0
/* The report as one page: inline SVG, no script, nothing fetched. */
#include <math.h>

#include "render/render.h"

/* A chart's plot area, in SVG units. */
#define LEFT 64
#define PLOT 880
#define TALL 180
#define SMALL_PLOT 400

static const char head[] =
	"<!DOCTYPE html>\n<html lang=en><meta charset=utf-8>\n"
	"<meta name=viewport content='width=device-width,initial-scale=1'>\n"
	"<meta http-equiv=Content-Security-Policy content=\"default-src 'none';style-src 'unsafe-inline'\">\n"
	"<title>numacost report</title>\n<style>\n"
	"body{font:15px/1.45 system-ui,sans-serif;color:#1c2530;background:#fff;max-width:980px;margin:2em auto;padding:0 1em}\n"
	"h2{margin:1.6em 0 .4em;font-size:1.15em;border-bottom:1px solid #d5dbe3}h3{font-size:.95em;margin:.8em 0 0}\n"
	"pre{font-size:13px;overflow-x:auto;margin:.4em 0}li{background:#fff5dc;padding:.4em .7em;margin:.3em 0}\n"
	"ul{list-style:none;padding:0}svg{width:100%}svg text{font-size:12px;fill:#4a5666}rect{fill:#1f5fbf}\n"
	"rect.back{fill:#f2f5f9}circle{fill:#c2410c}polyline{fill:none;stroke:#c2410c;stroke-width:2}\n"
	".cards{display:grid;grid-template-columns:repeat(auto-fill,minmax(400px,1fr));gap:0 2em}\n"
	".wide{overflow-x:auto}table{border-collapse:collapse}td,th{padding:.35em .8em;text-align:right;border:1px solid #d5dbe3}\n"
	"</style>\n<h1>numacost report</h1>\n";

static void put_escaped(FILE *file, const char *text)
{
	for (; *text; text++) {
		if (strchr("<>&\"'", *text))
			fprintf(file, "&#%d;", *text);
		else
			fputc(*text, file);
	}
}

/* Tables are the text report's own, so that the two cannot disagree. */
static void put_text(FILE *file, const struct report *report,
		     void (*part)(const struct output *out, const struct report *report))
{
	struct output text = { .unicode = true, .width = 110 };
	size_t size;
	char *buffer;

	text.file = must(open_memstream(&buffer, &size));
	part(&text, report);
	fclose(text.file);
	fputs("<pre>", file);
	put_escaped(file, buffer);
	fputs("</pre>\n", file);
	free(buffer);
}

static void label(FILE *file, double x, double y, const char *anchor, const char *text)
{
	fprintf(file, "<text x='%.1f' y='%.1f' text-anchor='%s'>", x, y, anchor);
	put_escaped(file, text);
	fputs("</text>\n", file);
}

static void box(FILE *file, double x, double y, double width, double height, double opacity,
		const char *tip)
{
	fprintf(file, "<rect x='%.1f' y='%.1f' width='%.1f' height='%.1f' opacity='%.2f'><title>", x,
		y, width, height, opacity);
	put_escaped(file, tip);
	fputs("</title></rect>\n", file);
}

static double time_x(const struct report *report, u64 ns)
{
	return LEFT + (double)PLOT * ns / MAX(report->summary.window_ns, 1);
}

static void open_time_chart(FILE *file, const struct report *report, const char *id)
{
	fprintf(file, "<svg id='%s' role='img' viewBox='0 -10 %d %d'>", id, 2 * LEFT + PLOT,
		TALL + 34);
	fprintf(file, "<rect class='back' x='%d' width='%d' height='%d'/>\n", LEFT, PLOT, TALL);
	for (int i = 0; i <= 5; i++)
		label(file, LEFT + PLOT * i / 5.0, TALL + 18, "middle",
		      text_ns(report->summary.window_ns / 5 * i));
}

static void put_heat_map(FILE *file, const struct report *report, bool hints)
{
	const struct point *point, *points = report->timeline.points;
	const struct point *end = points + report->timeline.count;
	int low = OCTAVES, high = 0;
	double height;
	u64 peak = 0;

	for (point = points; point < end; point++) {
		for (int i = 0; i < OCTAVES; i++) {
			u64 count = (hints ? point->hint_octaves : point->fault_octaves)[i];

			peak = MAX(peak, count);
			low = count ? MIN(low, i) : low;
			high = count ? MAX(high, i) : high;
		}
	}
	if (!peak)
		return;
	fprintf(file, "<h3>%s (darker is more, on a log scale up to %llu)</h3>\n",
		hints ? "Hint faults" : "All other faults", peak);
	open_time_chart(file, report, hints ? "heat-hints" : "heat-faults");
	height = (double)TALL / (high - low + 1);
	for (int i = low; i <= high; i++) {
		if ((i - low) % (1 + (high - low) / 8) == 0)
			label(file, LEFT - 6, TALL - (i - low) * height + 4, "end",
			      text_ns(octave_start(i)));
		for (point = points; point < end; point++) {
			u64 count = (hints ? point->hint_octaves : point->fault_octaves)[i];

			if (count)
				box(file, time_x(report, point->start_ns),
				    TALL - (i - low + 1) * height, time_x(report, point->ns) - LEFT,
				    height, 0.1 + 0.9 * log1p(count) / log1p(peak),
				    fmt("%llu from %s", count, text_ns(octave_start(i))));
		}
	}
	fputs("</svg>\n", file);
}

static void put_locality(FILE *file, const struct report *report)
{
	const struct point *point, *points = report->timeline.points;
	const struct point *end = points + report->timeline.count;
	u64 peak = 1, page_size = report->summary.page_size;

	fputs("<h2>Locality over time</h2>\n<h3>Local hint faults (line, left) and MiB moved by the balancer (bars, right)</h3>\n",
	      file);
	open_time_chart(file, report, "locality");
	for (point = points; point < end; point++)
		peak = MAX(peak, point->pages);
	for (int i = 0; i <= 2; i++) {
		label(file, LEFT - 6, TALL - TALL * i / 2.0 + 4, "end", text_percent(i, 2));
		label(file, LEFT + PLOT + 6, TALL - TALL * i / 2.0 + 4, "start",
		      text_mib(peak * page_size / 2 * i));
	}
	for (point = points; point < end; point++) {
		double height = (double)TALL * point->pages / peak;

		box(file, time_x(report, point->start_ns), TALL - height,
		    time_x(report, point->ns) - LEFT, height, 0.4,
		    fmt("%s MiB", text_mib(point->pages * page_size)));
	}
	for (int dots = 0; dots <= 1; dots++) {
		fputs(dots ? "'/>\n" : "<polyline points='", file);
		for (point = points; point < end; point++)
			if (point->hints)
				fprintf(file,
					dots ? "<circle cx='%.1f' cy='%.1f' r='3'/>" : "%.1f,%.1f ",
					time_x(report, point->start_ns + point->ns / 2),
					TALL - (double)TALL * point->hints_local / point->hints);
	}
	fputs("</svg>\n", file);
}

static void put_matrix(FILE *file, const struct report *report)
{
	const struct snapshot *window = &report->window;
	u64 total = MAX(sum_moves(window, NULL, -1, -1).pages, 1);

	fputs("<h2>MiB moved</h2>\n<div class=wide><table id=matrix><tr><th>", file);
	for_each_row(dst, window, node)
		if (dst->memory_bytes)
			fprintf(file, "<th>to %lld", dst->id);
	for_each_row(src, window, node) {
		if (!src->memory_bytes)
			continue;
		fprintf(file, "\n<tr><th>from %lld", src->id);
		for_each_row(dst, window, node) {
			u64 pages = sum_moves(window, NULL, src->id, dst->id).pages;

			if (!dst->memory_bytes)
				continue;
			fprintf(file, "<td style='background:rgba(31,95,191,%.2f)'>",
				0.6 * sqrt((double)pages / total));
			put_escaped(file, text_mib(pages * report->summary.page_size));
		}
	}
	fputs("\n</table></div>\n", file);
}

static void put_histogram(const struct output *out, const char *title,
			  const struct latency *latency)
{
	const u64 *buckets = latency->hist.buckets;
	int low = NC_BUCKETS, high = 0;
	FILE *file = out->file;
	double width;
	u64 peak = 1;

	for (int i = 0; i < NC_BUCKETS; i++) {
		peak = MAX(peak, buckets[i]);
		low = buckets[i] ? MIN(low, i) : low;
		high = buckets[i] ? i + 1 : high;
	}
	high = MIN(MAX(high, low + 16), NC_BUCKETS);
	width = (double)SMALL_PLOT / (high - low);
	fputs("<div><h3>", file);
	put_escaped(file, fmt("%s (%s; p50 %s, p99 %s)", title, text_count(latency->count),
			      text_ns(hist_percentile(&latency->hist, 50)),
			      text_ns(hist_percentile(&latency->hist, 99))));
	fprintf(file, "</h3><svg class='histogram' role='img' viewBox='-25 0 %d 104'>", SMALL_PLOT + 50);
	fprintf(file, "<rect class='back' width='%d' height='84'/>\n", SMALL_PLOT);
	for (int i = low; i < high; i++) {
		double height = fmax(80.0 * buckets[i] / peak, 1);

		if (buckets[i])
			box(file, (i - low) * width, 84 - height, width, height, 1,
			    fmt("%llu from %s", buckets[i], text_ns(nc_bucket_start(i))));
		if ((i - low) % (1 + (high - low) / 5) == 0)
			label(file, (i - low) * width, 100, "middle", text_ns(nc_bucket_start(i)));
	}
	fputs("</svg></div>\n", file);
}

static void details(const struct output *out, const struct report *report)
{
	struct selection selection = report->selection;

	selection.limit = selection.limit ? selection.limit : 20;
	render_migrations(out, report);
	render_payers(out, report, &selection);
	render_locality(out, report);
	render_scheduling(out, report);
	render_slow(out, report);
	render_health(out, report);
	render_audit(out, report);
}

void render_html(const struct output *out, const struct report *report)
{
	FILE *file = out->file;

	fputs(head, file);
	put_text(file, report, render_summary);
	fputs(report->findings.count ? "<h2>Findings</h2>\n<ul>" : "<p>No findings.\n<ul>", file);
	for (size_t i = 0; i < report->findings.count; i++) {
		fputs("<li>", file);
		put_escaped(file, text_escape(report->findings.items[i].text, TEXT_UNICODE));
	}
	fputs("</ul>\n<h2>Fault latency over time</h2>\n", file);
	put_heat_map(file, report, true);
	put_heat_map(file, report, false);
	put_text(file, report, render_faults);
	if (report->summary.hints)
		put_locality(file, report);
	if (report->summary.has[FIGURE_ROUTES] && report->summary.memory_nodes > 1)
		put_matrix(file, report);
	else
		put_text(file, report, render_matrix);
	fputs("<h2>Histograms</h2>\n<div class=cards>\n", file);
	draw_histograms(out, report, put_histogram);
	fputs("</div>\n<h2>Details</h2>\n", file);
	put_text(file, report, details);
	fputs("</html>\n", file);
}
