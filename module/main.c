// SPDX-License-Identifier: GPL-2.0
/* numacost: times page faults, and counts page migrations per node. */
#include <linux/module.h>

#include "debugfs/files.h"
#include "hooks/clock.h"
#include "probes/control.h"
#include "stats/counters.h"
#include "stats/inflight.h"
#include "stats/pingpong.h"
#include "stats/processes.h"
#include "stats/slow.h"
#include "version.h"

static int __init nc_init(void)
{
	int err;

	/* Readers load counters that other CPUs are writing. */
	BUILD_BUG_ON_MSG(BITS_PER_LONG != 64, "numacost needs a 64-bit kernel");

	nc_clock_init();
	err = nc_counters_init();
	if (err)
		return err;
	err = nc_inflight_init();
	if (err)
		goto free_counters;
	err = nc_processes_init();
	if (err)
		goto free_inflight;
	err = nc_pingpong_init();
	if (err)
		goto free_processes;
	err = nc_slow_init();
	if (err)
		goto free_pingpong;
	err = nc_debugfs_init();
	if (err)
		goto free_slow;
	nc_control_start();
	return 0;

free_slow:
	nc_slow_exit();
free_pingpong:
	nc_pingpong_exit();
free_processes:
	nc_processes_exit();
free_inflight:
	nc_inflight_exit();
free_counters:
	nc_counters_exit();
	return err;
}

static void __exit nc_exit(void)
{
	/* An open file pins the module, so after these two nothing touches the tables. */
	nc_control_stop();
	nc_debugfs_exit();
	nc_slow_exit();
	nc_pingpong_exit();
	nc_processes_exit();
	nc_inflight_exit();
	nc_counters_exit();
}

module_init(nc_init);
module_exit(nc_exit);

MODULE_DESCRIPTION("Page-fault latency and page-migration cost per NUMA node");
MODULE_LICENSE("GPL");
MODULE_VERSION(NC_VERSION);
