// SPDX-License-Identifier: GPL-2.0
/* A module with deliberate bugs, to show that the debug guest catches them. */
#include <linux/module.h>
#include <linux/slab.h>

static char *bug = "";
module_param(bug, charp, 0);

static int __init planted_init(void)
{
	int i;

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
