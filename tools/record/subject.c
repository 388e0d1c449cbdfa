// SPDX-License-Identifier: GPL-2.0
/* The commands record and report, with their help and their flags. */
#include "core/cmd/options.h"
#include "record/subject.h"

struct record_flags record_flags;

static const struct command commands[] = {
	{ "record", cmd_record, INTERVAL_AND_COUNT, "output,probes", " [INTERVAL [COUNT]]",
	  "save a time series until interrupted",
	  "  numacost record -o before.rec 1 60         a minute, a sample a second\n"
	  "  numacost record --small -o day.rec         compressed, to leave running\n"
	  "  numacost record --input day.rec | grep '^slow '      that one as text\n" },
	{ "report", cmd_report, ONE_FILE, REPORT_FLAGS, " FILE",
	  "report on a recording, on any machine",
	  "  numacost report before.rec\n"
	  "  numacost report --from 14:05 --to 14:20 day.rec\n" },
	{}
};

static const struct flag flags[] = {
	{ "small", 0, FLAG, &record_flags.small, "record", NULL, "compress; for a long recording" },
	{ "input", 0, TEXT, &record_flags.input, "record", "FILE",
	  "copy this recording, as text or with --small", .input = true },
	{ "from", 0, TEXT, &record_flags.from, "report", "WHEN",
	  "start at an offset (5m) or a time (14:05)" },
	{ "to", 0, TEXT, &record_flags.to, "report", "WHEN", "end there" },
	{}
};

static void take_options(struct options *options)
{
	die_on(range_parse(&record_flags.range, record_flags.from, record_flags.to));
	if (record_flags.input && (options->nr_args || options->probes ||
				   list_has(options->given, "placement") ||
				   list_has(options->given, "nodes")))
		die("--input copies a recording as it is, and takes only --small and -o");
}

const struct subject record_subject = {
	.commands = commands,
	.flags = flags,
	.take_options = take_options,
};
