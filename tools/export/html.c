// SPDX-License-Identifier: GPL-2.0
/* The report as one page: inline SVG, no script, nothing fetched. */
#include "export/export.h"
#include "findings/findings.h"
#include "sites/sites.h"
#include "timeline/timeline.h"

#define SMALL_PLOT 400
/* A site has a line, with its name to the left of its bar. */
#define SITE_LINE 20
#define SITE_LEFT 440
#define SITE_BARS 8

static const char head[] =
	"<!DOCTYPE html>\n<html lang=en><meta charset=utf-8>\n"
	"<meta name=viewport content='width=device-width,initial-scale=1'>\n"
	"<meta http-equiv=Content-Security-Policy content=\"default-src 'none';style-src 'unsafe-inline'\">\n"
	"<title>numacost report</title>\n<style>\n"
	"body{font:15px/1.45 system-ui,sans-serif;color:#1c2530;background:#fff;max-width:980px;margin:2em auto;padding:0 1em}\n"
	"h2{margin:1.6em 0 .4em;font-size:1.15em;border-bottom:1px solid #d5dbe3}h3{font-size:.95em;margin:.8em 0 0}\n"
	"pre{font-size:13px;overflow-x:auto;margin:.4em 0}li{background:#fff5dc;padding:.4em .7em;margin:.3em 0}\n"
	"ul{list-style:none;padding:0}svg{width:100%}svg text{font-size:12px;fill:#4a5666}rect{fill:#1f5fbf}\n"
	"rect.back{fill:#f2f5f9}line{stroke:#1c2530}circle{fill:#c2410c}polyline{fill:none;stroke:#c2410c;stroke-width:2}\n"
	".cards{display:grid;grid-template-columns:repeat(auto-fill,minmax(400px,1fr));gap:0 2em}\n"
	".wide{overflow-x:auto}table{border-collapse:collapse}td,th{padding:.35em .8em;text-align:right;border:1px solid #d5dbe3}\n"
	"</style>\n<h1>numacost report</h1>\n";

#define LEADING (CHAPTER_HEADING | CHAPTER_COSTS | CHAPTER_ANSWER | CHAPTER_MOMENTS)
/* These have a place of their own on the page, or a chart. All others are its details. */
#define PLACED (LEADING | CHAPTER_FINDINGS | CHAPTER_FAULTS | CHAPTER_CAUSES | CHAPTER_TIMELINE | \
		CHAPTER_SITES | CHAPTER_MATRIX | CHAPTER_HISTOGRAMS)

static const struct output page = { .unicode = true, .width = 110, .max_payers = 20 };

/* Tables are the text report's own, so that the two cannot disagree. */
static void put_text(FILE *file, const struct report *report, unsigned int chapters)
{
	char *text __free = CAPTURE(&page, render_chapters, report, chapters);

	put_escaped(file, "<pre>", text, "</pre>\n");
}

static void put_heat_map(FILE *file, const struct report *report, bool hints)
{
	const struct timeline *timeline = report_timeline(report);
	u64 peaks[OCTAVES] = {};
	struct extent extent;
	double height;

	for_each(point, timeline->points, timeline->count)
		for (int i = 0; i < OCTAVES; i++)
			peaks[i] = MAX(peaks[i],
				       (hints ? point->hint_octaves : point->fault_octaves)[i]);
	extent = extent_of(peaks, OCTAVES);
	if (!extent.peak)
		return;
	fprintf(file, "<h3>%s (darker is more, on a log scale up to %llu)</h3>\n",
		hints ? "Hint faults" : "All other faults", extent.peak);
	open_time_chart(file, report, hints ? "heat-hints" : "heat-faults");
	height = (double)TALL / (extent.high - extent.low);
	for (int i = extent.low, row = 0; i < extent.high; i++, row++) {
		if (row % (1 + (extent.high - 1 - extent.low) / 8) == 0)
			label(file, LEFT - 6, TALL - row * height + 4, "end",
			      text_ns(octave_start(i)).s);
		for_each(point, timeline->points, timeline->count) {
			u64 count = (hints ? point->hint_octaves : point->fault_octaves)[i];

			if (count)
				bar(file, time_x(report, point->start_ns),
				    TALL - (row + 1) * height,
				    time_x(report, point->window_ns) - LEFT, height,
				    0.1 + 0.9 * log1p(count) / log1p(extent.peak),
				    phrase("%llu from %s", count, text_ns(octave_start(i)).s).s);
		}
	}
	fputs("</svg>\n", file);
}

static void put_locality(FILE *file, const struct report *report)
{
	const struct timeline *timeline = report_timeline(report);
	struct point_row *batches __free = must(calloc(timeline->count, sizeof(*batches)));
	size_t count = timeline_batch(timeline, ENOUGH_EVENTS, batches);
	u64 peak = 1, page_size = report->summary.page_size;

	fputs("<h2>Locality over time</h2>\n<h3>Local hint faults (line, left) and MiB moved by the balancer (bars, right)</h3>\n",
	      file);
	open_time_chart(file, report, "locality");
	for_each(point, timeline->points, timeline->count)
		peak = MAX(peak, point->pages_migrated);
	for (int i = 0; i <= 2; i++) {
		label(file, LEFT - 6, TALL - TALL * i / 2.0 + 4, "end", text_percent(i, 2).s);
		label(file, LEFT + PLOT + 6, TALL - TALL * i / 2.0 + 4, "start",
		      text_mib(peak * page_size / 2 * i).s);
	}
	for_each(point, timeline->points, timeline->count) {
		double height = (double)TALL * point->pages_migrated / peak;

		bar(file, time_x(report, point->start_ns), TALL - height,
		    time_x(report, point->window_ns) - LEFT, height, 0.4,
		    phrase("%s MiB", text_mib(point->pages_migrated * page_size).s).s);
	}
	for (int dots = 0; dots <= 1; dots++) {
		fputs(dots ? "'/>\n" : "<polyline points='", file);
		for_each(at, batches, count)
			fprintf(file, dots ? "<circle cx='%.1f' cy='%.1f' r='3'/>" : "%.1f,%.1f ",
				time_x(report, (at->start_ns + point_end_ns(at)) / 2),
				TALL - (double)TALL * at->hint_local / at->hint_faults);
	}
	fputs("</svg>\n", file);
}

static void put_matrix(FILE *file, const struct report *report)
{
	const struct snapshot *window = &report->window;
	u64 total = MAX(sum_rows(row, window, migration, pages, true), 1);

	fputs("<h2>MiB moved</h2>\n<div class=wide><table id=matrix><tr><th>", file);
	for_each_row(dst, window, node)
		if (dst->memory_bytes)
			fprintf(file, "<th>to %lld", dst->id);
	for_each_row(src, window, node) {
		if (!src->memory_bytes)
			continue;
		fprintf(file, "\n<tr><th>from %lld", src->id);
		for_each_row(dst, window, node) {
			u64 pages = pages_between(window, src->id, dst->id);

			if (!dst->memory_bytes)
				continue;
			fprintf(file, "<td style='background:rgba(31,95,191,%.2f)'>",
				0.6 * sqrt((double)pages / total));
			put_escaped(file, "", text_mib(pages * report->summary.page_size).s, "");
		}
	}
	fputs("\n</table></div>\n", file);
}

/* All bars have one scale, on which the plot is all the time that was sampled. */
static void put_sites(FILE *file, const struct report *report, const char *title, unsigned int keys)
{
	struct site_list list __sites = sites_by(&report->window, keys);
	size_t count = MIN(list.count, SITE_BARS);
	double plot = PLOT - SITE_LEFT, y = 0, scale;

	if (!count)
		return;
	scale = plot / MAX(MAX(sampled_ns(report), list.groups->ns), 1);
	put_escaped(file, phrase("<h3>%s (", title).s, describe_coverage(report, &list, count).s, ")</h3>\n");
	fprintf(file, "<svg class='sites' role='img' viewBox='0 0 %d %zu'>", 2 * LEFT + PLOT, count * SITE_LINE);
	fprintf(file, "<rect class='back' x='%d' width='%.0f' height='100%%'/>\n", SITE_LEFT, plot);
	for_each(group, list.groups, count) {
		char *name __free = text_escape(name_site(group, keys, true).s, TEXT_UNICODE);
		double width = scale * group->ns, error = scale * site_error_ns(group);

		bar(file, SITE_LEFT, y + 3, width, SITE_LINE - 6, 0.7, name);
		fprintf(file, "<line x1='%.1f' x2='%.1f' y1='%.0f' y2='%.0f'/>", SITE_LEFT + fmax(width - error, 0),
			SITE_LEFT + fmin(width + error, plot), y + SITE_LINE / 2.0, y + SITE_LINE / 2.0);
		label(file, SITE_LEFT - 6, y + 14, "end", text_clip(name, 62));
		label(file, PLOT + 6, y + 14, "start", text_ns(group->ns).s);
		y += SITE_LINE;
	}
	fputs("</svg>\n", file);
}

static void put_histogram(const struct output *out, const char *title,
			  const struct latency *latency)
{
	const u64 *buckets = latency->hist.buckets;
	struct extent extent = extent_of(buckets, NC_BUCKETS);
	int low = extent.low, high = MIN(MAX(extent.high, low + 16), NC_BUCKETS);
	double width = (double)SMALL_PLOT / (high - low);
	FILE *file = out->file;

	put_escaped(file, "<div><h3>", title, phrase(" (%s", text_count(latency->count).s).s);
	if (latency->batches)
		fputs(", " BATCH_NOTE, file);
	for_each_in(at, percentiles)
		if (percentile_is_sure(latency, at->percent))
			fprintf(file, "%s %s %s", at == percentiles ? ";" : ",", at->name,
				show_percentile(latency, at->percent).s);
	fprintf(file, ")</h3><svg class='histogram' role='img' viewBox='-25 0 %d 104'>",
		SMALL_PLOT + 50);
	fprintf(file, "<rect class='back' width='%d' height='84'/>\n", SMALL_PLOT);
	for (int i = low; i < high; i++) {
		double height = fmax(80.0 * buckets[i] / extent.peak, 1);

		if (buckets[i])
			bar(file, (i - low) * width, 84 - height, width, height, 1,
			    phrase("%llu from %s", buckets[i], text_ns(nc_bucket_start(i)).s).s);
		if ((i - low) % (1 + (high - low) / 5) == 0)
			label(file, (i - low) * width, 100, "middle",
			      text_ns(nc_bucket_start(i)).s);
	}
	fputs("</svg></div>\n", file);
}

void render_html(const struct output *out, const struct report *report)
{
	const struct findings *findings = report_findings(report);
	bool detailed = has(&report->summary, FIGURE_DETAIL);
	FILE *file = out->file;

	fputs(head, file);
	put_text(file, report, LEADING);
	fputs(findings->count ? "<h2>Findings</h2>\n<ul>" : "<p>No findings.\n<ul>", file);
	for_each(finding, findings->items, findings->count) {
		char *text __free = text_escape(finding->text, TEXT_UNICODE);
		char *policy __free = text_escape(describe_policy(findings, finding).s, TEXT_UNICODE);

		put_escaped(file, "<li>", text, "");
		if (*policy)
			put_escaped(file, "<br>", policy, "");
	}
	fputs("</ul>\n", file);
	put_pictures(file, report);
	if (ROWS(&report->window, site)) {
		fputs("<h2>Where the time went</h2>\n", file);
		put_sites(file, report, "Memory", MEMORY_TABLE);
		put_sites(file, report, "Code", CODE_TABLE);
		put_sites(file, report, "Sleeps in the kernel", KERNEL_TABLE);
		put_text(file, report, CHAPTER_SITES);
	}
	fputs(detailed ? "<h2>Fault latency over time</h2>\n" : "<h2>Over time</h2>\n", file);
	put_heat_map(file, report, true);
	put_heat_map(file, report, false);
	put_text(file, report, detailed ? CHAPTER_FAULTS : CHAPTER_TIMELINE);
	fputs("<h2>Causes</h2>\n", file);
	put_text(file, report, CHAPTER_CAUSES);
	if (report->summary.hints && !report->summary.top_unscanned)
		put_locality(file, report);
	if (has(&report->summary, FIGURE_ROUTES) && report->summary.memory_nodes > 1)
		put_matrix(file, report);
	else
		put_text(file, report, CHAPTER_MATRIX);
	fputs(detailed ? "<h2>Histograms</h2>\n<div class=cards>\n" : "<div>\n", file);
	draw_histograms(out, report, put_histogram);
	fputs("</div>\n<h2>Details</h2>\n", file);
	put_text(file, report, ALL_CHAPTERS & ~PLACED);
	fputs("</html>\n", file);
}
