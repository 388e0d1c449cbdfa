// SPDX-License-Identifier: GPL-2.0
/* numacost record: a sample per interval, each written whole before the next is taken. */
#include <unistd.h>

#include "base/child.h"
#include "cmd/options.h"
#include "collect/debugfs.h"
#include "collect/module.h"
#include "collect/recording.h"
#include "collect/watcher.h"

int cmd_record(const struct options *options)
{
	struct snapshot previous __cleanup(snapshot_free) = {};
	struct sampler sampler __cleanup(sampler_free) = { .node_costs = options->node_costs };
	struct watcher watcher __cleanup(watcher_free) = { watched_selection(options) };
	struct output out;
	u64 done, tick;

	if (!options->output && isatty(STDOUT_FILENO))
		die("say where the recording goes: numacost record -o FILE");
	signals_defer();
	die_on(module_use(options->probes));
	watcher_look(&watcher);
	die_on(sampler_next(&sampler));
	if (!sleep_until(0))
		return 128 + stop_signal;
	output_open(&out, options->output, false);
	recording_begin(out.file);
	if (isatty(STDERR_FILENO))
		warn("recording; Ctrl-C ends it");

	/* A signal cuts the last interval short, and that sample is still written. */
	for (done = 0, tick = now_ns(); done < options->count && !stop_signal && output_flush(&out);
	     done++) {
		watcher_sleep_until(&watcher, next_tick(&tick, options->interval_ns ?: NS_PER_S));
		die_on(sampler_next(&sampler));
		if (stop_signal || done + 1 == options->count)
			watcher_look(&watcher);
		watcher_attach(&watcher, &sampler.window);
		recording_write(out.file, &sampler.window, &previous);
		snapshot_free(&previous);
		snapshot_add(&previous, &sampler.window);
	}
	recording_end(out.file);
	output_close(&out);
	return 0;
}
