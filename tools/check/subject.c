// SPDX-License-Identifier: GPL-2.0
/* The rows of check on the command line. */
#include "check/subject.h"

struct check_flags check_flags;

static const struct command commands[] = {
	{ "check", cmd_check, NO_ARGUMENTS, "output,json", "",
	  "see whether a machine or a kernel config is set up as intended",
	  "  numacost check\n"
	  "  numacost check --config new.config --against old.config\n"
	  "  numacost check --config defconfig --config numa.config\n"
	  "  numacost check --config annotations --arch arm64\n" },
	{}
};

static const struct flag flags[] = {
	{ "config", 0, VALUES, &check_flags.config, "check", "FILE",
	  "judge this config or patch; repeat it for fragments", .input = true },
	{ "against", 0, VALUES, &check_flags.against, "check", "OLD",
	  "also compare it with an older config", .input = true },
	{ "arch", 0, TEXT, &check_flags.arch, "check", "ARCH",
	  "which to read, where a file has several" },
	{}
};

const struct subject check_subject = {
	.commands = commands,
	.flags = flags,
};
