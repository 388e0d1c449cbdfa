/* SPDX-License-Identifier: GPL-2.0 */
/* Which probes are on: those that probes= selects, and those that readers hold. */
#ifndef NC_CORE_PROBES_CONTROL_H
#define NC_CORE_PROBES_CONTROL_H

#include "core/probes/probe.h"
#include "hooks/attach.h"

#define NC_GROUPS_TEXT 64

struct nc_group_name {
	const char *name;
	unsigned int mask;
};

/* Ends with an empty entry. */
extern const struct nc_group_name nc_group_names[];

extern struct nc_control {
	u64 loaded_ns;
	u64 nr_changes;		/* of the groups that are on, since loaded_ns */
	unsigned int groups;	/* that are on */
	unsigned int selected;	/* by the parameter */
} nc_control;

extern enum nc_entries nc_entries;

int nc_control_init(void);
void nc_control_run(bool running);
void nc_control_renew(struct nc_probe *probe, const char *lacks);
void nc_control_select(unsigned int groups);
void nc_control_hold(unsigned int groups, int change);
const char *nc_groups_text(unsigned int groups, char *buffer);

#endif
