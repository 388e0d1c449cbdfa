/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A probe reads what the kernel passes to a hook, and adds that as a fact to the
 * thread's open event in core/. It keeps no state, and calls no other probe.
 */
#ifndef NC_PROBES_PROBE_H
#define NC_PROBES_PROBE_H

#include <linux/bitops.h>
#include <linux/jump_label.h>
#include <linux/mutex.h>

#include "core/terms.h"
#include "hooks/hook.h"

enum nc_group {
	NC_GROUP_FAULTS = BIT(0),
	NC_GROUP_HINTS = BIT(1),
	NC_GROUP_MIGRATIONS = BIT(2),
	NC_GROUP_SCANNER = BIT(3),
	NC_GROUP_TASKS = BIT(4),
	NC_GROUP_PHASES = BIT(5),
	NC_GROUP_CAUSES = BIT(6),
	NC_GROUP_FATES = BIT(7),
};

#define NC_GROUPS 8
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
 * @tells: a bit for each cause that cannot be told without it, and %NC_TELLS_KINDS
 * @witness: a vmstat counter that cannot grow unless the hook fires; see witness.c
 * @hook: where it attaches
 * @state: changes only under nc_control_lock
 * @witnessed: the witness's value when the probe was last attached
 */
struct nc_probe {
	const char *name;
	unsigned int groups;
	const char *lacks;
	const char *needs;
	const char *unless;
	unsigned int tells;
	const char *witness;
	struct nc_hook hook;
	enum nc_probe_state state;
	u64 witnessed;
};

#define NC_LACKS(option) (IS_ENABLED(option) ? NULL : #option)
#define NC_TELLS_KINDS BIT(NC_CAUSES)
/* For what cannot happen in a kernel without @option, which then needs no probe. */
#define NC_TELLS_WITH(option, bits) (IS_ENABLED(option) ? (bits) : 0)

/* A table for each file. Each ends with an empty entry. */
extern struct nc_probe nc_thread_probes[], nc_fault_probes[], nc_migration_probes[],
	nc_thp_move_probes[], nc_hint_probes[], nc_scanner_probes[], nc_task_probes[],
	nc_phase_probes[], nc_kind_probes[], nc_sleep_probes[], nc_span_probes[], nc_huge_probes[],
	nc_fate_probes[], nc_guest_probes[], nc_class_probes[], nc_abort_probes[];
extern struct nc_probe *const nc_probe_tables[];

#define nc_for_each_probe(table, probe)				\
	for ((table) = nc_probe_tables; *(table); (table)++)	\
		for ((probe) = *(table); (probe)->name; (probe)++)

/* Protects nc_control, the probes' and hooks' state, and nc_vmstats. No probe takes it. */
extern struct mutex nc_control_lock;

bool nc_probe_is_attached(const char *name);
void nc_probes_tell(void);

/* Whether the probes of these names are attached. Each test is a no-op instruction or a jump. */
DECLARE_STATIC_KEY_FALSE(nc_phases_key);
DECLARE_STATIC_KEY_FALSE(nc_fates_key);
DECLARE_STATIC_KEY_FALSE(nc_switch_key);

/* All other probes on phases need that one. */
#define nc_phases_are_hooked() static_branch_unlikely(&nc_phases_key)
/* Without it, a freed page would pass for kept. */
#define nc_fates_are_hooked() static_branch_unlikely(&nc_fates_key)
/* It marks each fault that leaves its CPU, so none needs the count of context switches. */
#define nc_switches_are_hooked() static_branch_likely(&nc_switch_key)

#endif
