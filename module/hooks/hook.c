// SPDX-License-Identifier: GPL-2.0
/* What all kinds of hook share: attaching, the gate, and the reason for a failure. */
#include <linux/rcupdate.h>

#include "hooks/hook.h"

bool nc_armed __read_mostly;

int nc_hook_fail(struct nc_hook *hook, int err, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsnprintf(hook->why, sizeof(hook->why), format, args);
	va_end(args);
	return err;
}

int nc_hook_attach(struct nc_hook *hook)
{
	int err;

	hook->via = NULL;
	err = hook->kind->attach(hook);
	hook->attached = !err;
	return err;
}

void nc_hook_detach(struct nc_hook *hook)
{
	if (hook->kind->detach)
		hook->kind->detach(hook);
	hook->attached = false;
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
