// SPDX-License-Identifier: GPL-2.0
/* numacost diff: two recordings side by side, as rates, so that their lengths may differ. */
#include <math.h>

#include "compare/compare.h"
#include "core/render/grid.h"
#include "evidence/estimate.h"
#include "findings/findings.h"
#include "record/record.h"
#include "timeline/timeline.h"

/* One recording. Each gives the same list of figures, with NAN for those it did not measure. */
struct diff_side {
	struct report *report;
	struct diff_figure {
		char name[64];
		const char *unit;
		struct estimate estimate;
	} *figures;
	size_t count;
};

static const char *const side_names[] = { "old", "new" };
static const char *const evidence_names[] = {
	[TOO_FEW] = "too few", [IN_NOISE] = "in noise", [BEYOND_NOISE] = "beyond noise",
};

static void add(struct diff_side *side, const char *name, const char *unit, bool measured,
		struct estimate estimate, double scale)
{
	struct diff_figure *figure = push(side->figures, side->count);

	COPY(figure->name, name);
	figure->unit = unit;
	figure->estimate = measured ? estimate_scale(estimate, scale) : NO_ESTIMATE;
}

/* The pages moved for a @reason, or with NULL for any. The independent events are the folios. */
static struct estimate moved(const struct report *report, const char *reason)
{
	return estimate_sum(pages_in_all(&report->window, reason),
			    sum_rows(row, &report->window, migration, folios,
				     !reason || same(row->reason, reason)),
			    report->summary.thp_pages);
}

static struct estimate moved_back(const struct report *report)
{
	struct estimate all = moved(report, NULL);
	u64 pages = report->summary.pingpong_pages;

	/* Which folios went back is not known, so they are taken to be like the rest. */
	return estimate_sum(pages, all.value ? (u64)fmin(pages, pages / all.value * all.events) : 0,
			    report->summary.thp_pages);
}

static struct estimate stall(const struct report *report)
{
	struct latency hints = sum_faults(&report->window, EVERYONE, "hint_", NULL);
	struct latency followups = sum_faults(&report->window, EVERYONE, "followup", NULL);
	const struct hist *scans = &GET(&report->window, scanner)->hist;

	add_counters(hints.hist.buckets, followups.hist.buckets, sizeof(hints.hist));
	add_counters(hints.hist.buckets, scans->buckets, sizeof(struct hist));
	return estimate_time(&hints.hist, report->summary.stall.total_ns);
}

/* A cause has no histogram, so its time is taken to come from a like share of the events. */
static struct estimate part_of(struct estimate whole, u64 ns)
{
	whole.error *= whole.value ? sqrt(ns / whole.value) : 0;
	whole.value = ns;
	return whole;
}

/* When the moves died down, which is known to within one point of the timeline. */
static struct estimate settling_time(const struct report *report)
{
	const struct timeline *timeline = report_timeline(report);

	return timeline->trend.moves != MOVES_SETTLED ? NO_ESTIMATE : (struct estimate) {
		timeline->trend.until_ns, timeline->points->window_ns,
		report->summary.balancer_pages,
	};
}

static void measure(struct diff_side *side)
{
	const struct report *report = side->report;
	const struct scanner_row *scanner = GET(&report->window, scanner);
	struct latency faults = sum_faults(&report->window, EVERYONE, "", NULL);
	struct latency waits = sum_faults(&report->window, EVERYONE, "migration_wait", NULL);
	struct estimate fault_time = estimate_time(&faults.hist, faults.total_ns);
	const struct summary *sum = &report->summary;
	double rate = 1e9 / MAX(sum->window_ns, 1), mib = sum->page_size / 1048576.0 * rate;
	bool moves = has(sum, FIGURE_CALLS);

	add(side, "balancing cost", "ms/s", has(sum, FIGURE_HINTS | FIGURE_COST),
	    part_of(stall(report), sum->stall.cost_ns), rate / 1e6);
	add(side, "balancing stall", "ms/s", has(sum, FIGURE_HINTS), stall(report), rate / 1e6);
	add(side, "scanner", "ms/s", has(sum, FIGURE_SCANS),
	    estimate_time(&scanner->hist, scanner->total_ns), rate / 1e6);
	add(side, "waits for migrations", "ms/s", has(sum, FIGURE_FAULTS | FIGURE_WAITS),
	    estimate_time(&waits.hist, waits.total_ns), rate / 1e6);
	add(side, "all faults", "ms/s", has(sum, FIGURE_FAULTS), fault_time, rate / 1e6);
	for_each_cause(cause)
		add(side, phrase("all faults: %s", cause_label(cause)).s, "ms/s",
		    has(sum, FIGURE_FAULTS | FIGURE_CAUSE(cause)),
		    part_of(fault_time, sum->fault_causes[cause]), rate / 1e6);
	add(side, "hint faults", "1/s", has(sum, FIGURE_HINTS),
	    estimate_sum(sum->hints, sum->hints, 1), rate);
	add(side, "local hint faults", "%", true,
	    estimate_share(sum->hints_local, sum->hints_could_be_local), 1);
	add(side, "moved", "MiB/s", moves, moved(report, NULL), mib);
	add(side, "moved by the balancer", "MiB/s", moves, moved(report, BALANCER), mib);
	add(side, "moved by compaction", "MiB/s", moves, moved(report, "compaction"), mib);
	add(side, "moved back", "MiB/s", has(sum, FIGURE_PINGPONG), moved_back(report), mib);
	add(side, "moves died down after", "s", true, settling_time(report), 1e-9);
	for_each_class(class) {
		faults = sum_faults(&report->window, EVERYONE, class->name, NULL);
		add(side, class->label, "1/s", has(sum, FIGURE_FAULTS | class->figure),
		    estimate_sum(faults.count, faults.count, 1), rate);
		for_each_in(at, percentiles)
			add(side, phrase("%s %s", class->label, at->name).s, "us", true,
			    estimate_percentile(&faults.hist, at->percent), 1e-3);
	}
}

/* NAN if the events are too few to give one. */
static double change_percent(struct estimate old, struct estimate new)
{
	return difference_support(old, new) == TOO_FEW ? NAN :
							 100 * (new.value - old.value) / old.value;
}

static struct phrase describe_change(struct estimate old, struct estimate new)
{
	double percent = change_percent(old, new);

	if (isnan(old.value) || isnan(new.value))
		return phrase("-");
	if (difference_support(old, new) != BEYOND_NOISE)
		return phrase("%s", evidence_names[difference_support(old, new)]);
	return isfinite(percent) ? phrase("%+.1f%%", percent) : phrase("up");
}

static void print_text(const struct output *out, const struct diff_side *sides)
{
	struct grid grid = { out };

	for (int i = 0; i < 2; i++) {
		const struct report *report = sides[i].report;
		const struct window_row *window = GET(&report->window, window);

		output_wrap(out, "%s: %s; %.1f s%s", side_names[i],
			    describe_machine(&report->window).s, window->ns / 1e9,
			    window->reloads || window->probe_changes ?
			    ", with probes changed on the way" : "");
		if (report->partial)
			output_wrap(out, "That is its part %s.", span_describe(&report->span).s);
	}
	for (size_t i = 0; i < sides->count; i++) {
		struct estimate old = sides[0].figures[i].estimate;
		struct estimate new = sides[1].figures[i].estimate;

		if (!(old.value > 0 || new.value > 0))
			continue;
		grid_cell(&grid, "FIGURE", "%s", sides->figures[i].name);
		grid_cell(&grid, "UNIT", "%s", sides->figures[i].unit);
		grid_cell(&grid, ">OLD", "%s", isnan(old.value) ? "-" : text_number(old.value).s);
		grid_cell(&grid, ">NEW", "%s", isnan(new.value) ? "-" : text_number(new.value).s);
		grid_cell(&grid, ">CHANGE", "%s", describe_change(old, new).s);
	}
	grid_print(&grid);
	output_wrap(out, "\nA change needs %d events in one of the recordings, and must exceed the noise of so many events. One recording each cannot show how runs vary; for that, use numacost ab.",
		    ENOUGH_EVENTS);
}

static void print_json(const struct output *out, const struct diff_side *sides)
{
	struct json_object *document = json_document(), *array, *object;

	for (int i = 0; i < 2; i++) {
		const struct report *report = sides[i].report;

		object = json_add_object(document, side_names[i]);
		json_add_machine(object, &report->window);
		json_add_span(object, &report->span);
		json_add_findings(object, report_findings(report));
	}
	array = json_add_array(document, "figures");
	for (size_t i = 0; i < sides->count; i++) {
		struct estimate old = sides[0].figures[i].estimate;
		struct estimate new = sides[1].figures[i].estimate;

		object = json_add_object(array, NULL);
		json_add_text(object, "name", sides->figures[i].name);
		json_add_text(object, "unit", sides->figures[i].unit);
		json_add_real(object, "old", old.value);
		json_add_real(object, "new", new.value);
		json_add_real(object, "change_percent", change_percent(old, new));
		json_add_text(object, "evidence", evidence_names[difference_support(old, new)]);
	}
	json_print(out, document);
}

int cmd_diff(const struct options *options)
{
	struct diff_side sides[2] = {};
	struct output out;

	for (int i = 0; i < 2; i++) {
		sides[i].report = report_new(&options->selection);
		die_on(recording_load(options->args[i], &chosen_range, sides[i].report));
		measure(&sides[i]);
	}
	output_open(&out, options->output, true);
	(options->json ? print_json : print_text)(&out, sides);
	output_close(&out);
	for_each_in(side, sides) {
		report_free(side->report);
		free(side->figures);
	}
	return 0;
}
