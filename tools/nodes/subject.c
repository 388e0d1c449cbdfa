// SPDX-License-Identifier: GPL-2.0
/* The command nodes, and --nodes, which brings its result into a report. */
#include "core/cmd/options.h"
#include "nodes/nodes.h"

DEFINE_TABLES(NODES_TABLES)

static const char *file;
static struct snapshot costs;

static int cmd_nodes(const struct options *options)
{
	static struct node_results results;
	struct output out;

	output_open_result(&out, options->output, true);
	nodes_measure(&results);
	if (!ROWS(&results.machine, node_cost)) {
		for_each(omission, results.omissions, results.nr_omissions)
			warn("node %lld, %s: %s", omission->node, omission->part, omission->why.s);
		die("no node could be measured");
	}
	(options->json ? nodes_print_json : nodes_print_text)(&out, &results);
	output_close(&out);
	return 0;
}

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
	return file ? node_costs_attach(&costs, window) : NULL;
}

const struct subject nodes_subject = {
	.commands = commands,
	.flags = flags,
	.add_tables = add_tables,
	.take_options = take_options,
	.attach = attach,
};
