/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A probe reads what the kernel passes to a hook, and adds that as a fact to the
 * thread's open event. It keeps no state, and calls no other probe.
 */
#ifndef NC_CORE_PROBES_PROBE_H
#define NC_CORE_PROBES_PROBE_H

#include <linux/bitops.h>
#include <linux/jump_label.h>
#include <linux/list.h>
#include <linux/mutex.h>

#include "core/event.h"
#include "hooks/hook.h"

/* Users switch probes by these groups. Each has its name whether or not its subject is built. */
#define NC_GROUP_LIST(X)								\
	X(FAULTS, faults) X(HINTS, hints) X(MIGRATIONS, migrations) X(SCANNER, scanner)	\
	X(TASKS, tasks) X(PHASES, phases) X(CAUSES, causes) X(FATES, fates)
#define NC_GROUP_INDEX(id, name) NC_GROUP_INDEX_##id,
#define NC_GROUP_BIT(id, name) NC_GROUP_##id = BIT(NC_GROUP_INDEX_##id),

enum { NC_GROUP_LIST(NC_GROUP_INDEX) NC_GROUPS };
enum nc_group { NC_GROUP_LIST(NC_GROUP_BIT) };

#define NC_GROUP_ALL (BIT(NC_GROUPS) - 1)
#define NC_GROUP_DEFAULT (NC_GROUP_ALL & ~(NC_GROUP_PHASES | NC_GROUP_FATES))

/* The groups that need migrations seen: a hint fault's class depends on its move. */
#define NC_GROUPS_MIGRATING \
	(NC_GROUP_MIGRATIONS | NC_GROUP_HINTS | NC_GROUP_PHASES | NC_GROUP_FATES)

/* Those whose events have state in their thread's slot. */
#define NC_GROUPS_THREADED (NC_GROUP_ALL & ~NC_GROUP_TASKS)

enum nc_probe_state { NC_OFF, NC_ATTACHED, NC_UNAVAILABLE };

/**
 * struct nc_probe - a hook, and when to attach it
 * @name: what debugfs calls it
 * @groups: it is wanted while any of these is on
 * @lacks: what this kernel was built without, or NULL
 * @needs: the name of an earlier probe without which its figures would be wrong
 * @unless: the name of an earlier probe that does its work too
 * @provides: a bit for each cause that cannot be told without it, and %NC_PROVIDES_KINDS
 * @ends: BIT(type) of the event whose end it sees, if any
 * @key: a static key that is on while it is attached, or NULL
 * @vmstat: a counter that cannot grow unless the hook fires; see nc_probe_silence()
 * @hook: where it attaches
 * @list: in nc_probes
 * @state: changes only under nc_control_lock
 * @vmstat_at_switch: the value of @vmstat when probes last came or went
 */
struct nc_probe {
	const char *name;
	unsigned int groups;
	const char *lacks;
	const char *needs;
	const char *unless;
	unsigned int provides;
	unsigned int ends;
	struct static_key_false *key;
	const char *vmstat;
	struct nc_hook hook;
	struct list_head list;
	enum nc_probe_state state;
	u64 vmstat_at_switch;
};

#define NC_LACKS(option) (IS_ENABLED(option) ? NULL : #option)

/* A probe on what can happen only with CONFIG_@option. Its last arguments are those of its hook. */
#define NC_PROBE_WITH(option, name_, needs_, provides_, ...) {			\
	.name = name_,								\
	.lacks = IS_ENABLED(CONFIG_##option) ? NULL : "CONFIG_" #option,	\
	.needs = needs_,							\
	.provides = IS_ENABLED(CONFIG_##option) ? (provides_) : 0,		\
	.hook = { __VA_ARGS__ },						\
}

/* The entry of a function that makes a fault one of some kind. */
#define NC_KIND_PROBE(name, needs, option, symbol, callback) \
	NC_PROBE_WITH(option, name, needs, NC_PROVIDES_KINDS, NC_ENTRY, symbol, callback)

/* The core's probes. Each table ends with an empty entry. */
extern struct nc_probe nc_fault_probes[], nc_abort_probes[], nc_class_probes[],
	nc_followup_probes[], nc_migration_probes[], nc_thp_move_probes[], nc_hint_probes[],
	nc_thread_probes[];

extern struct list_head nc_probes;

#define nc_for_each_probe(probe) list_for_each_entry(probe, &nc_probes, list)

/* Protects nc_control, the probes' and hooks' state, and nc_vmstats. No probe takes it. */
extern struct mutex nc_control_lock;

void nc_probes_add(struct nc_probe *table, unsigned int groups, const char *lacks);
bool nc_probe_is_attached(const char *name);
void nc_probes_publish(void);

/* For a probe that marks each fault that leaves its CPU, and takes temporary slots back. */
DECLARE_STATIC_KEY_FALSE(nc_switch_key);
#define nc_switches_are_hooked() static_branch_likely(&nc_switch_key)

/* As with the default probes, switches are hooked, and the kinds and the own work of faults are known. */
DECLARE_STATIC_KEY_FALSE(nc_all_known_key);

#endif
