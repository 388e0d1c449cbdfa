// SPDX-License-Identifier: GPL-2.0
/* The rows of diff and ab on the command line. */
#include "compare/subject.h"

struct ab_flags ab_flags = { .runs = 5, .warmup = 1 };

static const struct command commands[] = {
	{ "diff", cmd_diff, TWO_FILES, "output,json,from,to", " OLD NEW",
	  "compare two recordings",
	  "  numacost diff before.rec after.rec\n" },
	{ "ab", cmd_ab, COMMAND_LINE, "output,json,nodes", " -- COMMAND...",
	  "run a controlled experiment on a kernel setting",
	  "  numacost ab --vary numa_balancing=0,1 -- perf bench numa mem -a\n"
	  "  numacost ab --vary thp=always,madvise --param size=32M,64M -- \\\n"
	  "      stress-ng --malloc 1 --malloc-bytes {size} -t 60 --metrics\n"
	  "  numacost ab --vary thp=always,madvise --prepare 'systemctl restart redis' -- \\\n"
	  "      redis-benchmark -q -t set\n" },
	{}
};

static const struct flag flags[] = {
	{ "markdown", 0, FORMAT, &ab_flags.markdown, "ab", NULL,
	  "write Markdown, for a bug report" },
	{ "vary", 0, VALUES, &ab_flags.vary, "ab", "KNOB=A,B",
	  "numa_balancing or thp; give both to cross them" },
	{ "param", 0, TEXT, &ab_flags.param, "ab", "NAME=A,B",
	  "repeat with {NAME} in COMMAND set to each value" },
	{ "prepare", 0, TEXT, &ab_flags.prepare, "ab", "CMD",
	  "run this shell command before each run, unmeasured" },
	{ "runs", 0, COUNT, &ab_flags.runs, "ab", "N",
	  "scored runs of each case (5)" },
	{ "warmup", 0, NUMBER, &ab_flags.warmup, "ab", "N",
	  "unscored runs of each case before them (1)" },
	{ "metric", 0, TEXT, &ab_flags.metric, "ab", "REGEX",
	  "score by the number that its first group matches" },
	{ "probed", 0, FLAG, &ab_flags.probed, "ab", NULL,
	  "score with probes on, and save the extra run" },
	{}
};

const struct subject compare_subject = {
	.commands = commands,
	.flags = flags,
};
