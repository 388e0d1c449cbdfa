// SPDX-License-Identifier: GPL-2.0
/* The core's own commands and sections, in the form that every subject has. */
#include "core/cmd/options.h"

static const struct command commands[] = {
	{ "show", cmd_show, INTERVAL_AND_COUNT, REPORT_FLAGS ",probes", " [INTERVAL [COUNT]]",
	  "report since the module was loaded, or per interval",
	  "  numacost show                  everything since the module was loaded\n"
	  "  numacost show --json 10 6      a minute, in steps of ten seconds\n" },
	{ "run", cmd_run, COMMAND_LINE, REPORT_FLAGS ",probes", " -- COMMAND...",
	  "report on the machine while a command runs",
	  "  numacost run -- perf bench numa mem -p 2 -t 1 -P 32 -s 4 -zZ0q\n"
	  "  numacost run --probes all -- sleep 10      with phases and fates\n" },
	{ "top", cmd_top, INTERVAL_AND_COUNT, "probes,sort,batch", " [INTERVAL [COUNT]]",
	  "watch who pays, live",
	  "  numacost top -b --sort moved 1 5\n" },
	{}
};

const struct subject core_subject = {
	.commands = commands,
	.flags = core_flags,
	.sections = {
		{ CHAPTER_HEADING, render_heading, render_heading },
		{ CHAPTER_COSTS, render_costs, render_costs },
		{ CHAPTER_FAULTS, render_faults, render_faults, RANK_FIRST_TABLE },
		{ CHAPTER_MATRIX, render_matrix, render_matrix, RANK_FIRST_TABLE + 4 },
		{ CHAPTER_REASONS, render_reasons },
		{ CHAPTER_PAYERS, render_payers },
		{ CHAPTER_PAYERS, render_losses, render_losses, RANK_FIRST_TABLE + 2 },
		{ CHAPTER_HISTOGRAMS, render_histograms, render_largest_histogram,
		  RANK_FIRST_TABLE + 5 },
		{ CHAPTER_HEALTH, render_health },
		{ CHAPTER_VMSTAT, render_vmstat, render_vmstat },
	},
};
