// SPDX-License-Identifier: GPL-2.0
/* Follows the vmstat counters that the reader checks the probes against. */
#include <linux/mm.h>

#include "probes/probe.h"
#include "probes/vmstat.h"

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
#endif
	{}
};

static unsigned long nc_events[NR_VM_EVENT_ITEMS];

/* Skips what happened while the probes were off. */
void nc_vmstat_restart(void)
{
	struct nc_vmstat *counter;

	lockdep_assert_held(&nc_control_lock);
	all_vm_events(nc_events);
	for (counter = nc_vmstats; counter->name; counter++)
		counter->last = nc_events[counter->item];
}

void nc_vmstat_advance(bool switching)
{
	struct nc_vmstat *counter;

	lockdep_assert_held(&nc_control_lock);
	all_vm_events(nc_events);
	for (counter = nc_vmstats; counter->name; counter++) {
		/* A dying CPU's counts are out of the sum for a moment. */
		u64 growth = max_t(s64, nc_events[counter->item] - counter->last, 0);

		counter->last += growth;
		if (!nc_probe_is_attached(counter->probe))
			continue;
		if (switching)
			counter->unsure += growth;
		else
			counter->events += growth;
	}
}
