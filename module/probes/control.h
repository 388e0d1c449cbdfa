/* SPDX-License-Identifier: GPL-2.0 */
/* Which probes are on: those that probes= selects, and those that readers hold. */
#ifndef NC_PROBES_CONTROL_H
#define NC_PROBES_CONTROL_H

#include <linux/mutex.h>

#include "probes/probe.h"

#define NC_GROUPS_TEXT 64

struct nc_group_name {
	const char *name;
	unsigned int mask;
};

/* Both end with an empty entry. */
extern const struct nc_group_name nc_group_names[];
extern struct nc_probe *const nc_probe_tables[];

#define nc_for_each_probe(table, probe)				\
	for ((table) = nc_probe_tables; *(table); (table)++)	\
		for ((probe) = *(table); (probe)->name; (probe)++)

/* Protects nc_control, the probes' and hooks' state, and nc_vmstats. No probe takes it. */
extern struct mutex nc_control_lock;

extern struct nc_control {
	u64 loaded_ns;
	u64 nr_changes;		/* of the groups that are on, since loaded_ns */
	unsigned int groups;	/* that are on */
} nc_control;

void nc_control_start(void);
void nc_control_stop(void);
void nc_control_select(unsigned int groups);
unsigned int nc_control_selected(void);
void nc_control_hold(unsigned int groups, int change);
bool nc_probe_is_attached(const char *name);
const char *nc_groups_text(unsigned int groups, char *buffer);

#endif
