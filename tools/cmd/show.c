// SPDX-License-Identifier: GPL-2.0
/* numacost show: the report since the module's load, or one per interval. */
#include "base/child.h"
#include "cmd/options.h"
#include "collect/module.h"
#include "model/report.h"

static int show_next(const struct output *out, const struct options *options,
		     struct sampler *sampler)
{
	struct report *report = report_of(sampler_next(sampler), &options->selection);
	int status = print_report(out, options, report);

	report_free(report);
	return status;
}

int cmd_show(const struct options *options)
{
	struct interval interval = options_interval(options, 0);
	struct sampler sampler = {};
	struct output out;
	int status = 0;

	if (options->prometheus && interval.ns)
		die("--prometheus writes totals, and so takes no INTERVAL; run it from a timer");
	if (options->probes && !interval.ns)
		die("--probes holds probes on only while numacost runs, so give an INTERVAL too");
	signals_defer();
	if (options->probes)
		module_use(options->probes);
	if (interval.ns)
		sampler_next(&sampler);
	output_open(&out, options->output, !interval.ns);
	if (!interval.ns)
		status = show_next(&out, options, &sampler);

	for (u64 done = 0, tick = now_ns(); interval.ns && done < interval.count; done++) {
		tick = next_tick(tick, interval.ns);
		if (!sleep_until(tick))
			break;
		if (done && !options->json)
			fputc('\n', out.file);
		status |= show_next(&out, options, &sampler);
		if (!output_flush(&out))
			break;
	}
	output_close(&out);
	sampler_free(&sampler);
	return status;
}
