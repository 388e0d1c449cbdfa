// SPDX-License-Identifier: GPL-2.0
/* Allocates the counters, and sums them for readers. */
#include <linux/cpuhotplug.h>
#include <linux/migrate.h>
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

static struct nc_cpu *nc_cpu_alloc(int cpu)
{
	unsigned int nr_inflows = min_t(unsigned int, nr_node_ids, NC_INFLOWS);
	struct nc_cpu *own;

	own = nc_table_alloc(1, struct_size(own, inflows, nr_inflows) + nr_node_ids * sizeof(u64),
			     cpu_to_node(cpu));
	if (own)
		own->hints = (u64 *)&own->inflows[nr_inflows];
	return own;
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
		per_cpu(nc_cpus, cpu) = nc_cpu_alloc(cpu);
		if (!per_cpu(nc_cpus, cpu))
			goto fail;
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

/* For when nc_telling has changed. */
void nc_counters_tell(void)
{
	int cpu;

	for_each_possible_cpu(cpu) {
		struct nc_cpu *own = per_cpu(nc_cpus, cpu);

		WRITE_ONCE(own->ordinary_ns,
			   &own->faults[NC_MINOR].times.causes[nc_booked_as(NC_RUNNING)]);
		WRITE_ONCE(own->ordinary_kind, &own->totals.kinds[nc_telling.plain_kind]);
	}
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
		if (row < NC_CPU_ROWS && READ_ONCE(per_cpu(nc_cpus, cpu)->node) == node)
			nc_sum(sum, &per_cpu(nc_cpus, cpu)->faults[row], sizeof(*sum));
}

void nc_sum_moves(struct nc_hist *sum, unsigned int reason, bool large)
{
	int node, cpu;

	memset(sum, 0, sizeof(*sum));
	for_each_node(node) {
		nc_sum(sum, &nc_nodes[node].moves[reason][large], sizeof(*sum));
		if (reason != MR_NUMA_MISPLACED || large || node >= NC_INFLOWS)
			continue;
		for_each_possible_cpu(cpu)
			nc_sum(sum, &per_cpu(nc_cpus, cpu)->inflows[node].moves, sizeof(*sum));
	}
}

void nc_sum_scans(struct nc_explained *sum)
{
	int node;

	memset(sum, 0, sizeof(*sum));
	for_each_node(node)
		nc_sum(sum, &nc_nodes[node].scans, sizeof(*sum));
}

static void nc_sum_inflow(struct nc_pair *sum, const struct nc_inflow *inflow)
{
	struct nc_route *route = &sum->routes[MR_NUMA_MISPLACED];
	unsigned int i;

	for (i = 0; i < NC_BUCKETS; i++) {
		u64 count = READ_ONCE(inflow->moves.buckets[i]);

		sum->buckets[i] += count;
		route->pages += count;
		route->folios += count;
	}
	route->total_ns += READ_ONCE(inflow->moves.total_ns);
	nc_sum(sum->stayed_pages, inflow->stayed_pages, sizeof(sum->stayed_pages));
	sum->pingpong_pages += READ_ONCE(inflow->pingpong_pages);
}

void nc_sum_pair(struct nc_pair *sum, int src, int dst)
{
	int cpu;

	memset(sum, 0, sizeof(*sum));
	nc_sum(sum, nc_pair(src, dst), sizeof(*sum));
	for_each_possible_cpu(cpu)
		if (nc_is_inflow(src, dst, READ_ONCE(per_cpu(nc_cpus, cpu)->node)))
			nc_sum_inflow(sum, &per_cpu(nc_cpus, cpu)->inflows[src]);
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
