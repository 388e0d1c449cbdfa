// SPDX-License-Identifier: GPL-2.0
/* numacost record, which takes samples or copies a recording, and numacost report. */
#include <sys/prctl.h>

#include "core/base/child.h"
#include "core/collect/debugfs.h"
#include "record/folder.h"
#include "runs/runs.h"

struct range chosen_range;
static const char *input, *from, *to, *max_size;
static bool small;
/* With --max-size, this takes the samples in place of the recorder and its output. */
static struct flight flight;
static u64 max_bytes;

static void begin(struct recorder *recorder, struct output *out, const struct options *options)
{
	output_open(out, max_size ? NULL : options->output, false);
	if (max_size)
		die_on(flight_open(&flight, options->output, max_bytes));
	else
		recorder_begin(recorder, out->file, small ? RECORDING_SMALL : RECORDING_TEXT);
}

static void put(struct recorder *recorder, const struct snapshot *window,
		const struct snapshot *previous)
{
	die_on(max_size ? flight_write(&flight, window) : recorder_write(recorder, window, previous));
}

static void end(struct recorder *recorder, struct output *out, bool whole)
{
	if (max_size)
		die_on(flight_close(&flight));
	else if (whole)
		recorder_end(recorder);
	output_close(out);
}

/* If the input is cut off or damaged, the copy ends after the last whole sample. */
static int copy(const struct options *options)
{
	struct recording recording __cleanup(recording_free) = {};
	struct recorder recorder __cleanup(recorder_free) = {};
	struct snapshot known __cleanup(snapshot_free) = {};
	bool writable = true, usable;
	struct lines *lines;
	struct output out;

	die_on(lines_open(input, &lines));
	if (!recording_open(&recording, lines))
		die_on(lines_finish(lines, false));
	begin(&recorder, &out, options);
	while (writable && recording_next(&recording)) {
		if (max_size)
			restore_state(&recording.sample, &known);
		put(&recorder, &recording.sample, &(struct snapshot) {});
		writable = output_flush(&out);
	}
	usable = !writable || recording_is_usable(&recording);
	end(&recorder, &out, recording.done);
	if (writable && usable)
		recording_warn_if_cut(&recording, recording.samples);
	if (!usable && recording.samples)
		warn("the copy has the first %llu samples, and none after this:",
		     recording.samples);
	die_on(lines_finish(lines, usable));
	return 0;
}

/* Waits for the next sample. True if it is the last. */
static bool await_sample(struct job *job, u64 tick)
{
	if (job)
		return job_wait(job, tick);
	call_subjects(idle, tick);
	return !sleep_until(tick);
}

/* Each sample is flushed before the next. One that a signal cuts short is kept too. */
static struct error *take_samples(const struct options *options, struct sampler *sampler,
				  struct recorder *recorder, struct output *out, struct job *job)
{
	struct snapshot previous __cleanup(snapshot_free) = {};
	struct error *about_scores = NULL;
	u64 done = 0, tick = now_ns();
	bool last = false;

	while (!last && (output_flush(out) || job)) {
		last = await_sample(job, next_tick(&tick, options->interval_ns ?: NS_PER_S)) ||
		       ++done == options->count;
		die_on(sampler_next(sampler));
		if (last)
			call_subjects(look, false);
		die_on(ask_subjects(attach, &sampler->window));
		about_scores = job ? job_describe(job, &sampler->window) : NULL;
		put(recorder, &sampler->window, &previous);
		snapshot_free(&previous);
		snapshot_add(&previous, &sampler->window);
	}
	return about_scores;
}

static int record(const struct options *options)
{
	struct recorder recorder __cleanup(recorder_free) = {};
	struct sampler sampler __cleanup(sampler_free) = {};
	struct job job = {};
	struct error *error;
	struct output out;

	signals_defer();
	die_on(module_use(options->probes ?: options->program ? "default,phases" : NULL));
	/* Orphans then stay among the command's descendants. */
	prctl(PR_SET_CHILD_SUBREAPER, options->selection.only_command);
	call_subjects(look, true);
	die_on(sampler_start(&sampler));
	if (!sleep_until(0))
		return 128 + stop_signal;
	begin(&recorder, &out, options);
	if (options->program &&
	    !job_start(&job, options->program, out.path ? STDOUT_FILENO : STDERR_FILENO))
		return job.child.status;
	if (!options->program && isatty(STDERR_FILENO))
		warn("recording; Ctrl-C ends it%s",
		     small || max_size ? "" : ". For a long one, --small takes far less space");
	error = take_samples(options, &sampler, &recorder, &out, options->program ? &job : NULL);
	end(&recorder, &out, true);
	die_on(error);
	return job.child.status;
}

static int cmd_record(const struct options *options)
{
	bool on_terminal = same(options->output ?: "-", "-") && isatty(STDOUT_FILENO);

	if (on_terminal && (small || !(options->output || input)))
		die("say where the recording goes: numacost record %s-o FILE", small ? "--small " : "");
	return input ? copy(options) : record(options);
}

static int cmd_report(const struct options *options)
{
	struct report *report = report_new(&options->selection);
	struct output out;
	int status;

	die_on(recording_load(options->args[0], &chosen_range, report));
	die_on(ask_subjects(attach, &report->window));
	output_open(&out, options->output, true);
	status = print_report(&out, options, report);
	output_close(&out);
	report_free(report);
	return status;
}

static const struct command commands[] = {
	{ "record", cmd_record, INTERVAL_AND_PROGRAM, "output,probes",
	  " [INTERVAL [COUNT]] [-- COMMAND...]",
	  "save a time series, until interrupted or while a command runs",
	  "  numacost record -o before.rec 1 60         a minute, a sample a second\n"
	  "  numacost record -o old/1.rec -- ./bench    a run, for numacost diff\n"
	  "  numacost record --small -o day.rec         compressed, to leave running\n"
	  "  numacost record --max-size 1G -o flight    only the newest, in a folder\n"
	  "  numacost record --input day.rec | grep '^slow '      that one as text\n" },
	{ "report", cmd_report, ONE_FILE, REPORT_FLAGS, " FILE",
	  "report on a recording, on any machine",
	  "  numacost report before.rec\n"
	  "  numacost report --from 14:05 --to 14:20 day.rec\n" },
	{}
};

static const struct flag flags[] = {
	{ "small", 0, FLAG, &small, "record", NULL, "compress; for a long recording" },
	{ "max-size", 0, TEXT, &max_size, "record", "SIZE",
	  "keep the newest samples within SIZE, in the folder -o" },
	{ "input", 0, TEXT, &input, "record", "FILE",
	  "copy this recording, as text or with --small", .input = true },
	{ "from", 0, TEXT, &from, "report", "WHEN", "start at an offset (5m) or a time (14:05)" },
	{ "to", 0, TEXT, &to, "report", "WHEN", "end there" },
	{}
};

static void take_options(struct options *options)
{
	die_on(range_parse(&chosen_range, from, to));
	if (input && (options->nr_args || options->program || options->probes ||
		      list_has(options->given, "nodes") || list_has(options->given, "placement")))
		die("--input copies a recording as it is, and takes only --small, --max-size and -o");
	if (max_size)
		die_on(flight_parse_size(max_size, &max_bytes));
	if (max_size && same(options->output ?: "-", "-"))
		die("--max-size needs a folder; try: numacost record --max-size %s -o FOLDER", max_size);
	if (max_size && options->program)
		die("--max-size would delete the start of the command's run; try: numacost record --small -o FILE -- COMMAND");
	if (options->program && list_has(options->given, "placement"))
		die("--placement looks at processes as a recording ends, and by then the command's are gone; try: numacost run --placement -- COMMAND");
	if (options->command->run == cmd_record && !options->program &&
	    list_has(options->given, "metric"))
		die("--metric reads a command's output; try: numacost record -o FILE --metric REGEX -- COMMAND");
}

const struct subject record_subject = {
	.commands = commands,
	.flags = flags,
	.take_options = take_options,
};
