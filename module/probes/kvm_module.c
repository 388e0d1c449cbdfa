// SPDX-License-Identifier: GPL-2.0
/*
 * ftrace forgets the hooks in a module that goes, but keeps their addresses in our filter,
 * where they could meet the next module. So the probes on guests come and go with KVM.
 * The vendor's part, which runs the guests, is the last to come and the first to go.
 */
#include <linux/module.h>

#include "probes/control.h"
#include "probes/kvm_module.h"

static const char *const nc_vendors[] = { "kvm_amd", "kvm_intel" };

static int nc_on_module(struct notifier_block *block, unsigned long state, void *data)
{
	/* The other vendor's module may be tried, and then goes without having come alive. */
	static bool starting[ARRAY_SIZE(nc_vendors)];
	const struct module *module = data;
	int vendor = match_string(nc_vendors, ARRAY_SIZE(nc_vendors), module->name);

	if (vendor < 0)
		return NOTIFY_DONE;
	if (state == MODULE_STATE_LIVE)
		nc_control_renew(nc_guest_probes, NULL);
	else if (state == MODULE_STATE_GOING && !starting[vendor])
		nc_control_renew(nc_guest_probes, "a loaded KVM");
	starting[vendor] = state == MODULE_STATE_COMING;
	return NOTIFY_OK;
}

static struct notifier_block nc_watcher = { .notifier_call = nc_on_module };

int nc_kvm_watch(void)
{
	return register_module_notifier(&nc_watcher);
}

void nc_kvm_unwatch(void)
{
	unregister_module_notifier(&nc_watcher);
}
