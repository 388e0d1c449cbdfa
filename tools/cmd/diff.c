// SPDX-License-Identifier: GPL-2.0
/* numacost diff: two recordings side by side, as rates, so that their lengths may differ. */
#include <math.h>

#include "cmd/options.h"
#include "collect/recording.h"
#include "render/grid.h"
#include "render/json.h"
#include "render/render.h"

struct diff {
	struct report *reports[2];
	struct diff_row *rows;
	size_t count, next;
};

/* Both recordings give the same list, the old one first. */
static void add(struct diff *diff, const char *name, const char *unit, bool known, double value)
{
	struct diff_row *row;

	if (diff->next == diff->count)
		*push(diff->rows, diff->count) = (struct diff_row) {};
	row = &diff->rows[diff->next++];
	COPY(row->name, name);
	COPY(row->unit, unit);
	row->old = row->new;
	row->new = known ? value : NAN;
	row->change_percent = row->old > 0 ? 100 * (row->new - row->old) / row->old : NAN;
}

static void measure(struct diff *diff, const struct report *report)
{
	const struct summary *sum = &report->summary;
	bool moves = has(sum, FIGURE_CALLS);
	double seconds = MAX(sum->window_ns, 1) / 1e9, mib = sum->page_size / 1048576.0 / seconds;

	diff->next = 0;
	add(diff, "balancing stall", "ms/s", has(sum, FIGURE_HINTS),
	    sum->stall.total_ns / 1e6 / seconds);
	add(diff, "scanner", "ms/s", has(sum, FIGURE_SCANS), sum->stall.scan_ns / 1e6 / seconds);
	add(diff, "all faults", "ms/s", has(sum, FIGURE_FAULTS), sum->fault_ns / 1e6 / seconds);
	add(diff, "hint faults", "1/s", has(sum, FIGURE_HINTS), sum->hints / seconds);
	add(diff, "local hint faults", "%", sum->hints_could_be_local,
	    100.0 * sum->hints_local / MAX(sum->hints_could_be_local, 1));
	add(diff, "moved", "MiB/s", moves, sum->pages * mib);
	add(diff, "moved by the balancer", "MiB/s", moves, sum->balancer_pages * mib);
	add(diff, "moved by compaction", "MiB/s", moves, sum->compaction_pages * mib);
	add(diff, "moved back", "MiB/s", has(sum, FIGURE_ROUTES), sum->pingpong_pages * mib);
	add(diff, "moves died down after", "s", report->convergence.settled,
	    report->convergence.settled_ns / 1e9);
	for (const struct fault_class *class = fault_classes; class->name; class++) {
		struct latency faults = sum_faults(&report->window, class->name, NULL);

		add(diff, class->label, "1/s", has(sum, FIGURE_FAULTS | class->figure),
		    faults.count / seconds);
		for_each_in(at, percentiles)
			add(diff, phrase("%s %s", class->label, at->name).s, "us", faults.count,
			    hist_percentile(&faults.hist, at->percent) / 1e3);
	}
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
	}
	for_each(row, diff->rows, diff->count)
		if (row->old > 0 || row->new > 0)
			grid_fields(&grid, TABLE_diff, row);
	grid_print(&grid);
	output_wrap(out, "\nOne recording each shows no spread, and percentiles are within 7%%. For an interval, use numacost ab.");
}

static void print_json(const struct output *out, const struct diff *diff)
{
	struct json_object *document = json_document();

	for (int i = 0; i < 2; i++) {
		struct json_object *object = json_add_object(document, i ? "new" : "old");

		json_add_machine(object, &diff->reports[i]->window);
		json_add_u64(object, "window_ns", diff->reports[i]->summary.window_ns);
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
		die_on(recording_load(options->args[i], diff.reports[i]));
		measure(&diff, diff.reports[i]);
	}
	output_open(&out, options->output, true);
	(options->json ? print_json : print_text)(&out, &diff);
	output_close(&out);
	report_free(diff.reports[0]);
	report_free(diff.reports[1]);
	free(diff.rows);
	return 0;
}
