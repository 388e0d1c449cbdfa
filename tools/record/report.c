// SPDX-License-Identifier: GPL-2.0
/* numacost report, and the printing that show and run share with it. */
#include "core/cmd/options.h"
#include "nodes/node_costs.h"
#include "record/recording.h"
#include "core/render/render.h"

/* Returns the exit status. */
int print_report(const struct output *out, const struct options *options,
		 const struct report *report)
{
	if (options->prometheus) {
		render_prometheus(out, report);
		return 0;
	}
	if (options->json)
		render_json(out, report);
	else if (options->html)
		render_html(out, report);
	else if (options->brief || (out->terminal && !options->full))
		render_brief(out, report);
	else
		render_text(out, report);
	return report->findings.count ? EXIT_FINDING : 0;
}

static bool knows_cgroup(const struct ledger *ledger, const char *path)
{
	for (size_t i = 0; i < ledger->count; i++)
		if (path_is_below(ledger->accounts[i]->path, path, NULL))
			return true;
	return false;
}

static struct error *load(struct report *report, const struct options *options)
{
	const char *cgroup = options->selection.cgroup, *path = options->args[0];
	struct error *error = recording_load(path, &options->range, report) ?:
			      node_costs_attach(options->node_costs, &report->window);

	if (!error && options->placement && !ROWS(&report->window, looks))
		return error_new("%s has no placement; make a recording that has: numacost record --placement",
				 path);
	if (!error && cgroup && !knows_cgroup(&report->payers.ledger, cgroup))
		return error_new("%s has no cgroup %s%s; --by cgroup lists those that it has", path,
				 cgroup, options->to ? " before --to" : "");
	return error;
}

int cmd_report(const struct options *options)
{
	struct report *report = report_new(&options->selection);
	struct error *error = load(report, options);
	struct output out;
	int status = 0;

	if (!error) {
		output_open(&out, options->output, true);
		status = print_report(&out, options, report);
		output_close(&out);
	}
	report_free(report);
	die_on(error);
	return status;
}
