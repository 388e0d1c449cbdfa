// SPDX-License-Identifier: GPL-2.0
/*
 * Switches probes on and off. Every change detaches all and attaches afresh:
 * it is rare, and no state from before it can then be mistaken for current.
 */
#include <linux/mutex.h>

#include "probes/probes.h"
#include "probes/vmstat.h"
#include "stats/pingpong.h"

const struct nc_group_name nc_group_names[] = {
	{ "faults", NC_GROUP_FAULTS },
	{ "hints", NC_GROUP_HINTS },
	{ "migrations", NC_GROUP_MIGRATIONS },
	{ "scanner", NC_GROUP_SCANNER },
	{ "tasks", NC_GROUP_TASKS },
	{ "phases", NC_GROUP_PHASES },
	{ "default", NC_GROUP_DEFAULT },
	{ "all", NC_GROUP_ALL },
	{ "none", 0 },
	{}
};

struct nc_probe *const nc_probes[] = {
	&nc_probe_task_free,
#ifdef NC_SYM_FAULT_ENTRY
	&nc_probe_fault_entry,
#endif
	&nc_probe_faults,
	&nc_probe_thp_zero,
	&nc_probe_thp,
#ifdef NC_HAVE_THP_ZERO_COW
	&nc_probe_thp_cow,
#endif
	&nc_probe_wait,
	&nc_probe_wait_thp,
	&nc_probe_wait_hugetlb,
	&nc_probe_migration_end,
	&nc_probe_migration_start,
	&nc_probe_routes,
#ifdef NC_HAVE_THP_OWN_PATH
	&nc_probe_thp_move_end,
	&nc_probe_thp_move,
#endif
	&nc_probe_hints,
	&nc_probe_outcomes,
	&nc_probe_scanner,
	&nc_probe_ptes,
	&nc_probe_skip_vma,
	&nc_probe_skip_cpuset,
	&nc_probe_task_move,
	&nc_probe_task_swap,
	&nc_probe_task_stick,
	&nc_probe_phases,
	&nc_probe_unmap,
	&nc_probe_flush,
	&nc_probe_copy,
	NULL
};

DEFINE_MUTEX(nc_control_lock);
struct nc_control nc_control;

static unsigned int nc_selected = NC_GROUP_DEFAULT;
static int nc_holders[NC_GROUPS];
/* The parameter can be written before nc_init() and during nc_exit(). */
static bool nc_running;

const char *nc_groups_text(unsigned int groups, char *buffer)
{
	const struct nc_group_name *group;
	int i, len = 0;

	for (group = nc_group_names; group->name; group++)
		if (group->mask == groups)
			return group->name;
	for (i = 0; i < NC_GROUPS; i++)
		if (groups & nc_group_names[i].mask)
			len += scnprintf(buffer + len, NC_GROUPS_TEXT - len, "%s%s", len ? "," : "",
					 nc_group_names[i].name);
	return buffer;
}

static int nc_probe_attach(struct nc_probe *probe)
{
	struct nc_hook *hook = &probe->hook;

	if (probe->lacks)
		return nc_hook_fail(hook, -EOPNOTSUPP, "the kernel lacks %s", probe->lacks);
	if (probe->needs && probe->needs->state != NC_ATTACHED)
		return nc_hook_fail(hook, -ENOENT, "needs the probe %s", probe->needs->name);
	return nc_hook_attach(hook);
}

static int nc_attach(unsigned int groups, bool retry)
{
	struct nc_probe *const *probe;

	nc_hooks_begin(retry);
	for (probe = nc_probes; *probe; probe++)
		if ((*probe)->groups & groups)
			(*probe)->state = nc_probe_attach(*probe) ? NC_UNAVAILABLE : NC_ATTACHED;
	return nc_hooks_commit();
}

static void nc_detach(void)
{
	struct nc_probe *const *probe;

	for (probe = nc_probes; *probe; probe++) {
		if ((*probe)->state == NC_ATTACHED)
			nc_hook_detach(&(*probe)->hook);
		(*probe)->state = NC_OFF;
	}
	nc_hooks_finish();
}

static void nc_apply(void)
{
	unsigned int i, groups = nc_selected;

	lockdep_assert_held(&nc_control_lock);
	for (i = 0; i < NC_GROUPS; i++)
		if (nc_holders[i])
			groups |= BIT(i);
	if (!nc_running)
		groups = 0;
	if (groups == nc_control.groups)
		return;

	if (nc_control.groups) {
		nc_vmstat_advance(false);
		nc_hooks_arm(false);
		nc_vmstat_advance(true);
		nc_detach();
	}
	if (groups) {
		nc_inflight_clear();
		nc_pingpong_clear();
		/* The second try goes without ftrace, and has nothing to commit. */
		if (nc_attach(groups, false)) {
			nc_detach();
			nc_attach(groups, true);
		}
		nc_vmstat_restart();
		nc_hooks_arm(true);
		nc_vmstat_advance(true);
	}
	nc_control.groups = groups;
	nc_control.switches++;
}

static void nc_set_running(bool running)
{
	mutex_lock(&nc_control_lock);
	nc_running = running;
	nc_apply();
	nc_control.loaded_ns = ktime_get_ns();
	nc_control.switches = 0;
	mutex_unlock(&nc_control_lock);
}

void nc_control_start(void)
{
	nc_set_running(true);
}

void nc_control_stop(void)
{
	nc_set_running(false);
}

void nc_control_select(unsigned int groups)
{
	mutex_lock(&nc_control_lock);
	WRITE_ONCE(nc_selected, groups);
	nc_apply();
	mutex_unlock(&nc_control_lock);
}

unsigned int nc_control_selected(void)
{
	return READ_ONCE(nc_selected);
}

/* @change is 1 when a reader takes hold of @groups, and -1 when it lets go. */
void nc_control_hold(unsigned int groups, int change)
{
	unsigned int i;

	mutex_lock(&nc_control_lock);
	for (i = 0; i < NC_GROUPS; i++)
		if (groups & BIT(i))
			nc_holders[i] += change;
	nc_apply();
	mutex_unlock(&nc_control_lock);
}
