/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's own counts of what the probes count, while those were on. */
#ifndef NC_CORE_PROBES_VMSTAT_H
#define NC_CORE_PROBES_VMSTAT_H

#include "core/probes/probe.h"

/**
 * struct nc_vmstat - one of the kernel's counters
 * @name: as in /proc/vmstat
 * @item: its index in all_vm_events()
 * @probe: the probe that counts the same
 * @read: for a counter that is not among those events: returns the value of @item
 * @list: in nc_vmstats
 * @on: @probe was on when it was last looked at
 * @last: its value when it was last looked at
 * @events: its growth while @probe was on
 * @unsure: its growth while @probe was going on or off
 */
struct nc_vmstat {
	const char *name;
	unsigned int item;
	const char *probe;
	unsigned long (*read)(unsigned int item);
	struct list_head list;
	bool on;
	u64 last, events, unsure;
};

extern struct list_head nc_vmstats;
extern struct nc_vmstat nc_core_vmstats[];

void nc_vmstats_add(struct nc_vmstat *table);

/* These need nc_control_lock. */
void nc_vmstat_advance(bool switching);
const char *nc_probe_silence(const struct nc_probe *probe);

#endif
