// SPDX-License-Identifier: GPL-2.0
/* numacost diff: two recordings side by side, as rates, so that their lengths may differ. */
#include <math.h>

#include "cmd/options.h"
#include "collect/recording.h"
#include "render/grid.h"
#include "render/json.h"
#include "render/render.h"

#define MAX_MEASURES 48

/* Both recordings give the same list; NAN marks what one did not measure. */
struct measures {
	struct measure {
		char name[48];
		const char *unit;
		double value;
	} items[MAX_MEASURES];
	size_t count;
};

static void add(struct measures *list, const char *name, const char *unit, bool known, double value)
{
	struct measure *item = &list->items[list->count++];

	COPY(item->name, name);
	item->unit = unit;
	item->value = known ? value : NAN;
}

static void measure(struct measures *list, const struct report *report)
{
	const struct summary *sum = &report->summary;
	double seconds = MAX(sum->window_ns, 1) / 1e9, mib = sum->page_size / 1048576.0 / seconds;
	const bool *has = sum->has;
	struct latency faults;

	add(list, "balancing stall", "ms/s", has[FIGURE_HINTS], sum->stall_ns / 1e6 / seconds);
	add(list, "scanner", "ms/s", has[FIGURE_SCANS], sum->scan_ns / 1e6 / seconds);
	add(list, "all faults", "ms/s", has[FIGURE_FAULTS], sum->fault_ns / 1e6 / seconds);
	add(list, "hint faults", "1/s", has[FIGURE_HINTS], sum->hints / seconds);
	add(list, "local hint faults", "%", hints_at_home(sum),
	    100.0 * sum->hints_local / MAX(hints_at_home(sum), 1));
	add(list, "moved", "MiB/s", has[FIGURE_CALLS], sum->pages * mib);
	add(list, "moved by the balancer", "MiB/s", has[FIGURE_CALLS], sum->balancer_pages * mib);
	add(list, "moved by compaction", "MiB/s", has[FIGURE_CALLS], sum->compaction_pages * mib);
	add(list, "moved back", "MiB/s", has[FIGURE_ROUTES], sum->pingpong_pages * mib);
	add(list, "moves died down after", "s", report->convergence.settled,
	    report->convergence.settled_ns / 1e9);
	for (const struct fault_class *class = fault_classes; class->name; class++) {
		sum_faults(&faults, &report->window, class->name, NULL);
		add(list, class->label, "1/s", has[FIGURE_FAULTS] && has[class->figure],
		    faults.count / seconds);
		add(list, fmt("%s p50", class->label), "us", faults.count,
		    hist_percentile(&faults.hist, 50) / 1e3);
		add(list, fmt("%s p99", class->label), "us", faults.count,
		    hist_percentile(&faults.hist, 99) / 1e3);
	}
}

static double change(double old, double new)
{
	return old > 0 ? 100 * (new - old) / old : NAN;
}

static const char *cell(double value)
{
	return isnan(value) ? "-" : text_number(value);
}

static void print_text(const struct output *out, struct report *const *reports,
		       const struct measures *lists)
{
	struct libscols_table *grid = grid_new("FIGURE\tUNIT\t>OLD\t>NEW\t>CHANGE");

	for (int i = 0; i < 2; i++) {
		const struct window_row *span = GET(&reports[i]->window, window);

		output_wrap(out, "%s: %s; %.1f s%s", i ? "new" : "old",
			    describe_machine(&reports[i]->window), span->ns / 1e9,
			    span->reloads || span->switches ? ", with probes changed on the way" :
							      "");
	}
	for (size_t i = 0; i < lists->count; i++) {
		const struct measure *item = &lists->items[i];
		double old = item->value, new = lists[1].items[i].value;

		if (old > 0 || new > 0)
			grid_row(grid, "%s\t%s\t%s\t%s\t%s", item->name, item->unit, cell(old),
				 cell(new),
				 isnan(change(old, new)) ? "-" : fmt("%+.1f%%", change(old, new)));
	}
	grid_print(grid, out);
	fputc('\n', out->file);
	output_wrap(out, "One recording each shows no spread, and percentiles are within 7%%. For an interval, use numacost ab.");
}

static void print_json(const struct output *out, struct report *const *reports,
		       const struct measures *lists)
{
	struct json_object *document = json_document(), *array, *object;

	for (int i = 0; i < 2; i++) {
		object = json_add_object(document, i ? "new" : "old");
		json_add_machine(object, &reports[i]->window);
		json_add_u64(object, "window_ns", reports[i]->summary.window_ns);
		json_add_findings(object, &reports[i]->findings);
	}
	array = json_add_array(document, "figures");
	for (size_t i = 0; i < lists->count; i++) {
		double old = lists[0].items[i].value, new = lists[1].items[i].value;

		object = json_add_object(array, NULL);
		json_add_text(object, "name", lists->items[i].name);
		json_add_text(object, "unit", lists->items[i].unit);
		json_add_real(object, "old", old);
		json_add_real(object, "new", new);
		json_add_real(object, "change_percent", change(old, new));
	}
	json_print(out, document);
}

int cmd_diff(const struct options *options)
{
	struct measures lists[2] = {};
	struct report *reports[2];
	struct output out;

	for (int i = 0; i < 2; i++) {
		reports[i] = recording_load(options->args[i], &options->selection);
		measure(&lists[i], reports[i]);
	}
	output_open(&out, options->output, true);
	(options->json ? print_json : print_text)(&out, reports, lists);
	output_close(&out);
	report_free(reports[0]);
	report_free(reports[1]);
	return 0;
}
