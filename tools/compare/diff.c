// SPDX-License-Identifier: GPL-2.0
/* numacost diff: two recordings side by side, as rates, so that their lengths may differ. */
#include <math.h>

#include "core/cmd/options.h"
#include "record/recording.h"
#include "core/model/evidence.h"
#include "core/render/grid.h"
#include "core/render/json.h"
#include "core/render/render.h"

struct diff {
	struct report *reports[2];
	struct diff_row *rows;
	struct estimate *olds;
	size_t count, next;
};

static const char *const supports[] = {
	[TOO_FEW] = "too few", [IN_NOISE] = "in noise", [BEYOND_NOISE] = "beyond noise",
};

/* Both recordings give the same list, the old one first. */
static void add(struct diff *diff, const char *name, const char *unit, bool measured,
		struct estimate figure, double scale)
{
	struct diff_row *row;
	enum support support;

	figure = measured ? estimate_scale(figure, scale) : NO_ESTIMATE;
	if (diff->next == diff->count) {
		diff->olds = grow(diff->olds, diff->count, sizeof(*diff->olds));
		diff->olds[diff->next++] = figure;
		*push(diff->rows, diff->count) = (struct diff_row) { .old = figure.value };
		return;
	}
	support = difference_support(diff->olds[diff->next], figure);
	row = &diff->rows[diff->next++];
	COPY(row->name, name);
	COPY(row->unit, unit);
	COPY(row->evidence, supports[support]);
	row->new = figure.value;
	row->change_percent = support == TOO_FEW ? NAN : 100 * (row->new - row->old) / row->old;
}

static struct estimate count_of(u64 events)
{
	return estimate_sum(events, events, 1);
}

/* Pages move a folio at a time. NULL is any reason. */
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
	struct latency hints = sum_faults(&report->window, "hint_", NULL);
	struct latency followups = sum_faults(&report->window, "followup", NULL);

	hist_add(&hints.hist, &followups.hist);
	hist_add(&hints.hist, &GET(&report->window, scanner)->hist);
	return estimate_time(&hints.hist, report->summary.stall.total_ns);
}

/* A cause has no histogram. It is taken to come from its share of the events. */
static struct estimate part_of(struct estimate whole, u64 ns)
{
	whole.error *= whole.value ? sqrt(ns / whole.value) : 0;
	whole.value = ns;
	return whole;
}

/* It is known to within a point of the timeline. */
static struct estimate settling(const struct report *report)
{
	return (struct estimate) {
		report->trend.until_ns, report->timeline.points->window_ns,
		report->summary.balancer_pages,
	};
}

static void measure(struct diff *diff, const struct report *report)
{
	const struct scanner_row *scanner = GET(&report->window, scanner);
	struct latency faults = sum_faults(&report->window, "", NULL);
	struct latency waits = sum_faults(&report->window, "migration_wait", NULL);
	const struct summary *sum = &report->summary;
	double rate = 1e9 / MAX(sum->window_ns, 1), mib = sum->page_size / 1048576.0 * rate;
	bool moves = has(sum, FIGURE_CALLS);

	diff->next = 0;
	add(diff, "balancing cost", "ms/s", has(sum, FIGURE_HINTS | FIGURE_COST),
	    part_of(stall(report), sum->stall.cost_ns), rate / 1e6);
	add(diff, "balancing stall", "ms/s", has(sum, FIGURE_HINTS), stall(report), rate / 1e6);
	add(diff, "scanner", "ms/s", has(sum, FIGURE_SCANS),
	    estimate_time(&scanner->hist, scanner->total_ns), rate / 1e6);
	add(diff, "waits for migrations", "ms/s", has(sum, FIGURE_FAULTS | FIGURE_WAITS),
	    estimate_time(&waits.hist, waits.total_ns), rate / 1e6);
	add(diff, "all faults", "ms/s", has(sum, FIGURE_FAULTS),
	    estimate_time(&faults.hist, faults.total_ns), rate / 1e6);
	for_each_cause(cause)
		add(diff, phrase("all faults: %s", cause_label(cause)).s, "ms/s",
		    has(sum, FIGURE_FAULTS | FIGURE_CAUSE(cause)),
		    part_of(estimate_time(&faults.hist, faults.total_ns), sum->fault_causes[cause]),
		    rate / 1e6);
	add(diff, "hint faults", "1/s", has(sum, FIGURE_HINTS), count_of(sum->hints), rate);
	add(diff, "local hint faults", "%", true,
	    estimate_share(sum->hints_local, sum->hints_could_be_local), 1);
	add(diff, "moved", "MiB/s", moves, moved(report, NULL), mib);
	add(diff, "moved by the balancer", "MiB/s", moves, moved(report, BALANCER), mib);
	add(diff, "moved by compaction", "MiB/s", moves, moved(report, "compaction"), mib);
	add(diff, "moved back", "MiB/s", has(sum, FIGURE_ROUTES), moved_back(report), mib);
	add(diff, "moves died down after", "s", report->trend.moves == MOVES_SETTLED,
	    settling(report), 1e-9);
	for (const struct fault_class *class = fault_classes; class->name; class++) {
		faults = sum_faults(&report->window, class->name, NULL);
		add(diff, class->label, "1/s", has(sum, FIGURE_FAULTS | class->figure),
		    count_of(faults.count), rate);
		for_each_in(at, percentiles)
			add(diff, phrase("%s %s", class->label, at->name).s, "us", true,
			    estimate_percentile(&faults.hist, at->percent), 1e-3);
	}
}

static struct phrase describe_change(const struct diff_row *row)
{
	if (isnan(row->old) || isnan(row->new))
		return phrase("-");
	if (!same(row->evidence, supports[BEYOND_NOISE]))
		return phrase("%s", row->evidence);
	return isfinite(row->change_percent) ? phrase("%+.1f%%", row->change_percent) : phrase("up");
}

static void print_text(const struct output *out, const struct diff *diff)
{
	struct grid grid = { out };

	for (int i = 0; i < 2; i++) {
		const struct window_row *span = GET(&diff->reports[i]->window, window);

		output_wrap(out, "%s: %s; %.1f s%s", i ? "new" : "old",
			    describe_machine(&diff->reports[i]->window).s, span->ns / 1e9,
			    span->reloads || span->probe_changes ?
			    ", with probes changed on the way" : "");
		if (diff->reports[i]->partial)
			output_wrap(out, "That is its part %s.",
				    span_describe(&diff->reports[i]->span).s);
	}
	for_each(row, diff->rows, diff->count) {
		if (!(row->old > 0 || row->new > 0))
			continue;
		grid_fields(&grid, TABLE_diff, row);
		grid_cell(&grid, ">CHANGE", "%s", describe_change(row).s);
	}
	grid_print(&grid);
	output_wrap(out, "\nA change needs %d events in one of the recordings, and must exceed the noise of so many events. One recording each cannot show how runs vary; for that, use numacost ab.",
		    ENOUGH_EVENTS);
}

static void print_json(const struct output *out, const struct diff *diff)
{
	struct json_object *document = json_document();

	for (int i = 0; i < 2; i++) {
		struct json_object *object = json_add_object(document, i ? "new" : "old");

		json_add_machine(object, &diff->reports[i]->window);
		json_add_span(object, &diff->reports[i]->span);
		json_add_rows(object, "findings", TABLE_finding, diff->reports[i]->findings.items,
			      diff->reports[i]->findings.count);
	}
	json_add_rows(document, "figures", TABLE_diff, diff->rows, diff->count);
	json_print(out, document);
}

int cmd_diff(const struct options *options)
{
	struct diff diff = {};
	struct output out;

	for (int i = 0; i < 2; i++) {
		diff.reports[i] = report_new(&options->selection);
		die_on(recording_load(options->args[i], &options->range, diff.reports[i]));
		measure(&diff, diff.reports[i]);
	}
	output_open(&out, options->output, true);
	(options->json ? print_json : print_text)(&out, &diff);
	output_close(&out);
	report_free(diff.reports[0]);
	report_free(diff.reports[1]);
	free(diff.rows);
	free(diff.olds);
	return 0;
}
