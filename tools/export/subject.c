// SPDX-License-Identifier: GPL-2.0
/* --html and --prometheus. */
#include "core/cmd/options.h"
#include "core/collect/debugfs.h"
#include "core/collect/system.h"
#include "export/export.h"
#include "knobs/knobs.h"

static bool html, prometheus;

static const struct flag flags[] = {
	{ "html", 0, FORMAT, &html, "run,report", NULL, "write one self-contained web page",
	  "report --html -o before.html before.rec", .render = render_html },
	{ "prometheus", 0, FORMAT, &prometheus, "show", NULL, "write metrics for node_exporter",
	  "show --prometheus -o numacost.prom", .render = render_prometheus, .monitoring = true },
	{}
};

/*
 * For those who count on "modprobe numacost", which does nothing if a dead reader left
 * the module behind. Returns why the module is not measuring, or that it was not.
 */
static struct error *revive_probes(void)
{
	const char *groups;

	if (!same(probes_now().s, "none"))
		return NULL;
	if (knobs_in_use())
		return error_new("nothing is being measured while numacost ab has the probes off");
	groups = module_is_transient() ? "default" : knob_original(KNOB_PROBES);
	if (groups && !same(groups, "none") && knob_write(KNOB_PROBES, groups))
		return error_new("a killed reader had left the probes off; they are on from now");
	return error_new("nothing is being measured, as all probes are off; try: echo default > "
			 PATH_PROBES);
}

static void take_options(struct options *options)
{
	struct error *idle;

	if (!prometheus)
		return;
	if (list_has(options->given, "placement") || list_has(options->given, "nodes"))
		die("--prometheus writes the module's counters, and takes no --placement or --nodes");
	if (options->interval_ns)
		die("--prometheus writes totals, and so takes no INTERVAL; run it from a timer");
	/* With --probes, show is about to refuse. */
	idle = options->probes ? NULL : revive_probes();
	if (idle)
		error_warn(idle);
}

const struct subject export_subject = {
	.flags = flags,
	.take_options = take_options,
};
