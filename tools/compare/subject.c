// SPDX-License-Identifier: GPL-2.0
/* The commands diff and ab, with their help. */
#include "compare/compare.h"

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

const struct subject compare_subject = {
	.commands = commands,
	.flags = ab_flags,
};
