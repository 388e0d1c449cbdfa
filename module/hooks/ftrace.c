// SPDX-License-Identifier: GPL-2.0
/*
 * Function entries, through ftrace. All share one ftrace_ops: before 6.3 arm64
 * tests every registered ops on every hit, so each more would slow each fault.
 */
#include <linux/hash.h>

#include "hooks/source.h"

#ifdef NC_FTRACE_PASSES_ARGS

#define NC_MAX_HOOKS 64
#define NC_SITE_BITS 9
#define NC_SITES BIT(NC_SITE_BITS)

/* ftrace takes names and reports addresses. A site's hook is looked up on its first hit. */
static struct nc_site {
	unsigned long ip;
	struct nc_hook *hook;
} nc_sites[NC_SITES] __read_mostly;

static struct nc_hook *nc_hooks[NC_MAX_HOOKS];
static unsigned int nc_nr_hooks;
static struct ftrace_ops nc_ops;
static struct ftrace_hash __rcu *nc_empty_filter;
static bool nc_registered;
static int nc_ops_err;

static noinline struct nc_hook *nc_hook_at(unsigned long ip)
{
	char wanted[NC_NAME_LEN], name[NC_NAME_LEN];
	const char *list;
	unsigned int i;

	snprintf(wanted, sizeof(wanted), "%ps", (void *)ip);
	/* A module's name may follow. */
	strreplace(wanted, ' ', '\0');
	for (i = 0; i < nc_nr_hooks; i++)
		for (list = nc_hooks[i]->symbol; (list = nc_next_name(list, name));)
			if (!strcmp(name, wanted))
				return nc_hooks[i];
	return NULL;
}

static struct nc_hook *nc_find_site(unsigned long ip)
{
	unsigned int i;

	for (i = 0; i < NC_SITES; i++) {
		struct nc_site *site = &nc_sites[(hash_32(ip, NC_SITE_BITS) + i) % NC_SITES];
		unsigned long owner = READ_ONCE(site->ip) ?: cmpxchg(&site->ip, 0, ip) ?: ip;

		if (owner != ip)
			continue;
		/* CPUs that race here store the same answer. */
		if (!READ_ONCE(site->hook))
			WRITE_ONCE(site->hook, nc_hook_at(ip));
		return READ_ONCE(site->hook);
	}
	return NULL;
}

static __always_inline void nc_call(struct nc_hook *hook, struct ftrace_regs *regs)
{
	NC_FTRACE_ARGS(args, regs);

	if (nc_gate_enter()) {
		hook->on_entry(args);
		nc_hook_exit();
	}
}

static noinline void nc_find_and_call(unsigned long ip, struct ftrace_regs *regs)
{
	struct nc_hook *hook = nc_find_site(ip);

	if (!hook)
		return;
	WRITE_ONCE(hook->fired, true);
	nc_call(hook, regs);
}

/* A callback calls no hooked function. What listens to a tracepoint may, but not endlessly. */
static void notrace nc_on_entry(unsigned long ip, unsigned long parent_ip,
				struct ftrace_ops *ops, struct ftrace_regs *regs)
{
	struct nc_site *site = &nc_sites[hash_32(ip, NC_SITE_BITS)];
	struct nc_hook *hook = READ_ONCE(site->hook);

	if (likely(READ_ONCE(site->ip) == ip && hook))
		nc_call(hook, regs);
	else
		nc_find_and_call(ip, regs);
}

/* In the round after a failed commit, hooks fail with the commit's error. */
static void nc_ftrace_begin(bool after_failure)
{
	memset(nc_sites, 0, sizeof(nc_sites));
	nc_nr_hooks = 0;
	if (after_failure)
		return;
	/* Without PERMANENT, kernel.ftrace_enabled=0 would silence the hooks unnoticed. */
	nc_ops = (struct ftrace_ops) {
		.func = nc_on_entry,
		.flags = NC_FTRACE_SAVE_ARGS | NC_FTRACE_NO_GUARD | FTRACE_OPS_FL_PERMANENT,
	};
	nc_ops_err = ftrace_set_filter(&nc_ops, NULL, 0, 1);
	nc_empty_filter = nc_ops.local_hash.filter_hash;
}

static int nc_ftrace_attach(struct nc_hook *hook)
{
	const char *list = hook->symbol;
	char name[NC_NAME_LEN];
	bool found = false;
	int err = nc_ops_err;

	if (WARN_ON_ONCE(nc_nr_hooks == NC_MAX_HOOKS))
		err = -ENOSPC;
	if (err == -EBUSY)
		return nc_hook_fail(hook, err,
				    "ftrace is off; try: sysctl kernel.ftrace_enabled=1");
	while (!err && (list = nc_next_name(list, name))) {
		err = ftrace_set_filter(&nc_ops, name, strlen(name), 0);
		found |= !err;
		if (err == -EINVAL)
			err = 0;
	}
	if (err)
		return nc_hook_fail(hook, err, "ftrace failed with error %d", err);
	if (!found)
		return nc_hook_fail(hook, -ENOENT, "%.40s is missing, inlined or not traceable",
				    hook->symbol);
	nc_hooks[nc_nr_hooks++] = hook;
	return 0;
}

static int nc_ftrace_commit(void)
{
	if (!nc_nr_hooks)
		return 0;
	/*
	 * An empty filter hooks every function, and ftrace_set_filter() reports
	 * success when it cannot allocate an entry.
	 */
	if (nc_ops.local_hash.filter_hash == nc_empty_filter)
		nc_ops_err = -ENOMEM;
	else
		nc_ops_err = register_ftrace_function(&nc_ops);
	nc_registered = !nc_ops_err;
	return nc_ops_err;
}

static void nc_ftrace_finish(void)
{
	/* This waits for preempted callbacks too, as nc_ops is not in the core kernel. */
	if (nc_registered)
		unregister_ftrace_function(&nc_ops);
	nc_registered = false;
	if (nc_ops.func)
		nc_ftrace_free_filter(&nc_ops);
	memset(&nc_ops, 0, sizeof(nc_ops));
}

const struct nc_source nc_ftrace_source = {
	.name = "ftrace",
	.begin = nc_ftrace_begin,
	.attach = nc_ftrace_attach,
	.commit = nc_ftrace_commit,
	.finish = nc_ftrace_finish,
};

#else

const struct nc_source nc_ftrace_source = {
	.name = "ftrace",
	.lacks = IS_ENABLED(CONFIG_DYNAMIC_FTRACE) ? "CONFIG_DYNAMIC_FTRACE_WITH_REGS" :
						     "CONFIG_DYNAMIC_FTRACE",
};

#endif
