// SPDX-License-Identifier: GPL-2.0
/*
 * numacost nodes measures each pair of nodes that this process may use, and notes why it leaves
 * any out. --nodes brings its result into a report.
 */
#include "core/collect/system.h"
#include "nodes/nodes.h"

#define PAIR_BUDGET_NS (400 * NS_PER_MS)
#define TOTAL_BUDGET_NS (20 * NS_PER_S)

DEFINE_TABLES(NODES_TABLES)

static const char *file;
static struct snapshot costs;
static struct node_results results;

static void omit(s64 node, const char *part, const char *why)
{
	*push(results.omissions, results.nr_omissions) =
		(struct omission) { node, part, phrase("%s", why) };
}

static struct usable_node find_usable(const struct node_row *node)
{
	char *cpus __free = process_status(getpid(), "Cpus_allowed_list");
	char *mems __free = process_status(getpid(), "Mems_allowed_list");
	struct usable_node usable = { node->id };

	/* A kernel without cpusets lists no allowed nodes. */
	usable.memory = node->memory_bytes && (!mems || ids_have(mems, node->id));
	for (int cpu = 0; cpu < (int)GET(&results.machine, machine)->nr_cpus; cpu++)
		if (ids_have(node->cpus, cpu) && (!cpus || ids_have(cpus, cpu)))
			*push(usable.cpus, usable.nr_cpus) = cpu;
	if (!usable.nr_cpus)
		omit(node->id, "cpus",
		     *node->cpus ? "outside this process's cpuset or affinity" : "it has none");
	if (!usable.memory)
		omit(node->id, "memory",
		     node->memory_bytes ? "outside this process's cpuset" : "it has none");
	return usable;
}

/* Measures the memory of node @id from the CPUs of each of the machine's @nodes. */
static void measure_memory(s64 id, const struct usable_node *nodes, u64 budget_ns)
{
	struct buffer buffer __cleanup(buffer_free) = {};
	struct error *error __free = buffer_alloc(&buffer, id, &results);

	if (error) {
		omit(id, "memory", error->text);
		return;
	}
	results.min_buffer_bytes = MIN(results.min_buffer_bytes ?: buffer.bytes, buffer.bytes);
	for_each(from, nodes, ROWS(&results.machine, node)) {
		struct node_cost_row cost = { from->id, id };

		if (!from->nr_cpus)
			continue;
		die_on(time_loads(&cost, &buffer, from, budget_ns));
		snapshot_put(&results.machine, TABLE_node_cost, &cost);
	}
}

static void measure_all(void)
{
	struct progress progress = { "node", .start_ns = now_ns() };
	struct usable_node *nodes __free = NULL;
	size_t count = 0, cpu_nodes = 0, done = 0;
	u64 budget_ns;

	system_describe(&results.machine);
	results.cache_bytes = node_cache_bytes(&results.machine);
	for_each_row(row, &results.machine, node) {
		*push(nodes, count) = find_usable(row);
		cpu_nodes += nodes[count - 1].nr_cpus != 0;
		progress.steps += nodes[count - 1].memory;
	}
	budget_ns = MIN(PAIR_BUDGET_NS, TOTAL_BUDGET_NS / MAX(cpu_nodes * progress.steps, 1));
	for_each(node, nodes, count) {
		if (!node->memory)
			continue;
		progress_show(&progress, done++);
		/* A node's own CPUs fill its buffer soonest. */
		if (node->nr_cpus)
			run_on_cpu(node->cpus[0]);
		measure_memory(node->id, nodes, budget_ns);
	}
	progress_clear();
	for_each(node, nodes, count)
		free(node->cpus);
}

static int cmd_nodes(const struct options *options)
{
	struct output out;

	output_open_result(&out, options->output, true);
	measure_all();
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
	.take_options = take_options,
	.attach = attach,
};
