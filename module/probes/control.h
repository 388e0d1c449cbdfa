/* SPDX-License-Identifier: GPL-2.0 */
/* Which probes are on: those that probes= selects, and those that readers hold. */
#ifndef NC_PROBES_CONTROL_H
#define NC_PROBES_CONTROL_H

#include <linux/bits.h>

#include "hooks/hook.h"

enum nc_group {
	NC_GROUP_FAULTS = BIT(0),
	NC_GROUP_HINTS = BIT(1),
	NC_GROUP_MIGRATIONS = BIT(2),
	NC_GROUP_SCANNER = BIT(3),
	NC_GROUP_TASKS = BIT(4),
	NC_GROUP_PHASES = BIT(5),
};

#define NC_GROUPS 6
#define NC_GROUP_ALL (BIT(NC_GROUPS) - 1)
#define NC_GROUP_DEFAULT (NC_GROUP_ALL & ~NC_GROUP_PHASES)
#define NC_GROUPS_TEXT 64

struct nc_group_name {
	const char *name;
	unsigned int mask;
};

enum nc_probe_state { NC_OFF, NC_ATTACHED, NC_UNAVAILABLE };

/**
 * struct nc_probe - a hook, and when to attach it
 * @name: what debugfs calls it
 * @groups: it is wanted while any of these is on
 * @lacks: what this kernel was built without, or NULL
 * @needs: a probe earlier in nc_probes without which its figures would be wrong
 * @hook: where it attaches
 * @state: protected by nc_control_lock
 */
struct nc_probe {
	const char *name;
	unsigned int groups;
	const char *lacks;
	const struct nc_probe *needs;
	struct nc_hook hook;
	enum nc_probe_state state;
};

#define NC_LACKS(option) (IS_ENABLED(option) ? NULL : #option)

/* Both end with an empty entry. */
extern const struct nc_group_name nc_group_names[];
extern struct nc_probe *const nc_probes[];

/* Readers and switches take it; probes never do. */
extern struct mutex nc_control_lock;

extern struct nc_control {
	u64 loaded_ns;
	u64 switches;
	unsigned int groups;
} nc_control;

void nc_control_start(void);
void nc_control_stop(void);
void nc_control_select(unsigned int groups);
unsigned int nc_control_selected(void);
void nc_control_hold(unsigned int groups, int change);
const char *nc_groups_text(unsigned int groups, char *buffer);

#endif
