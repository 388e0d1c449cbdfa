/* SPDX-License-Identifier: GPL-2.0 */
/* The command line. The rows of commands and flags serve both parsing and --help. */
#ifndef NC_CMD_OPTIONS_H
#define NC_CMD_OPTIONS_H

#include "core/render/sections.h"

/* The values of a flag that may be repeated. */
struct values {
	const char *items[64];
	size_t count;
};

/* What a flag sets: a bool for the first two, then a string, a u64 from 0 or 1 up, or values. */
enum flag_kind { FLAG, FORMAT, TEXT, NUMBER, COUNT, VALUES };

/* A command takes a flag if either names the other. */
struct flag {	/* NOLINT(clang-analyzer-optin.performance.Padding): in the order of a row */
	const char *name;
	char letter;
	enum flag_kind kind;
	void *to;
	const char *commands;	/* with commas between them */
	const char *value, *help;
	const char *example;	/* a line for the --help of the command that it starts with */
	bool input;		/* it names a file to read, which -o must spare */
	render_fn *render;	/* of a report in this FORMAT */
	bool monitoring;	/* that is written again and again, and a finding is no failure */
};

/* What the core's flags and the arguments say. A subject keeps the values of its own flags. */
struct options {
	const struct command *command;
	const char *output, *probes, *sort;
	bool brief, full, json, batch, help, version;
	const struct flag *format;	/* NULL for text */
	struct selection selection;
	char *given;		/* the names of all flags that were, with commas between them */
	u64 interval_ns, count;	/* 0 and FOREVER unless given */
	char **args;		/* what follows the flags */
	int nr_args;
	char **program;		/* the command after "--", for INTERVAL_AND_PROGRAM; or NULL */
};

/* What follows a command's flags. The first three are numbers of files. */
enum arguments {
	NO_ARGUMENTS, ONE_FILE, TWO_FILES, COMMAND_LINE, INTERVAL_AND_COUNT, INTERVAL_AND_PROGRAM,
};

struct command {
	const char *name;
	int (*run)(const struct options *options);
	enum arguments arguments;
	const char *flags;	/* with commas between them */
	const char *usage, *job, *examples;
};

extern const struct flag core_flags[];

int run_command_line(int argc, char **argv);
void spare_input(const char *output, const char *input);

/* For a command that prints a report. */
#define REPORT_FLAGS "output,json,brief,full,sort"

int cmd_show(const struct options *options);
int cmd_run(const struct options *options);
int cmd_top(const struct options *options);
int print_report(const struct output *out, const struct options *options,
		 const struct report *report);

#endif
