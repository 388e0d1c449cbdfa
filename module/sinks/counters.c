// SPDX-License-Identifier: GPL-2.0
/* Allocates the counters, and sums them for readers. */
#include <linux/cpuhotplug.h>
#include <linux/topology.h>

#include "sinks/counters.h"
#include "tables.h"

DEFINE_PER_CPU(struct nc_cpu *, nc_cpus);
struct nc_node *nc_nodes __read_mostly;
struct nc_pair *nc_pairs __read_mostly;

static int nc_hotplug_state;

/* arm64 forgets an offline CPU's node, and its counts must stay with that node. */
static int nc_note_node(unsigned int cpu)
{
	WRITE_ONCE(per_cpu(nc_cpus, cpu)->node, cpu_to_node(cpu));
	return 0;
}

int nc_counters_init(void)
{
	int cpu, err = -ENOMEM;

	if (nr_node_ids > NC_MAX_NODES) {
		pr_err("%u possible nodes are more than the %d supported\n", nr_node_ids,
		       NC_MAX_NODES);
		return -E2BIG;
	}
	nc_nodes = nc_table_alloc(nr_node_ids, sizeof(*nc_nodes), NUMA_NO_NODE);
	nc_pairs = nc_table_alloc((size_t)nr_node_ids * nr_node_ids, sizeof(*nc_pairs),
				  NUMA_NO_NODE);
	if (!nc_nodes || !nc_pairs)
		goto fail;
	for_each_possible_cpu(cpu) {
		struct nc_cpu *stats;

		stats = nc_table_alloc(1, struct_size(stats, hints, nr_node_ids), cpu_to_node(cpu));
		if (!stats)
			goto fail;
		per_cpu(nc_cpus, cpu) = stats;
	}
	err = cpuhp_setup_state(CPUHP_AP_ONLINE_DYN, "numacost:online", nc_note_node, NULL);
	if (err < 0)
		goto fail;
	nc_hotplug_state = err;
	return 0;

fail:
	nc_counters_exit();
	return err;
}

void nc_counters_exit(void)
{
	int cpu;

	if (nc_hotplug_state)
		cpuhp_remove_state_nocalls(nc_hotplug_state);
	for_each_possible_cpu(cpu)
		vfree(per_cpu(nc_cpus, cpu));
	vfree(nc_pairs);
	vfree(nc_nodes);
}

void nc_sum_totals(struct nc_totals *sum)
{
	int cpu;

	memset(sum, 0, sizeof(*sum));
	for_each_possible_cpu(cpu)
		nc_sum(sum, &per_cpu(nc_cpus, cpu)->totals, sizeof(*sum));
}

void nc_sum_faults(struct nc_fault_row *sum, int node, unsigned int row)
{
	int cpu;

	memset(sum, 0, sizeof(*sum));
	nc_sum(sum, &nc_nodes[node].faults[row], sizeof(*sum));
	for_each_possible_cpu(cpu)
		if (row < NC_CLASSES && READ_ONCE(per_cpu(nc_cpus, cpu)->node) == node)
			nc_sum(sum, &per_cpu(nc_cpus, cpu)->faults[row], sizeof(*sum));
}

void nc_sum_moves(struct nc_hist *sum, unsigned int reason, bool large)
{
	int node;

	memset(sum, 0, sizeof(*sum));
	for_each_node(node)
		nc_sum(sum, &nc_nodes[node].moves[reason][large], sizeof(*sum));
}

u64 nc_sum_hints(int cpu_node, int memory_node)
{
	u64 sum = 0;
	int cpu;

	for_each_possible_cpu(cpu)
		if (READ_ONCE(per_cpu(nc_cpus, cpu)->node) == cpu_node)
			sum += READ_ONCE(per_cpu(nc_cpus, cpu)->hints[memory_node]);
	return sum;
}
