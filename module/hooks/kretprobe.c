// SPDX-License-Identifier: GPL-2.0
/* Whole calls, through kretprobes. They trap, so they suit rare functions only. */
#include <linux/slab.h>

#include "core/base.h"
#include "hooks/clock.h"
#include "hooks/source.h"

#ifdef CONFIG_KRETPROBES

struct nc_return {
	struct kretprobe probe;
	struct nc_hook *hook;
};

/* Returns the hook, having entered it, or NULL. */
static struct nc_hook *nc_enter(struct kretprobe_instance *instance)
{
	struct kretprobe *probe = get_kretprobe(instance);
	struct nc_hook *hook;

	/* Unregistering clears it, and then waits for this handler. */
	if (!probe)
		return NULL;
	hook = container_of(probe, struct nc_return, probe)->hook;
	return nc_hook_enter(hook) ? hook : NULL;
}

static int nc_on_call(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	struct nc_hook *hook = nc_enter(instance);

	if (hook) {
		if (hook->on_call)
			hook->on_call();
		nc_hook_exit();
	}
	/* A call that begins before the gate opens may end after that. */
	if (!hook || hook->timed)
		*(u64 *)instance->data = nc_now();
	return 0;
}

static int nc_on_return(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	struct nc_hook *hook = nc_enter(instance);

	if (hook) {
		hook->on_return(hook->timed ? nc_since(*(u64 *)instance->data, nc_now()) : 0,
				regs_return_value(regs));
		nc_hook_exit();
	}
	return 0;
}

static int nc_kretprobe_attach(struct nc_hook *hook)
{
	struct nc_return *ret = kzalloc(sizeof(*ret), GFP_KERNEL);
	int err = -ENOMEM;

	if (ret) {
		ret->hook = hook;
		ret->probe.kp.symbol_name = hook->symbol;
		ret->probe.entry_handler = nc_on_call;
		ret->probe.handler = nc_on_return;
		ret->probe.data_size = sizeof(u64);
		/* From 6.7 the kernel keeps room for all of them on each CPU. */
		ret->probe.maxactive = max(64U, num_possible_cpus()) * (hook->sleeps ? 4 : 1);
		err = register_kretprobe(&ret->probe);
	}
	if (!err) {
		hook->data = ret;
		return 0;
	}
	kfree(ret);
	if (err == -ENOENT)
		return nc_hook_fail(hook, err, "%s is missing or inlined", hook->symbol);
	return nc_hook_fail(hook, err, "a kretprobe failed with error %d", err);
}

static u64 nc_kretprobe_missed(const struct nc_hook *hook)
{
	const struct nc_return *ret = hook->data;

	/* kprobes counts these without a lock. */
	return data_race(ret->probe.nmissed + ret->probe.kp.nmissed);
}

static void nc_kretprobe_detach(struct nc_hook *hook)
{
	struct nc_return *ret = hook->data;

	unregister_kretprobe(&ret->probe);
	kfree(ret);
	hook->data = NULL;
}

const struct nc_source nc_kretprobe_source = {
	.name = "kretprobe",
	.attach = nc_kretprobe_attach,
	.detach = nc_kretprobe_detach,
	.missed = nc_kretprobe_missed,
	.silence = nc_kprobes_silence,
};

#else

const struct nc_source nc_kretprobe_source = { .name = "kretprobe", .lacks = "CONFIG_KRETPROBES" };

#endif
