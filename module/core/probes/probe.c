// SPDX-License-Identifier: GPL-2.0
/* The list of all probes. */
#include <linux/string.h>

#include "core/probes/probe.h"
#include "hooks/attach.h"
#include "subjects.h"

LIST_HEAD(nc_probes);
DEFINE_MUTEX(nc_control_lock);
DEFINE_STATIC_KEY_FALSE(nc_switch_key);
DEFINE_STATIC_KEY_FALSE(nc_all_known_key);

/*
 * At load. @table ends with an empty entry. Its probes attach in their order, after all that were
 * added before. Each has these @groups and @lacks, unless it names its own.
 */
void nc_probes_add(struct nc_probe *table, unsigned int groups, const char *lacks)
{
	for (; table->name; table++) {
		table->groups = table->groups ?: groups;
		table->lacks = table->lacks ?: lacks;
		nc_hook_declare(&table->hook);
		list_add_tail(&table->list, &nc_probes);
	}
}

/* False also for the probe of a subject that was left out. */
bool nc_probe_is_attached(const char *name)
{
	struct nc_probe *probe;

	lockdep_assert_held(&nc_control_lock);
	nc_for_each_probe(probe)
		if (!strcmp(probe->name, name))
			return probe->state == NC_ATTACHED;
	return false;
}

static void nc_set_key(struct static_key_false *key, bool on)
{
	if (on)
		static_branch_enable(key);
	else
		static_branch_disable(key);
}

/* Lets the running probes know which others they can count on. */
void nc_probes_publish(void)
{
	unsigned int missing = NC_PROVIDES_ALL & ~NC_SUBJECTS_PROVIDE;
	struct nc_probe *probe;

	lockdep_assert_held(&nc_control_lock);
	nc_for_each_probe(probe)
		if (probe->state != NC_ATTACHED)
			missing |= probe->provides;
	nc_cause_map_set(missing);
	WRITE_ONCE(nc_cause_map.followups, nc_probe_is_attached("outcomes"));
	WRITE_ONCE(nc_cause_map.aborts, nc_probe_is_attached("fault_signal"));
	nc_set_key(&nc_all_known_key, nc_kinds_are_known() && nc_booked_as(NC_RUNNING) == NC_RUNNING);
	nc_for_each_probe(probe)
		if (probe->key)
			nc_set_key(probe->key, probe->state == NC_ATTACHED);
}
