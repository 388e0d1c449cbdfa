// SPDX-License-Identifier: GPL-2.0
/* The command nodes, and --nodes, which brings its result into a report. */
#include "nodes/node_costs.h"
#include "nodes/subject.h"

DEFINE_TABLES(NODES_TABLES)

static const char *file;
static struct snapshot costs;

static const struct command commands[] = {
	{ "nodes", cmd_nodes, NO_ARGUMENTS, "output,json", "",
	  "measure latency and bandwidth between nodes",
	  "  numacost nodes\n"
	  "  numacost nodes --json -o nodes.json        for a later report's --nodes\n" },
	{}
};

static const struct flag flags[] = {
	{ "nodes", 0, TEXT, &file, "show,run,record,report", "FILE",
	  "use the costs that numacost nodes --json saved", .input = true },
	{}
};

static void take_options(struct options *options)
{
	if (file)
		die_on(node_costs_load(file, &costs));
}

static struct error *attach(struct snapshot *window)
{
	return node_costs_attach(file ? &costs : NULL, window);
}

const struct subject nodes_subject = {
	.commands = commands,
	.flags = flags,
	.add_tables = add_tables,
	.take_options = take_options,
	.attach = attach,
};
