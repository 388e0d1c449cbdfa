// SPDX-License-Identifier: GPL-2.0
/* Follows the vmstat counters that the reader checks the probes against. */
#include <linux/mm.h>

#include "probes/probe.h"
#include "probes/vmstat.h"
#include "sinks/tiers.h"

struct nc_vmstat nc_vmstats[] = {
#ifdef CONFIG_VM_EVENT_COUNTERS
#ifdef CONFIG_NUMA_BALANCING
	{ "numa_hint_faults", NUMA_HINT_FAULTS, "hints" },
	{ "numa_hint_faults_local", NUMA_HINT_FAULTS_LOCAL, "hints" },
	{ "numa_pte_updates", NUMA_PTE_UPDATES, "ptes" },
	{ "numa_pages_migrated", NUMA_PAGE_MIGRATE, "migration_end" },
#endif
#ifdef CONFIG_MIGRATION
	{ "pgmigrate_success", PGMIGRATE_SUCCESS, "migration_end" },
	{ "pgmigrate_fail", PGMIGRATE_FAIL, "migration_end" },
#endif
#ifdef CONFIG_TRANSPARENT_HUGEPAGE
	{ "thp_fault_alloc", THP_FAULT_ALLOC, "thp" },
	{ "thp_fault_fallback", THP_FAULT_FALLBACK, "thp" },
#endif
#if defined(CONFIG_NUMA_BALANCING) && defined(NC_HAVE_PROMOTION)
	{ "pgpromote_success", PGPROMOTE_SUCCESS, "routes", true },
#endif
#if defined(CONFIG_NUMA_BALANCING) && defined(NC_HAVE_CANDIDATES)
	{ "pgpromote_candidate", PGPROMOTE_CANDIDATE, "outcomes", true },
#endif
#ifdef NC_HAVE_DEMOTION
	{ "pgdemote_kswapd", PGDEMOTE_KSWAPD, "migration_end", NC_DEMOTIONS_BY_NODE },
	{ "pgdemote_direct", PGDEMOTE_DIRECT, "migration_end", NC_DEMOTIONS_BY_NODE },
#endif
#ifdef NC_HAVE_DEMOTE_KHUGEPAGED
	{ "pgdemote_khugepaged", PGDEMOTE_KHUGEPAGED, "migration_end", NC_DEMOTIONS_BY_NODE },
#endif
#ifdef NC_HAVE_DEMOTE_PROACTIVE
	{ "pgdemote_proactive", PGDEMOTE_PROACTIVE, "migration_end", NC_DEMOTIONS_BY_NODE },
#endif
#endif
	{}
};

static unsigned long nc_events[NR_VM_EVENT_ITEMS];

/*
 * With what the CPUs have yet to hand in, which /proc/vmstat leaves out. They take that
 * away before they add it, so the sum can be too low for a moment, but never too high.
 */
static unsigned long nc_sum_nodes(enum node_stat_item item)
{
	long sum = atomic_long_read(&vm_node_stat[item]);
	int node, cpu;

	/* The CPUs' parts are read after the whole. */
	smp_rmb();
	for_each_node_state(node, N_MEMORY)
		for_each_online_cpu(cpu)
			/* Their owners write them meanwhile. */
			sum += data_race(nc_node_stat_diff(node, cpu, item));
	return sum;
}

/* All the nodes' counters here are about tiers. */
static unsigned long nc_vmstat_value(const struct nc_vmstat *counter)
{
	if (!counter->of_nodes)
		return nc_events[counter->item];
	return nc_may_have_tiers() ? nc_sum_nodes(counter->item) : 0;
}

/* @switching says that probes have come or gone since the last call. */
void nc_vmstat_advance(bool switching)
{
	struct nc_vmstat *counter;

	lockdep_assert_held(&nc_control_lock);
	all_vm_events(nc_events);
	for (counter = nc_vmstats; counter->name; counter++) {
		/* A dying CPU's counts are out of the sum for a moment. */
		u64 growth = max_t(s64, nc_vmstat_value(counter) - counter->last, 0);
		bool on = switching ? nc_probe_is_attached(counter->probe) : counter->on;

		counter->last += growth;
		if (on != counter->on)
			counter->unsure += growth;
		else if (on)
			counter->events += growth;
		counter->on = on;
	}
}
