// SPDX-License-Identifier: GPL-2.0
/* Measures each pair of nodes that this process may use, and notes why it leaves any out. */
#include <unistd.h>

#include "core/collect/system.h"
#include "nodes/nodes.h"

#define PAIR_BUDGET_NS (400 * NS_PER_MS)
#define TOTAL_BUDGET_NS (20 * NS_PER_S)

static void omit(struct node_results *results, s64 node, const char *part, const char *why)
{
	*push(results->omissions, results->nr_omissions) =
		(struct omission) { node, part, phrase("%s", why) };
}

static struct usable_node find_usable(struct node_results *results, const struct node_row *node)
{
	char *cpus __free = process_status(getpid(), "Cpus_allowed_list");
	char *mems __free = process_status(getpid(), "Mems_allowed_list");
	struct usable_node usable = { node->id };

	/* A kernel without cpusets lists no allowed nodes. */
	usable.memory = node->memory_bytes && (!mems || ids_have(mems, node->id));
	for (int cpu = 0; cpu < (int)GET(&results->machine, machine)->nr_cpus; cpu++)
		if (ids_have(node->cpus, cpu) && (!cpus || ids_have(cpus, cpu)))
			*push(usable.cpus, usable.nr_cpus) = cpu;
	if (!usable.nr_cpus)
		omit(results, node->id, "cpus",
		     *node->cpus ? "outside this process's cpuset or affinity" : "it has none");
	if (!usable.memory)
		omit(results, node->id, "memory",
		     node->memory_bytes ? "outside this process's cpuset" : "it has none");
	return usable;
}

/* Measures the memory of node @id from the CPUs of each of the machine's @nodes. */
static void measure_memory(struct node_results *results, s64 id, const struct usable_node *nodes,
			   u64 budget_ns)
{
	struct buffer buffer __cleanup(buffer_free) = {};
	size_t count = ROWS(&results->machine, node);
	struct error *error __free = buffer_alloc(&buffer, id, results->cache_bytes, count == 1);

	if (error) {
		omit(results, id, "memory", error->text);
		return;
	}
	results->checked_pages += buffer.checked_pages;
	results->stray_pages += buffer.stray_pages;
	results->min_buffer_bytes = MIN(results->min_buffer_bytes ?: buffer.bytes, buffer.bytes);
	for_each(from, nodes, count) {
		struct node_cost_row cost = { from->id, id };

		if (!from->nr_cpus)
			continue;
		die_on(time_loads(&cost, &buffer, from, budget_ns));
		snapshot_put(&results->machine, TABLE_node_cost, &cost);
	}
}

void nodes_measure(struct node_results *results)
{
	struct progress progress = { "node", .start_ns = now_ns() };
	struct usable_node *nodes __free = NULL;
	size_t count = 0, cpu_nodes = 0, done = 0;
	u64 budget_ns;

	system_describe(&results->machine);
	results->cache_bytes = node_cache_bytes(&results->machine);
	for_each_row(row, &results->machine, node) {
		*push(nodes, count) = find_usable(results, row);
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
		measure_memory(results, node->id, nodes, budget_ns);
	}
	progress_clear();
	for_each(node, nodes, count)
		free(node->cpus);
}
