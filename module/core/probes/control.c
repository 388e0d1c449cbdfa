// SPDX-License-Identifier: GPL-2.0
/*
 * Switches probes on and off. A change touches only those that come or go, so the
 * others miss nothing, and keep what they know.
 */
#include <linux/ktime.h>

#include "core/probes/control.h"
#include "core/probes/threads.h"
#include "core/probes/vmstat.h"

#define NC_GROUP_NAME(id, name) { #name, NC_GROUP_##id },

const struct nc_group_name nc_group_names[] = {
	NC_GROUP_LIST(NC_GROUP_NAME)
	{ "default", NC_GROUP_DEFAULT },
	{ "all", NC_GROUP_ALL },
	{ "none", 0 },
	{}
};

struct nc_control nc_control = { .selected = NC_GROUP_DEFAULT };
enum nc_entries nc_entries;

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

static bool nc_is_wanted(const struct nc_probe *probe, unsigned int groups)
{
	return probe->groups & groups && !(probe->unless && nc_probe_is_attached(probe->unless));
}

static int nc_check_needs(struct nc_probe *probe)
{
	if (probe->lacks)
		return nc_hook_fail(&probe->hook, -EOPNOTSUPP, "the kernel lacks %s", probe->lacks);
	if (probe->needs && !nc_probe_is_attached(probe->needs))
		return nc_hook_fail(&probe->hook, -ENOENT, "needs the probe %s", probe->needs);
	return 0;
}

/* Gives each probe its state for @groups. With @attach, those that lack their hook get it. */
static void nc_choose(unsigned int groups, bool attach)
{
	struct nc_probe *probe;

	nc_for_each_probe(probe) {
		if (!nc_is_wanted(probe, groups))
			probe->state = NC_OFF;
		else if (nc_check_needs(probe))
			probe->state = NC_UNAVAILABLE;
		else if (probe->hook.attached)
			probe->state = NC_ATTACHED;
		else if (attach)
			probe->state = nc_hook_attach(&probe->hook) ? NC_UNAVAILABLE : NC_ATTACHED;
	}
}

/* Detaches the hooks whose gates are shut. */
static void nc_detach_idle(void)
{
	struct nc_probe *probe;

	nc_for_each_probe(probe)
		if (probe->hook.attached && !(probe->hook.gate & nc_armed))
			nc_hook_detach(&probe->hook);
	nc_hooks_finish();
}

static void nc_attach(unsigned int groups)
{
	nc_hooks_begin(false);
	nc_choose(groups, true);
	if (!nc_hooks_commit())
		return;
	/* The second round goes without the source that failed, and has nothing to commit. */
	nc_detach_idle();
	nc_hooks_begin(true);
	nc_choose(groups, true);
}

/*
 * When this returns, none of the module's code runs on behalf of a probe that is
 * off, and none will. With no @groups it is then safe to free the tables, or unload:
 *
 * 1. A probe writes the tables only inside its gate, and all that while
 *    preemption is off. The flip waits for an RCU grace period, so each probe
 *    that got in has left, and each later one turns back at the gate.
 * 2. Outside the gate a callback may be preempted, but it uses only its hook and
 *    its source's own data, or reads a slot. Each source's detach() or finish() waits
 *    for its callbacks, preempted ones too, before any of those is freed.
 * 3. A thread that is asleep in an event holds no pointer into the module, as each
 *    probe finds its slot anew. One that is inside a kretprobed function returns
 *    through the kernel's trampoline, which finds that the probe has gone.
 * 4. The one piece of deferred work, perf's, is cancelled by its detach(), after
 *    the hotplug callback that queues it has been removed.
 */
static void nc_switch(unsigned int groups)
{
	unsigned int old = nc_control.groups;
	struct nc_probe *probe;

	/* Slots that no probe has kept up would mislead. */
	if (!(old & NC_GROUPS_THREADED))
		nc_threads_clear();
	/* Those that stay stop counting on a probe before it goes, and start after it has come. */
	nc_choose(groups, false);
	if (old && groups)
		nc_probes_publish();
	nc_attach(groups);
	if (!old)
		nc_probes_publish();
	nc_for_each_probe(probe)
		nc_hook_plan(&probe->hook, probe->state == NC_ATTACHED);
	nc_vmstat_advance(false);
	nc_hooks_flip();
	nc_vmstat_advance(true);
	if (groups)
		nc_probes_publish();

	nc_threads_forget();
	nc_subjects_call(after_switch);
	nc_detach_idle();
	nc_control.groups = groups;
	nc_control.nr_changes++;
}

static void nc_apply(void)
{
	unsigned int i, groups = nc_control.selected;

	lockdep_assert_held(&nc_control_lock);
	for (i = 0; i < NC_GROUPS; i++)
		if (nc_holders[i])
			groups |= BIT(i);
	if (!nc_running)
		groups = 0;
	if (groups != nc_control.groups)
		nc_switch(groups);
}

void nc_control_run(bool running)
{
	mutex_lock(&nc_control_lock);
	nc_running = running;
	if (running)
		nc_probes_publish();
	nc_apply();
	WRITE_ONCE(nc_control.loaded_ns, ktime_get_ns());
	nc_control.nr_changes = 0;
	mutex_unlock(&nc_control_lock);
}

/* For when @probe has gained or lost what it @lacks, with a module that came or went. */
void nc_control_renew(struct nc_probe *probe, const char *lacks)
{
	mutex_lock(&nc_control_lock);
	probe->lacks = lacks;
	if (probe->groups & nc_control.groups)
		nc_switch(nc_control.groups);
	mutex_unlock(&nc_control_lock);
}

/* A subject's probes may need the core's, and may do the work of those on threads. */
int nc_control_init(void)
{
	int err;

	nc_vmstats_add(nc_core_vmstats);
	nc_probes_add(nc_fault_probes, NC_GROUP_FAULTS, NULL);
	nc_probes_add(nc_abort_probes, NC_GROUP_FAULTS, NULL);
	nc_probes_add(nc_class_probes, NC_GROUP_FAULTS, NULL);
	nc_probes_add(nc_followup_probes, NC_GROUP_CAUSES | NC_GROUP_HINTS | NC_GROUP_FATES, NULL);
	nc_probes_add(nc_migration_probes, NC_GROUPS_MIGRATING, NC_LACKS(CONFIG_MIGRATION));
	nc_probes_add(nc_thp_move_probes, NC_GROUPS_MIGRATING, NULL);
	nc_probes_add(nc_hint_probes, NC_GROUP_HINTS | NC_GROUP_FATES,
		      NC_LACKS(CONFIG_NUMA_BALANCING));
	err = nc_subjects_ask(init);
	nc_probes_add(nc_thread_probes, NC_GROUPS_THREADED, NULL);
	return err;
}

void nc_control_select(unsigned int groups)
{
	mutex_lock(&nc_control_lock);
	WRITE_ONCE(nc_control.selected, groups);
	nc_apply();
	mutex_unlock(&nc_control_lock);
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
