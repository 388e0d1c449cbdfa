// SPDX-License-Identifier: GPL-2.0
/* What all hooks share: the gate, and the reason for a failure. */
#include <linux/rcupdate.h>

#include "hooks/hook.h"

bool nc_armed __read_mostly;

int nc_hook_fail(struct nc_hook *hook, int err, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsnprintf(hook->failure, sizeof(hook->failure), format, args);
	va_end(args);
	return err;
}

/*
 * Callbacks test the gate with preemption off. After the first grace period
 * they see all that was prepared for them; after the second, none is running.
 */
void nc_hooks_arm(bool armed)
{
	if (armed)
		synchronize_rcu();
	WRITE_ONCE(nc_armed, armed);
	if (!armed)
		synchronize_rcu();
}
