// SPDX-License-Identifier: GPL-2.0
/* The list of all probes. */
#include <linux/string.h>

#include "probes/probe.h"
#include "sinks/counters.h"

/* In the order in which they attach. */
struct nc_probe *const nc_probe_tables[] = {
	nc_thread_probes,
	nc_fault_probes,
	nc_abort_probes,
	nc_class_probes,
	nc_guest_probes,
	nc_migration_probes,
	nc_thp_move_probes,
	nc_hint_probes,
	nc_scanner_probes,
	nc_task_probes,
	nc_phase_probes,
	nc_sleep_probes,
	nc_span_probes,
	nc_huge_probes,
	nc_kind_probes,
	nc_fate_probes,
	NULL
};

DEFINE_MUTEX(nc_control_lock);
DEFINE_STATIC_KEY_FALSE(nc_phases_key);
DEFINE_STATIC_KEY_FALSE(nc_fates_key);
DEFINE_STATIC_KEY_FALSE(nc_switch_key);

bool nc_probe_is_attached(const char *name)
{
	struct nc_probe *const *table, *probe;

	lockdep_assert_held(&nc_control_lock);
	nc_for_each_probe(table, probe)
		if (!strcmp(probe->name, name))
			return probe->state == NC_ATTACHED;
	WARN_ONCE(true, "numacost has no probe %s\n", name);
	return false;
}

static void nc_key_follow(struct static_key_false *key, const char *name)
{
	if (nc_probe_is_attached(name))
		static_branch_enable(key);
	else
		static_branch_disable(key);
}

/* Tells the others what the attached probes can tell apart. */
void nc_probes_tell(void)
{
	struct nc_probe *const *table, *probe;
	unsigned int missing = 0;

	lockdep_assert_held(&nc_control_lock);
	nc_for_each_probe(table, probe)
		if (probe->state != NC_ATTACHED)
			missing |= probe->tells;
	nc_telling_set(missing & ~NC_TELLS_KINDS, !(missing & NC_TELLS_KINDS));
	WRITE_ONCE(nc_telling.followups, nc_probe_is_attached("outcomes"));
	WRITE_ONCE(nc_telling.aborts, nc_probe_is_attached("fault_signal"));
	nc_counters_tell();
	nc_key_follow(&nc_phases_key, "phases");
	nc_key_follow(&nc_fates_key, "fates");
	nc_key_follow(&nc_switch_key, "switch");
}
