// SPDX-License-Identifier: GPL-2.0
/* numacost record: a sample per interval, each written whole before the next is taken. */
#include <unistd.h>

#include "base/child.h"
#include "cmd/options.h"
#include "collect/module.h"
#include "collect/recording.h"

int cmd_record(const struct options *options)
{
	struct interval interval = options_interval(options, NS_PER_S);
	struct snapshot previous = {};
	struct sampler sampler = {};
	struct output out;
	u64 done, tick;

	if (!options->output && isatty(STDOUT_FILENO))
		die("say where the recording goes: numacost record -o FILE");
	signals_defer();
	module_use(options->probes);
	sampler_next(&sampler);
	output_open(&out, options->output, false);
	recording_begin(out.file);
	if (isatty(STDERR_FILENO))
		warn("recording; Ctrl-C ends it");

	/* A signal cuts the last interval short, and that sample is still written. */
	for (done = 0, tick = now_ns(); done < interval.count && !stop_signal && output_flush(&out);
	     done++) {
		tick = next_tick(tick, interval.ns);
		sleep_until(tick);
		recording_write(out.file, sampler_next(&sampler), &previous);
		snapshot_free(&previous);
		snapshot_add(&previous, &sampler.window);
	}
	recording_end(out.file);
	output_close(&out);
	snapshot_free(&previous);
	sampler_free(&sampler);
	return 0;
}
