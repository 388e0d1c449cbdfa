// SPDX-License-Identifier: GPL-2.0
/*
 * Function entries, through ftrace. All share one ftrace_ops: before 6.3 arm64
 * tests every registered ops on every hit, and each takes grace periods to remove.
 */
#include "hooks/attach.h"
#include "hooks/source.h"

#ifdef NC_FTRACE_PASSES_ARGS

#define NC_MAX_HOOKS 64
#define NC_HOMES 512
/* A site is at its home, or in the next free place. A hook may have several. */
#define NC_SITES (NC_HOMES + 2 * NC_MAX_HOOKS)

typedef void nc_on_entry_t(const unsigned long *args);

/* ftrace does not say where a function's site is, so its hook is looked up on its first hit. */
struct nc_site {
	unsigned long ip;		/* set last */
	nc_on_entry_t *on_entry;
};

/*
 * The sites whose gates are open, for each value of nc_armed. &ftrace_ops.private is the
 * present table, or the empty one while nc_armed changes.
 */
static struct nc_site nc_sites[2][NC_SITES] __read_mostly, nc_no_sites[NC_SITES];

/* All hooks that nc_ops has had since it was set up, and NULL. */
static struct nc_hook *nc_hooks[NC_MAX_HOOKS + 1];
static struct ftrace_ops nc_ops;
static bool nc_registered;
static int nc_ops_err;

static noinline struct nc_hook *nc_hook_named_at(unsigned long ip)
{
	char wanted[NC_NAME_LEN], name[NC_NAME_LEN];
	struct nc_hook *hook;
	const char *list;
	unsigned int i;

	nc_name_function(wanted, ip);
	for (i = 0; (hook = READ_ONCE(nc_hooks[i])); i++)
		for (list = hook->symbol; (list = nc_next_name(list, name));)
			if (!strcmp(name, wanted))
				return hook;
	return NULL;
}

/* Each hit comes here while its gate is shut, or if its hook wants its caller. */
static struct nc_hook *nc_hook_at(unsigned long ip)
{
	struct nc_hook *hook;
	unsigned int i, j;

	for (i = 0; (hook = READ_ONCE(nc_hooks[i])); i++)
		for (j = 0; j < hook->nr_functions; j++)
			if (ip - hook->functions[j] <= NC_MAX_SITE_OFFSET)
				return hook;
	return nc_hook_named_at(ip);
}

static __always_inline struct nc_site *nc_home(struct nc_site *sites, unsigned long ip)
{
	return sites + ip / 16 % NC_HOMES;
}

static __always_inline bool nc_site_is(const struct nc_site *site, unsigned long ip)
{
	/* Pairs with the release in nc_enter_site(). */
	return smp_load_acquire(&site->ip) == ip;
}

/* Two CPUs that race here may both enter the site, which does no harm. */
static void nc_enter_site(struct nc_site *sites, unsigned long ip, nc_on_entry_t *on_entry)
{
	struct nc_site *site = nc_home(sites, ip);

	for (; site < sites + NC_SITES && !nc_site_is(site, ip); site++) {
		if (!cmpxchg(&site->on_entry, NULL, on_entry)) {
			/* Pairs with the acquire in nc_site_is(). */
			smp_store_release(&site->ip, ip);
			break;
		}
	}
}

static nc_on_entry_t *nc_find_site(struct nc_site *sites, unsigned long ip)
{
	struct nc_site *site = nc_home(sites, ip);

	for (; site < sites + NC_SITES && READ_ONCE(site->on_entry); site++)
		if (nc_site_is(site, ip))
			return READ_ONCE(site->on_entry);
	return NULL;
}

static __always_inline void nc_call(nc_on_entry_t *on_entry, struct ftrace_regs *regs)
{
	NC_FTRACE_ARGS(args, regs);

	on_entry(args);
}

static noinline void nc_find_and_call(unsigned long ip, unsigned long parent_ip,
				      struct ftrace_regs *regs)
{
	unsigned int armed = READ_ONCE(nc_armed);
	nc_on_entry_t *on_entry = nc_find_site(nc_sites[armed - 1], ip);
	struct nc_hook *hook = on_entry ? NULL : nc_hook_at(ip);

	if (hook && READ_ONCE(hook->gate) & armed) {
		if (!READ_ONCE(hook->fired))
			WRITE_ONCE(hook->fired, true);
		on_entry = hook->on_entry;
		if (on_entry)
			nc_enter_site(nc_sites[armed - 1], ip, on_entry);
		else
			hook->on_caller(parent_ip);
	}
	if (on_entry)
		nc_call(on_entry, regs);
}

/*
 * To find a site in &ftrace_ops.private is to pass its gate.
 *
 * ftrace asks a callback to guard against calling itself without end. This one cannot:
 *
 * 1. A probe calls only the module's own code, raw spinlocks, clocks, the unwinder and
 *    snprintf(), and none of those is hooked or takes a fault. The exception is a probe that
 *    ends an event: it may take and release mmap_lock, and it fires our tracepoints, and so
 *    runs whatever listens to them.
 * 2. A listener has preemption off. So it can neither migrate nor scan, and may touch user
 *    memory only with page faults disabled, which the probes on faults pass over.
 * 3. The probes that either can still reach, as by waking a semaphore's waiter, end no
 *    event, and so are the last by 1.
 *
 * An interrupt is bound by 2 as well. A guard would cost each site a dozen instructions.
 */
static void notrace nc_on_entry(unsigned long ip, unsigned long parent_ip,
				struct ftrace_ops *ops, struct ftrace_regs *regs)
{
	const struct nc_site *site;

	preempt_disable_notrace();
	nc_old_rcu_lock();
	site = nc_home(READ_ONCE(ops->private), ip);
	if (likely(nc_site_is(site, ip)) || nc_site_is(++site, ip))
		nc_call(READ_ONCE(site->on_entry), regs);
	else
		nc_find_and_call(ip, parent_ip, regs);
	nc_hook_exit();
}

static void nc_ftrace_arm(bool armed)
{
	/* Nobody has looked at the other table since the last flip. */
	if (!armed)
		memset(nc_sites[2 - nc_armed], 0, sizeof(nc_sites[0]));
	WRITE_ONCE(nc_ops.private, armed ? nc_sites[nc_armed - 1] : nc_no_sites);
}

static int nc_filter_function(unsigned long address, bool remove)
{
	int offset, err = -EINVAL;

	for (offset = 0; offset <= NC_MAX_SITE_OFFSET && err == -EINVAL; offset += 4)
		err = ftrace_set_filter_ip(&nc_ops, address + offset, remove, 0);
	return err;
}

/*
 * Adds @hook's functions to the filter, or removes them. -EINVAL means that none is traceable.
 * Those in a module have no known address, and need ftrace's slow search by name.
 */
static int nc_filter(const struct nc_hook *hook, bool remove)
{
	char removal[NC_NAME_LEN + 1] = "!", *pattern = removal + !remove;
	const char *list = hook->symbol;
	int i, err, result = -EINVAL;

	for (i = 0; i < hook->nr_functions; i++) {
		err = nc_filter_function(hook->functions[i], remove);
		if (err && err != -EINVAL)
			return err;
		result = err ? result : 0;
	}
	if (!result)
		return 0;
	while ((list = nc_next_name(list, removal + 1))) {
		err = ftrace_set_filter(&nc_ops, pattern, strlen(pattern), 0);
		if (err && err != -EINVAL)
			return err;
		result = err ? result : 0;
	}
	return result;
}

/*
 * An empty filter hooks every function, and ftrace_set_filter() reports success when it cannot
 * allocate an entry. So one that is known to be there stays, whichever others come and go.
 */
static int nc_anchor_filter(void)
{
	int err = ftrace_set_filter(&nc_ops, NULL, 0, 1);
	struct ftrace_hash __rcu *empty = nc_ops.local_hash.filter_hash;
	static struct nc_hook anchor = { NC_ENTRY, "kernel_halt" };
	static bool searched;

	if (!searched) {
		nc_hook_declare(&anchor);
		nc_find_functions();
		searched = true;
	}
	err = err ?: nc_filter(&anchor, false);
	return err ?: nc_ops.local_hash.filter_hash == empty ? -ENOMEM : 0;
}

/* In the round after a failed commit, hooks fail with the commit's error. */
static void nc_ftrace_begin(bool after_failure)
{
	if (after_failure || nc_registered)
		return;
	/* Without PERMANENT, kernel.ftrace_enabled=0 would silence the hooks unnoticed. */
	nc_ops = (struct ftrace_ops) {
		.func = nc_on_entry,
		.private = nc_no_sites,
		.flags = NC_FTRACE_SAVE_ARGS | NC_FTRACE_NO_GUARD | FTRACE_OPS_FL_PERMANENT,
	};
	nc_ops_err = nc_anchor_filter();
}

static int nc_ftrace_attach(struct nc_hook *hook)
{
	struct nc_hook **place = nc_hooks;
	int err = nc_ops_err;

	while (*place && *place != hook)
		place++;
	if (WARN_ON_ONCE(place == nc_hooks + NC_MAX_HOOKS))
		err = -ENOSPC;
	if (err == -EBUSY)
		return nc_hook_fail(hook, err,
				    "ftrace is off; try: sysctl kernel.ftrace_enabled=1");
	err = err ?: nc_filter(hook, false);
	if (err == -EINVAL && !nc_ops_err)
		return nc_hook_fail(hook, -ENOENT, "%.40s is missing, inlined or not traceable",
				    hook->symbol);
	if (err)
		return nc_hook_fail(hook, err, "ftrace failed with error %d", err);
	WRITE_ONCE(*place, hook);
	hook->data = &nc_ops;
	return 0;
}

static int nc_ftrace_commit(void)
{
	if (nc_registered || !nc_hooks[0])
		return 0;
	nc_ops_err = register_ftrace_function(&nc_ops);
	nc_registered = !nc_ops_err;
	return nc_ops_err;
}

/*
 * If this fails, the site stays patched, and each hit turns back at the gate. The list of
 * exceptions is no way to do it: on 6.1, a second change to that corrupts ftrace's records.
 */
static void nc_unpatch(struct nc_hook *hook)
{
	nc_filter(hook, true);
	hook->data = NULL;
}

static void nc_ftrace_finish(void)
{
	struct nc_hook **hook;
	bool in_use = false;

	for (hook = nc_hooks; *hook; hook++)
		in_use |= (*hook)->attached;
	for (hook = nc_hooks; in_use && *hook; hook++)
		if (!(*hook)->attached && (*hook)->data)
			nc_unpatch(*hook);
	if (in_use)
		return;
	/* This waits for preempted callbacks too, as nc_ops is not in the core kernel. */
	if (nc_registered)
		unregister_ftrace_function(&nc_ops);
	if (nc_ops.func)
		nc_ftrace_free_filter(&nc_ops);
	memset(&nc_ops, 0, sizeof(nc_ops));
	memset(nc_hooks, 0, sizeof(nc_hooks));
	nc_registered = false;
}

const struct nc_source nc_ftrace_source = {
	.name = "ftrace",
	.begin = nc_ftrace_begin,
	.attach = nc_ftrace_attach,
	.commit = nc_ftrace_commit,
	.arm = nc_ftrace_arm,
	.finish = nc_ftrace_finish,
};

#else

const struct nc_source nc_ftrace_source = {
	.name = "ftrace",
	.lacks = IS_ENABLED(CONFIG_DYNAMIC_FTRACE) ? "CONFIG_DYNAMIC_FTRACE_WITH_REGS" :
						     "CONFIG_DYNAMIC_FTRACE",
};

#endif
