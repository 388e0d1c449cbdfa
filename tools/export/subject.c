// SPDX-License-Identifier: GPL-2.0
/* --html and --prometheus. */
#include "core/cmd/options.h"
#include "export/export.h"
#include "knobs/knobs.h"

DEFINE_TABLES(EXPORT_TABLES)

static bool html, prometheus;

static const struct flag flags[] = {
	{ "html", 0, FORMAT, &html, "run,report", NULL, "write one self-contained web page",
	  "report --html -o before.html before.rec", .render = render_html },
	{ "prometheus", 0, FORMAT, &prometheus, "show", NULL, "write metrics for node_exporter",
	  "show --prometheus -o numacost.prom", .render = render_prometheus, .monitoring = true },
	{}
};

static void take_options(struct options *options)
{
	struct error *idle;

	if (!prometheus)
		return;
	options->selection.figures_only = true;
	if (list_has(options->given, "placement") || list_has(options->given, "nodes"))
		die("--prometheus writes the module's counters, and takes no --placement or --nodes");
	/* A scope's totals last only as long as its reader. */
	if (options->interval_ns && !options->selection.pid && !options->selection.cgroup)
		die("--prometheus writes totals, and so takes no INTERVAL; run it from a timer");
	/* With --probes, show holds them on itself, or is about to refuse. */
	idle = options->probes ? NULL : knobs_revive_probes();
	if (idle)
		error_warn(idle);
}

static void add(struct report *report, const struct snapshot *window, bool skipped)
{
	if (html && !skipped)
		add_strokes(report, window);
}

const struct subject export_subject = {
	.flags = flags,
	.take_options = take_options,
	.add = add,
};
