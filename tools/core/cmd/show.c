// SPDX-License-Identifier: GPL-2.0
/* numacost show: the report since the module's load, or one per interval. */
#include "core/base/child.h"
#include "core/cmd/options.h"
#include "core/collect/debugfs.h"
#include "core/collect/module.h"
#include "placement/watcher.h"

/* With no interval, this is how long --placement follows the threads. */
#define WATCH_NS (2 * NS_PER_S)

/* Takes the next report's sample, with the looks on either side of it. False after a signal. */
static bool take_sample(struct sampler *sampler, struct watcher *watcher, u64 interval_ns, u64 *tick)
{
	if (!interval_ns) {
		die_on(sampler_next(sampler));
		watcher_look(watcher);
		watcher_sleep_until(watcher, watcher->selection ? now_ns() + WATCH_NS : 0);
		return true;
	}
	if (watcher->selection) {
		watcher_look(watcher);
		die_on(sampler_next(sampler));
		*tick = now_ns();
	}
	if (!watcher_sleep_until(watcher, next_tick(tick, interval_ns)))
		return false;
	die_on(sampler_next(sampler));
	watcher_look(watcher);
	return true;
}

int cmd_show(const struct options *options)
{
	u64 interval_ns = options->interval_ns;
	struct sampler sampler __cleanup(sampler_free) = { .node_costs = options->node_costs };
	struct watcher watcher __cleanup(watcher_free) = { watched_selection(options) };
	struct output out;
	int status = 0;

	if (options->prometheus && interval_ns)
		die("--prometheus writes totals, and so takes no INTERVAL; run it from a timer");
	if (options->probes && !interval_ns)
		die("--probes holds probes on only while numacost runs, so give an INTERVAL too");
	signals_defer();
	/* A transient module would stop measuring, and go, when its other reader ends. */
	if (options->probes || (interval_ns && module_is_transient()))
		die_on(module_use(options->probes));
	if (options->prometheus) {
		struct error *trouble = module_revive();

		if (trouble)
			error_warn(trouble);
	}
	if (interval_ns)
		die_on(sampler_next(&sampler));
	/* The next metrics will have all that these have. */
	(options->prometheus ? output_open : output_open_result)(&out, options->output, !interval_ns);
	for (u64 done = 0, tick = now_ns(); done < (interval_ns ? options->count : 1); done++) {
		struct report *report;

		if (!take_sample(&sampler, &watcher, interval_ns, &tick))
			break;
		if (done && !options->json)
			fputc('\n', out.file);
		watcher_attach(&watcher, &sampler.window);
		watcher_free(&watcher);
		report = report_of(&sampler.window, &options->selection);
		status |= print_report(&out, options, report);
		report_free(report);
		if (!output_flush(&out))
			break;
	}
	output_close(&out);
	return status;
}
