// SPDX-License-Identifier: GPL-2.0
/* Tracepoints. Those that we need are not exported, so they are found by name. */
#include <linux/tracepoint.h>

#include "hooks/source.h"

#ifdef CONFIG_TRACEPOINTS

static void nc_match_tracepoint(struct tracepoint *tracepoint, void *data)
{
	struct nc_hook *hook = data;

	if (!strcmp(tracepoint->name, hook->symbol))
		hook->data = tracepoint;
}

static int nc_tracepoint_attach(struct nc_hook *hook)
{
	int err;

	for_each_kernel_tracepoint(nc_match_tracepoint, hook);
	/* Without its prototype in the headers, no callback was built. */
	if (!hook->data || !hook->on_trace)
		return nc_hook_fail(hook, -ENOENT, "the kernel has no tracepoint %s", hook->symbol);
	err = tracepoint_probe_register(hook->data, hook->on_trace, hook);
	if (err)
		return nc_hook_fail(hook, err, "a tracepoint failed with error %d", err);
	return 0;
}

static void nc_tracepoint_detach(struct nc_hook *hook)
{
	tracepoint_probe_unregister(hook->data, hook->on_trace, hook);
}

const struct nc_source nc_tracepoint_source = {
	.name = "tracepoint",
	.attach = nc_tracepoint_attach,
	.detach = nc_tracepoint_detach,
	.finish = tracepoint_synchronize_unregister,
};

#else

const struct nc_source nc_tracepoint_source = {
	.name = "tracepoint",
	.lacks = "CONFIG_TRACEPOINTS",
};

#endif
