// SPDX-License-Identifier: GPL-2.0
/* Allocates the counters, and sums them for readers. */
#include <linux/cpuhotplug.h>
#include <linux/migrate.h>
#include <linux/topology.h>

#include "core/stats/counters.h"

struct nc_ledger nc_machine __read_mostly = { .tables = &nc_tables };
struct nc_ledger *nc_scopes[NC_SCOPES] __read_mostly;

static int nc_hotplug_state;

/* arm64 forgets an offline CPU's node, and its counts must stay with that node. */
static int nc_note_node(unsigned int cpu)
{
	WRITE_ONCE(nc_cpu_of(&nc_machine, cpu)->node, cpu_to_node(cpu));
	return 0;
}

int nc_counters_alloc(struct nc_ledger *ledger)
{
	unsigned int nr_routes = min_t(unsigned int, nr_node_ids, NC_CPU_ROUTES);
	struct nc_tables *tables = ledger->tables;
	struct nc_cpu_route __percpu *routes;
	int cpu;

	if (nr_node_ids > NC_MAX_NODES) {
		pr_err("%u possible nodes are more than the %d supported\n", nr_node_ids,
		       NC_MAX_NODES);
		return -E2BIG;
	}
	BUILD_BUG_ON(sizeof(struct nc_cpu) > PCPU_MIN_UNIT_SIZE);
	ledger->cpus = nc_table_alloc_percpu(tables, sizeof(struct nc_cpu));
	routes = nc_table_alloc_percpu(tables, nr_routes * sizeof(*routes) + nr_node_ids * sizeof(u64));
	ledger->nodes = nc_table_alloc(tables, nr_node_ids, sizeof(*ledger->nodes));
	ledger->pairs = nc_table_alloc(tables, (size_t)nr_node_ids * nr_node_ids, sizeof(*ledger->pairs));
	if (!ledger->cpus || !routes || !ledger->nodes || !ledger->pairs)
		return -ENOMEM;
	for_each_possible_cpu(cpu) {
		struct nc_cpu *own = nc_cpu_of(ledger, cpu);

		own->node = max(cpu_to_node(cpu), 0);
		own->routes = per_cpu_ptr(routes, cpu);
		own->hints = (u64 *)&own->routes[nr_routes];
		own->ledger = ledger;
		own->batch.id = nc_mix(cpu + 1);
		own->draw.seed = nc_mix(ktime_get_ns()) + own->batch.id;
		nc_draw_points(&own->draw, 1);
		raw_spin_lock_init(&own->flushed.lock);
	}
	return 0;
}

/* The machine's have been allocated. */
int nc_counters_init(void)
{
	nc_hotplug_state = cpuhp_setup_state(CPUHP_AP_ONLINE_DYN, "numacost:online", nc_note_node,
					     NULL);
	return min(nc_hotplug_state, 0);
}

void nc_counters_exit(void)
{
	if (nc_hotplug_state > 0)
		cpuhp_remove_state_nocalls(nc_hotplug_state);
}

/* This CPU's counters in the first of the open @scopes that comes after that of @cpu, or NULL. */
struct nc_cpu *nc_cpu_after(const struct nc_cpu *cpu, unsigned int scopes)
{
	for (scopes &= ~0U << fls(cpu->ledger->bit); scopes; scopes &= scopes - 1) {
		/* Pairs with the release by which a scope opens. */
		const struct nc_ledger *ledger = smp_load_acquire(&nc_scopes[__ffs(scopes)]);
		struct nc_cpu *next;

		if (!ledger)
			continue;
		next = nc_cpu_of(ledger, smp_processor_id());
		/* The CPU may have been offline when the scope opened. */
		WRITE_ONCE(next->node, cpu->node);
		return next;
	}
	return NULL;
}

void nc_cause_hist_add_shared(struct nc_cause_hist *hist, const struct nc_delays *delays, u64 ns)
{
	u64 causes[NC_CAUSES];
	int cause;

	nc_add_shared(&hist->buckets[nc_bucket(ns)], 1);
	if (!delays) {
		nc_add_shared(&hist->causes[nc_booked_as(NC_RUNNING)], ns);
		return;
	}
	memset(causes, 0, sizeof(causes));
	nc_causes_split(causes, delays, ns);
	for (cause = 0; cause < NC_CAUSES; cause++)
		if (causes[cause])
			nc_add_shared(&hist->causes[cause], causes[cause]);
}

void nc_fault_row_add_shared(struct nc_fault_row *row, const struct nc_delays *delays, u64 ns,
			     bool offcpu)
{
	if (offcpu) {
		nc_add_shared(&row->offcpu_count, 1);
		nc_add_shared(&row->offcpu_ns, ns);
	}
	nc_cause_hist_add_shared(&row->times, delays, ns);
}

u64 nc_hist_count(const u64 *buckets)
{
	unsigned int i;
	u64 count = 0;

	for (i = 0; i < NC_BUCKETS; i++)
		count += READ_ONCE(buckets[i]);
	return count;
}

/* For a reader that goes over all CPUs, of which there may be hundreds. */
static const struct nc_cpu *nc_visit(const struct nc_ledger *ledger, int cpu)
{
	cond_resched();
	return nc_cpu_of(ledger, cpu);
}

void nc_sum_totals(const struct nc_ledger *ledger, struct nc_totals *sum)
{
	int cpu;

	for_each_possible_cpu(cpu)
		nc_sum(sum, &nc_visit(ledger, cpu)->totals, sizeof(*sum));
}

void nc_sum_first_touches(const struct nc_ledger *ledger, struct nc_cause_hist *sum)
{
	int cpu;

	for_each_possible_cpu(cpu)
		nc_sum(sum, &nc_visit(ledger, cpu)->first_touches, sizeof(struct nc_quick_faults));
}

void nc_sum_faults(const struct nc_ledger *ledger, struct nc_fault_row *sum, int node,
		   bool guests, unsigned int row)
{
	int cpu;

	nc_sum(sum, &ledger->nodes[node].faults[guests][row], sizeof(*sum));
	for_each_possible_cpu(cpu) {
		const struct nc_cpu *own = nc_cpu_of(ledger, cpu);

		if (nc_cpu_row(row) == NC_CPU_ROWS || READ_ONCE(own->node) != node)
			continue;
		nc_sum(sum, &own->faults[guests][nc_cpu_row(row)], sizeof(struct nc_quick_faults));
		if (row == NC_MINOR && !guests)
			nc_sum(sum, &own->first_touches, sizeof(own->first_touches));
	}
	cond_resched();
}

void nc_sum_moves(const struct nc_ledger *ledger, struct nc_hist *sum, unsigned int reason,
		  bool large)
{
	int node, cpu;

	for_each_node(node) {
		nc_sum(sum, &ledger->nodes[node].moves[reason][large], sizeof(*sum));
		if (reason != MR_NUMA_MISPLACED || large || node >= NC_CPU_ROUTES)
			continue;
		for_each_possible_cpu(cpu)
			nc_sum(sum, &nc_visit(ledger, cpu)->routes[node].moves, sizeof(struct nc_quick_moves));
	}
}

static void nc_sum_cpu_route(struct nc_pair *sum, const struct nc_cpu_route *own)
{
	struct nc_route *route = &sum->routes[MR_NUMA_MISPLACED];
	unsigned int i;

	for (i = 0; i < NC_QUICK_BUCKETS; i++) {
		u64 count = READ_ONCE(own->moves.buckets[i]);

		sum->buckets[i] += count;
		route->pages += count;
		route->folios += count;
	}
	route->total_ns += READ_ONCE(own->moves.total_ns);
	nc_sum(&sum->counts, &own->counts, sizeof(sum->counts));
}

void nc_read_pair(const struct nc_ledger *ledger, struct nc_pair *sum, int src, int dst)
{
	int cpu;

	memset(sum, 0, sizeof(*sum));
	nc_sum(sum, nc_pair(ledger, src, dst), sizeof(*sum));
	for_each_possible_cpu(cpu)
		if (nc_is_cpu_route(src, dst, READ_ONCE(nc_cpu_of(ledger, cpu)->node)))
			nc_sum_cpu_route(sum, &nc_cpu_of(ledger, cpu)->routes[src]);
}

u64 nc_read_hints(const struct nc_ledger *ledger, int cpu_node, int memory_node)
{
	u64 sum = 0;
	int cpu;

	for_each_possible_cpu(cpu)
		if (READ_ONCE(nc_cpu_of(ledger, cpu)->node) == cpu_node)
			sum += READ_ONCE(nc_cpu_of(ledger, cpu)->hints[memory_node]);
	return sum;
}
