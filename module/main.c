// SPDX-License-Identifier: GPL-2.0
/* numacost: times page faults, and counts page migrations per node. */
#include <linux/module.h>

#include "debugfs/files.h"
#include "hooks/clock.h"
#include "probes/control.h"
#include "probes/kvm_module.h"
#include "probes/threads.h"
#include "sinks/sinks.h"
#include "version.h"

static int __init nc_init(void)
{
	int err;

	/* Readers load counters that other CPUs are writing. */
	BUILD_BUG_ON_MSG(BITS_PER_LONG != 64, "numacost needs a 64-bit kernel");

	err = nc_hooks_init(&nc_entries);
	if (err)
		return err;
	nc_clock_init();
	err = nc_sinks_init();
	if (err)
		return err;
	err = nc_threads_init();
	if (err)
		goto free_sinks;
	err = nc_debugfs_init();
	if (err)
		goto free_threads;
	err = nc_kvm_watch();
	if (err)
		goto remove_files;
	nc_control_start();
	return 0;

remove_files:
	nc_debugfs_exit();
free_threads:
	nc_threads_exit();
free_sinks:
	nc_sinks_exit();
	return err;
}

/*
 * Only probes and readers touch the tables. After nc_control_stop() no probe runs
 * (see nc_switch()), and none can be switched on again, though the probes
 * parameter stays writable. An open file pins the module, so no reader is left,
 * and after nc_debugfs_exit() no new one comes.
 */
static void __exit nc_exit(void)
{
	nc_control_stop();
	nc_kvm_unwatch();
	nc_debugfs_exit();
	nc_threads_exit();
	nc_sinks_exit();
}

module_init(nc_init);
module_exit(nc_exit);

MODULE_DESCRIPTION("Page-fault latency and page-migration cost per NUMA node");
MODULE_LICENSE("GPL");
MODULE_VERSION(NC_VERSION);
