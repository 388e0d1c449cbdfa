// SPDX-License-Identifier: GPL-2.0
/* numacost: times page faults, and counts page migrations per node. */
#include <linux/module.h>

#include "core/debugfs/files.h"
#include "core/nodes.h"
#include "core/probes/control.h"
#include "core/probes/threads.h"
#include "core/stats/emit.h"
#include "core/tables.h"
#include "hooks/clock.h"
#include "subjects.h"
#include "version.h"

/*
 * Only probes and readers touch the tables. After nc_control_run(false) no probe runs
 * (see nc_switch()), and none can be switched on again, though the probes
 * parameter stays writable. An open file pins the module, so no reader is left,
 * and after nc_debugfs_exit() no new one comes.
 *
 * Each step is harmless where its counterpart has not run, so a failed load ends here too.
 */
static void nc_exit(void)
{
	nc_control_run(false);
	nc_debugfs_exit();
	nc_subjects_call(exit);
	nc_counters_exit();
	nc_tables_free(&nc_tables);
}

static int __init nc_init(void)
{
	int err;

	/* Readers load counters that other CPUs are writing. */
	BUILD_BUG_ON_MSG(BITS_PER_LONG != 64, "numacost needs a 64-bit kernel");

	nc_clock_init();
	nc_nodes_init();
	err = nc_hooks_init(&nc_entries) ?: nc_stats_init() ?: nc_threads_init() ?:
	      nc_control_init() ?: nc_debugfs_init();
	if (err)
		nc_exit();
	else
		nc_control_run(true);
	return err;
}

module_init(nc_init);
module_exit(nc_exit);

MODULE_DESCRIPTION("Page-fault latency and page-migration cost per NUMA node");
MODULE_LICENSE("GPL");
MODULE_VERSION(NC_VERSION);
