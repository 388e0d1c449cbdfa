// SPDX-License-Identifier: GPL-2.0
/* A module with deliberate bugs, to show that the debug guests catch them. */
#include <linux/module.h>
#include <linux/slab.h>
#include <linux/workqueue.h>

static char *bug = "";
module_param(bug, charp, 0);

/* The runner judges only races that bear the module's prefix. */
static noinline void nc_race(struct work_struct *work)
{
	unsigned long end = jiffies + 5 * HZ;
	static unsigned long shared;

	while (time_before(jiffies, end)) {
		shared++;
		barrier_data(&shared);
	}
}
static DECLARE_WORK(rival, nc_race);

static int __init planted_init(void)
{
	int i;

	if (!strcmp(bug, "race")) {
		queue_work(system_unbound_wq, &rival);
		nc_race(NULL);
		flush_work(&rival);
	}
	/* Several, as a stale pointer on some stack can hide a single leak. */
	for (i = 0; i < 16; i++) {
		char *block = kzalloc(100, GFP_KERNEL);

		if (!block)
			return -ENOMEM;
		if (strcmp(bug, "leak"))
			kfree(block);
		OPTIMIZER_HIDE_VAR(block);
		if (!strcmp(bug, "use-after-free"))
			return READ_ONCE(*block) ? -EINVAL : 0;
	}
	WARN_ON(!strcmp(bug, "warning"));
	return 0;
}
module_init(planted_init);

MODULE_DESCRIPTION("Planted bugs for numacost's test harness");
MODULE_LICENSE("GPL");
