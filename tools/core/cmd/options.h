/* SPDX-License-Identifier: GPL-2.0 */
/* The command line. One table of flags serves parsing and --help. */
#ifndef NC_CMD_OPTIONS_H
#define NC_CMD_OPTIONS_H

#include "core/base/error.h"
#include "core/model/report.h"
#include "core/render/output.h"

enum command_id {
	SHOW = 1 << 0, RUN = 1 << 1, TOP = 1 << 2, RECORD = 1 << 3, REPORT = 1 << 4,
	DIFF = 1 << 5, AB = 1 << 6, CHECK = 1 << 7, NODES = 1 << 8,
};

/* The values of a flag that may be repeated. */
struct values {
	const char *items[64];
	size_t count;
};

struct options {
	const char *output, *probes, *by, *sort;
	bool brief, full, json, html, markdown, prometheus, batch, probed, help, version;
	bool placement, small;
	const char *input;
	const char *nodes;
	const struct snapshot *node_costs;	/* from that file, or NULL */
	struct selection selection;
	const char *from, *to;
	struct range range;
	struct values config, against;
	const char *arch;
	struct values vary;
	const char *param, *metric, *prepare;
	u64 runs, warmup;
	u64 interval_ns, count;	/* 0 and FOREVER unless given */
	char **args;		/* what follows the flags */
	int nr_args;
};

struct command {
	const char *name;
	enum command_id id;
	int (*run)(const struct options *options);
	int min_args, max_args;	/* -1: a command line of any length */
	const char *usage, *job, *examples;
};

void options_parse(struct options *options, const struct command *command, int argc, char **argv);
void options_help(const struct command *command);

int cmd_show(const struct options *options);
int cmd_run(const struct options *options);
int cmd_top(const struct options *options);
int cmd_record(const struct options *options);
int cmd_report(const struct options *options);
int cmd_diff(const struct options *options);
int cmd_ab(const struct options *options);
int cmd_check(const struct options *options);
int cmd_nodes(const struct options *options);

int print_report(const struct output *out, const struct options *options,
		 const struct report *report);

/* The processes that a watcher is to look at: none, without --placement. */
static inline const struct selection *watched_selection(const struct options *options)
{
	return options->placement ? &options->selection : NULL;
}

#endif
