// SPDX-License-Identifier: GPL-2.0
/* The picture of a mapping: time runs to the right, addresses upward, and the colours are the nodes. */
#include "export/export.h"
#include "timeline/timeline.h"

#define PICTURES 4
#define COLUMNS 40
#define MAX_STROKES 32768

/* Okabe and Ito's, which colour-blind readers can tell apart. Further nodes begin anew. */
static const char *const colours[] = {
	"#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442", "#000000",
};

#define COLOURS ARRAY_SIZE(colours)

/* The samples of each part, by colour: first touches, and then hint faults. */
struct stripe {
	u64 parts[NC_PARTS][2 * COLOURS];
};

static void add_stroke(struct report *report, struct stroke_row stroke)
{
	unsigned int mergers = report_timeline(report)->mergers;

	stroke.sample = stroke.sample >> mergers << mergers;
	snapshot_add_row(&report->window, TABLE_stroke, &stroke);
}

/* When there are too many, those of one point merge, and then the lightest go. */
void add_strokes(struct report *report, const struct snapshot *window)
{
	struct snapshot old __cleanup(snapshot_free) = {};

	for_each_row(row, window, use) {
		struct stroke_row stroke = { report->samples, row->id, row->samples };

		memcpy(PARTS_OF(&stroke), PARTS_OF(row), NC_PARTS * sizeof(u64));
		if (row->samples)
			add_stroke(report, stroke);
	}
	if (ROWS(&report->window, stroke) <= 2 * MAX_STROKES)
		return;
	SWAP(report->window.tables[TABLE_stroke], old.tables[TABLE_stroke]);
	for_each_row(stroke, &old, stroke)
		add_stroke(report, *stroke);
	keep_rows(row, &report->window, stroke, MAX_STROKES, row->samples);
}

/* Nodes with CPUs get the colours in their order. */
static size_t colour_of(const struct snapshot *window, u64 node)
{
	size_t before = 0;

	for_each_row(row, window, node)
		before += *row->cpus && (u64)row->id < node;
	return before % COLOURS;
}

static int by_id(const void *a, const void *b)
{
	return COMPARE(((const struct site *)a)->row->id, ((const struct site *)b)->row->id);
}

/* A stripe has so many @points of the timeline. */
static void fill_stripes(struct stripe *stripes, const struct report *report, const struct site_group *area,
			 size_t points)
{
	struct site *sites __free = must(calloc(area->count, sizeof(*sites)));

	qsort(memcpy(sites, area->sites, area->count * sizeof(*sites)), area->count, sizeof(*sites), by_id);
	for_each_row(stroke, &report->window, stroke) {
		const struct site *site = bsearch(&(struct site) { &(struct site_row) { stroke->id } }, sites,
						  area->count, sizeof(*sites), by_id);
		size_t column = (stroke->sample >> report_timeline(report)->mergers) / points;

		for (int part = 0; site && column < COLUMNS && part < NC_PARTS; part++)
			stripes[column].parts[part_in_area(site, part)]
				[is_hint(site->row) * COLOURS + colour_of(&report->window, site->row->node)] +=
				PARTS_OF(stroke)[part];
	}
}

/* The nodes share a cell's width as they share its samples. */
static void put_cell(FILE *file, const u64 *samples, double x, double width, int part)
{
	double height = (double)TALL / NC_PARTS;
	u64 all = 0;

	for (size_t i = 0; i < 2 * COLOURS; i++)
		all += samples[i];
	for (size_t i = 0; i < 2 * COLOURS; i++) {
		double share = width * samples[i] / MAX(all, 1);

		if (share > 0)
			fprintf(file, "<path fill='%s'%s d='M%.1f %.1fh%.1fv%.1fh-%.1fz'/>", colours[i % COLOURS],
				i < COLOURS ? " opacity='.35'" : "", x, TALL - (part + 1) * height, share, height, share);
		x += share;
	}
}

static void put_title(FILE *file, const struct site_group *area)
{
	char *safe __free = NULL;
	struct use use __use = use_of(area);
	struct phrase who = phrase("pid %lld", area->row->pid);

	if (count_processes(area) > 1)
		who = phrase("%zu processes", count_processes(area));
	safe = text_escape(phrase("%s (%s): %s%s%s", area->row->comm, who.s, describe_memory(area->sites).s,
				  use.verdict ? ", which " : "", verdicts[use.verdict].meaning).s, TEXT_UNICODE);
	put_escaped(file, "<h3>", safe, "</h3>\n");
}

static void put_picture(FILE *file, const struct report *report, const struct site_group *area, size_t index)
{
	struct stripe *stripes __free = must(calloc(COLUMNS, sizeof(*stripes)));
	const struct timeline *timeline = report_timeline(report);
	size_t points = (timeline->count + COLUMNS - 1) / COLUMNS;

	fill_stripes(stripes, report, area, MAX(points, 1));
	put_title(file, area);
	open_time_chart(file, report, phrase("use-%zu", index).s);
	for (int i = 0; i <= 4; i++)
		label(file, LEFT - 6, TALL - TALL * i / 4.0 + 4, "end", text_bytes(area->sites->size / 4 * i).s);
	for (size_t first = 0; first < timeline->count; first += points) {
		double x = time_x(report, timeline->points[first].start_ns);
		double end = time_x(report, point_end_ns(&timeline->points[MIN(first + points, timeline->count) - 1]));

		for (int part = 0; part < NC_PARTS; part++)
			put_cell(file, stripes[first / points].parts[part], x, end - x, part);
		fputc('\n', file);
	}
	fputs("</svg>\n", file);
}

void put_pictures(FILE *file, const struct report *report)
{
	struct site_list areas __sites = sites_in(&report->window, TABLE_use, BY_AREA);
	size_t count = 0;

	for_each_group(area, areas) {
		if (count == PICTURES || !enough(area->cost.samples))
			continue;
		if (!count) {
			fputs("<h2>Which node uses which part</h2>\n<p>", file);
			for_each_row(node, &report->window, node)
				if (*node->cpus)
					fprintf(file, "<b style='color:%s'>&#9632;</b>&nbsp;node&nbsp;%lld\n",
						colours[colour_of(&report->window, node->id)], node->id);
			fputs("<br>Pale is a first touch, and solid a hint fault. Bands mean that each node has its own part, and mixed colours that nodes share it. Blank means that no fault was sampled.\n",
			      file);
		}
		put_picture(file, report, area, count++);
	}
}
