/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's own counts of what the probes count, while they were on. */
#ifndef NC_PROBES_VMSTAT_H
#define NC_PROBES_VMSTAT_H

#include <linux/types.h>

/**
 * struct nc_vmstat - one of the kernel's counters
 * @name: as in /proc/vmstat
 * @item: its index in all_vm_events()
 * @probe: the probe that counts the same
 * @of_nodes: it is a counter of each node, and @item its index there
 * @on: @probe was on when it was last looked at
 * @last: its value when it was last looked at
 * @events: its growth while @probe was on
 * @unsure: its growth while @probe was going on or off
 */
struct nc_vmstat {
	const char *name;
	unsigned int item;
	const char *probe;
	bool of_nodes, on;
	u64 last, events, unsure;
};

/* Ends with an empty entry. All here needs nc_control_lock. */
extern struct nc_vmstat nc_vmstats[];

void nc_vmstat_advance(bool switching);

#endif
