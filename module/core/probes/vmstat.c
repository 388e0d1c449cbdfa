// SPDX-License-Identifier: GPL-2.0
/* Follows the vmstat counters against which the probes are checked. */
#include <linux/mm.h>

#include "core/probes/vmstat.h"
#include "hooks/attach.h"

LIST_HEAD(nc_vmstats);

struct nc_vmstat nc_core_vmstats[] = {
#ifdef CONFIG_VM_EVENT_COUNTERS
#ifdef CONFIG_NUMA_BALANCING
	{ "numa_hint_faults", NUMA_HINT_FAULTS, "hints" },
	{ "numa_hint_faults_local", NUMA_HINT_FAULTS_LOCAL, "hints" },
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

/* At load. @table ends with an empty entry. */
void nc_vmstats_add(struct nc_vmstat *table)
{
	for (; table->name; table++)
		list_add_tail(&table->list, &nc_vmstats);
}

/* The last value of the counter that @probe is checked against, or 0. */
static u64 nc_vmstat_of(const struct nc_probe *probe)
{
	const struct nc_vmstat *counter;

	list_for_each_entry(counter, &nc_vmstats, list)
		if (probe->vmstat && !strcmp(counter->name, probe->vmstat))
			return counter->last;
	return 0;
}

/* @switching says that probes have come or gone since the last call. */
void nc_vmstat_advance(bool switching)
{
	static unsigned long events[NR_VM_EVENT_ITEMS];
	struct nc_vmstat *counter;
	struct nc_probe *probe;

	lockdep_assert_held(&nc_control_lock);
	all_vm_events(events);
	list_for_each_entry(counter, &nc_vmstats, list) {
		u64 value = counter->read ? counter->read(counter->item) : events[counter->item];
		/* A dying CPU's counts are out of the sum for a moment. */
		u64 growth = max_t(s64, value - counter->last, 0);
		bool on = switching ? nc_probe_is_attached(counter->probe) : counter->on;

		counter->last += growth;
		if (on != counter->on)
			counter->unsure += growth;
		else if (on)
			counter->events += growth;
		counter->on = on;
	}
	if (switching)
		nc_for_each_probe(probe)
			probe->vmstat_at_switch = nc_vmstat_of(probe);
}

/*
 * Why an attached probe sees nothing, or NULL. The counters must have been advanced.
 *
 * A function that the compiler has inlined may keep its symbol, so its hook attaches and never
 * fires. Only a counter that cannot grow without the hook being passed shows that.
 */
const char *nc_probe_silence(const struct nc_probe *probe)
{
	const char *why = nc_hook_silence(&probe->hook);

	if (why || READ_ONCE(probe->hook.fired))
		return why;
	/* Each CPU may be between the count and the hook. */
	if (nc_vmstat_of(probe) - probe->vmstat_at_switch > num_possible_cpus())
		return "vmstat counts its events, but it has never fired; it may be inlined";
	return NULL;
}
