// SPDX-License-Identifier: GPL-2.0
/* numacost record: writes a sample for each interval, or copies a recording. */
#include <unistd.h>

#include "core/base/child.h"
#include "core/collect/debugfs.h"
#include "record/subject.h"

static void begin(struct recorder *recorder, struct output *out, const struct options *options)
{
	output_open(out, options->output, false);
	recorder_begin(recorder, out->file, record_flags.small ? RECORDING_SMALL : RECORDING_TEXT);
}

/* If the input is cut off or damaged, the copy ends after the last whole sample. */
static int copy(const struct options *options)
{
	struct recording recording __cleanup(recording_free) = {};
	struct recorder recorder __cleanup(recorder_free) = {};
	bool writable = true, usable;
	struct lines *lines;
	struct output out;

	die_on(lines_open(record_flags.input, &lines));
	if (!recording_open(&recording, lines))
		die_on(lines_finish(lines, false));
	begin(&recorder, &out, options);
	while (writable && recording_next(&recording)) {
		die_on(recorder_write(&recorder, &recording.sample, &(struct snapshot) {}));
		writable = output_flush(&out);
	}
	usable = !writable || recording_is_usable(&recording);
	if (recording.done)
		recorder_end(&recorder);
	output_close(&out);
	if (writable && usable)
		recording_warn_if_cut(&recording, recording.samples);
	if (!usable && recording.samples)
		warn("the copy has the first %llu samples, and none after this:",
		     recording.samples);
	die_on(lines_finish(lines, usable));
	return 0;
}

static int record(const struct options *options)
{
	struct recorder recorder __cleanup(recorder_free) = {};
	struct snapshot previous __cleanup(snapshot_free) = {};
	struct sampler sampler __cleanup(sampler_free) = {};
	struct output out;
	u64 done, tick;

	signals_defer();
	die_on(module_use(options->probes));
	call_subjects(look, true);
	die_on(sampler_start(&sampler));
	if (!sleep_until(0))
		return 128 + stop_signal;
	begin(&recorder, &out, options);
	if (isatty(STDERR_FILENO))
		warn("recording; Ctrl-C ends it%s",
		     record_flags.small ? "" : ". For a long one, --small takes far less space");

	/* Each sample is flushed before the next. One that a signal cuts short is kept too. */
	for (done = 0, tick = now_ns(); done < options->count && !stop_signal && output_flush(&out);
	     done++) {
		next_tick(&tick, options->interval_ns ?: NS_PER_S);
		call_subjects(idle, tick);
		sleep_until(tick);
		die_on(sampler_next(&sampler));
		if (stop_signal || done + 1 == options->count)
			call_subjects(look, false);
		die_on(ask_subjects(attach, &sampler.window));
		die_on(recorder_write(&recorder, &sampler.window, &previous));
		snapshot_free(&previous);
		snapshot_add(&previous, &sampler.window);
	}
	recorder_end(&recorder);
	output_close(&out);
	return 0;
}

int cmd_record(const struct options *options)
{
	bool on_terminal = same(options->output ?: "-", "-") && isatty(STDOUT_FILENO);

	if (on_terminal && (record_flags.small || !(options->output || record_flags.input)))
		die("say where the recording goes: numacost record %s-o FILE",
		    record_flags.small ? "--small " : "");
	return record_flags.input ? copy(options) : record(options);
}
