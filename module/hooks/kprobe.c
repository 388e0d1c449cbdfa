// SPDX-License-Identifier: GPL-2.0
/*
 * Function entries, through kprobes, for kernels whose ftrace passes no arguments.
 * Each hit traps. Unlike a kretprobe, a kprobe keeps nothing for a call in flight,
 * so no number of threads can exhaust it.
 */
#include <linux/slab.h>

#include "hooks/source.h"

#ifdef CONFIG_KPROBES

#define NC_MAX_KPROBES 96

struct nc_kprobe {
	struct kprobe probe;
	struct nc_hook *hook;
	char name[NC_NAME_LEN];
};

static struct kprobe *nc_kprobes[NC_MAX_KPROBES];
static unsigned int nc_nr_kprobes;

static struct nc_kprobe *nc_kprobe_of(struct kprobe *probe)
{
	return container_of(probe, struct nc_kprobe, probe);
}

static int nc_on_hit(struct kprobe *probe, struct pt_regs *regs)
{
	struct nc_hook *hook = nc_kprobe_of(probe)->hook;

	NC_KPROBE_ARGS(args, regs);

	nc_gated(hook, hook->on_caller ? hook->on_caller(nc_kprobe_caller(regs)) :
					 hook->on_entry(args));
	return 0;
}

static int nc_add_kprobe(struct nc_hook *hook, const char *name)
{
	struct nc_kprobe *kprobe;
	int err;

	if (WARN_ON_ONCE(nc_nr_kprobes == NC_MAX_KPROBES))
		return -ENOSPC;
	kprobe = kzalloc(sizeof(*kprobe), GFP_KERNEL);
	if (!kprobe)
		return -ENOMEM;
	memcpy(kprobe->name, name, NC_NAME_LEN);
	kprobe->hook = hook;
	kprobe->probe.symbol_name = kprobe->name;
	kprobe->probe.pre_handler = nc_on_hit;
	err = register_kprobe(&kprobe->probe);
	if (err)
		kfree(kprobe);
	else
		nc_kprobes[nc_nr_kprobes++] = &kprobe->probe;
	return err;
}

/* Removes all but the first @kept, and waits for their handlers. */
static void nc_remove_kprobes(unsigned int kept)
{
	unregister_kprobes(nc_kprobes + kept, nc_nr_kprobes - kept);
	while (nc_nr_kprobes > kept)
		kfree(nc_kprobe_of(nc_kprobes[--nc_nr_kprobes]));
}

/* debugfs has a switch for all kprobes, and no module may read it. So this one is tried. */
static struct kprobe nc_canary_probe;
static bool nc_has_canary, nc_canary_was_hit;

static noinline void nc_canary(void)
{
	barrier();
}

static int nc_on_canary(struct kprobe *probe, struct pt_regs *regs)
{
	WRITE_ONCE(nc_canary_was_hit, true);
	return 0;
}

static int nc_add_canary(void)
{
	int err;

	nc_canary_probe = (struct kprobe) { .addr = (void *)nc_canary, .pre_handler = nc_on_canary };
	err = register_kprobe(&nc_canary_probe);
	nc_has_canary = !err;
	return err;
}

const char *nc_kprobes_silence(void)
{
	WRITE_ONCE(nc_canary_was_hit, false);
	nc_canary();
	if (!nc_has_canary || READ_ONCE(nc_canary_was_hit))
		return NULL;
	return "kprobes are off; try: echo 1 >/sys/kernel/debug/kprobes/enabled";
}

static int nc_kprobe_attach(struct nc_hook *hook)
{
	int err = nc_has_canary ? 0 : nc_add_canary();
	unsigned int before = nc_nr_kprobes;
	const char *list = hook->symbol;
	char name[NC_NAME_LEN];

	while (!err && (list = nc_next_name(list, name))) {
		err = nc_add_kprobe(hook, name);
		if (err == -ENOENT)
			err = 0;
	}
	if (err)
		nc_remove_kprobes(before);
	if (err == -EINVAL)
		return nc_hook_fail(hook, err, "%.40s is barred to kprobes", hook->symbol);
	if (err)
		return nc_hook_fail(hook, err, "a kprobe failed with error %d", err);
	if (nc_nr_kprobes == before)
		return nc_hook_fail(hook, -ENOENT, "%.40s is missing or inlined", hook->symbol);
	return 0;
}

/* A kprobe is skipped when it is hit inside another's handler. */
static u64 nc_kprobe_missed(const struct nc_hook *hook)
{
	unsigned int i;
	u64 missed = 0;

	for (i = 0; i < nc_nr_kprobes; i++)
		if (nc_kprobe_of(nc_kprobes[i])->hook == hook)
			/* kprobes counts these without a lock. */
			missed += data_race(nc_kprobes[i]->nmissed);
	return missed;
}

static void nc_kprobe_finish(void)
{
	unsigned int i, kept = 0;

	for (i = 0; i < nc_nr_kprobes; i++) {
		if (nc_kprobe_of(nc_kprobes[i])->hook->attached) {
			swap(nc_kprobes[kept], nc_kprobes[i]);
			kept++;
		}
	}
	nc_remove_kprobes(kept);
	if (kept || !nc_has_canary)
		return;
	unregister_kprobe(&nc_canary_probe);
	nc_has_canary = false;
}

const struct nc_source nc_kprobe_source = {
	.name = "kprobe",
	.attach = nc_kprobe_attach,
	.finish = nc_kprobe_finish,
	.missed = nc_kprobe_missed,
	.silence = nc_kprobes_silence,
};

#else

const struct nc_source nc_kprobe_source = { .name = "kprobe", .lacks = "CONFIG_KPROBES" };

#endif
