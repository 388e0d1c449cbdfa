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

static const char *file, *allowed_cpus;
static struct snapshot costs;
static struct node_results results;

static void omit(s64 node, const char *part, const char *why)
{
	*push(results.omissions, results.nr_omissions) =
		(struct omission) { node, part, phrase("%s", why) };
}

/* Those of the @node's CPUs that this process could use as it started. */
static size_t usable_cpus(const struct node_row *node, int *cpus)
{
	size_t count = 0;

	for (int cpu = 0; cpu < (int)MIN(GET(&results.machine, machine)->nr_cpus, MAX_CPUS); cpu++)
		if (ids_have(node->cpus, cpu) && (!allowed_cpus || ids_have(allowed_cpus, cpu)))
			cpus[count++] = cpu;
	return count;
}

static void measure_memory(const struct node_row *node, u64 budget_ns)
{
	struct buffer buffer __cleanup(buffer_free) = {};
	struct error *error __free = NULL;
	int cpus[MAX_CPUS];

	/* A node's own CPUs fill its buffer soonest. */
	if (usable_cpus(node, cpus))
		run_on_cpu(cpus[0]);
	error = buffer_alloc(&buffer, node->id, &results);
	if (error) {
		omit(node->id, "memory", error->text);
		return;
	}
	results.min_buffer_bytes = MIN(results.min_buffer_bytes ?: buffer.bytes, buffer.bytes);
	for_each_row(from, &results.machine, node) {
		struct node_cost_row cost = { from->id, node->id };
		size_t nr_cpus = usable_cpus(from, cpus);

		if (!nr_cpus)
			continue;
		die_on(time_loads(&cost, &buffer, cpus, nr_cpus, budget_ns));
		snapshot_put(&results.machine, TABLE_node_cost, &cost);
	}
}

static void measure_all(void)
{
	char *mems __free = process_status(getpid(), "Mems_allowed_list");
	struct node_row *targets __free = NULL;
	size_t count = 0, sources = 0;
	int cpus[MAX_CPUS];

	allowed_cpus = process_status(getpid(), "Cpus_allowed_list");
	system_describe(&results.machine);
	results.cache_bytes = node_cache_bytes(&results.machine);
	for_each_row(node, &results.machine, node) {
		if (usable_cpus(node, cpus))
			sources++;
		else
			omit(node->id, "cpus", *node->cpus ? "outside this process's cpuset or affinity" : "it has none");
		/* A kernel without cpusets lists no allowed nodes. */
		if (node->memory_bytes && (!mems || ids_have(mems, node->id)))
			*push(targets, count) = *node;
		else
			omit(node->id, "memory", node->memory_bytes ? "outside this process's cpuset" : "it has none");
	}
	for_each(node, targets, count) {
		progress_show("node", node - targets, count);
		measure_memory(node, MIN(PAIR_BUDGET_NS, TOTAL_BUDGET_NS / MAX(sources * count, 1)));
	}
	progress_clear();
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
