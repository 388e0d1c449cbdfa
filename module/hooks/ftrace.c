// SPDX-License-Identifier: GPL-2.0
/*
 * Function entries, through ftrace. All share one ftrace_ops: before 6.3 arm64
 * tests every registered ops on every hit, and each takes grace periods to remove.
 */
#include "hooks/source.h"

#ifdef NC_FTRACE_PASSES_ARGS

#define NC_MAX_HOOKS 64
#define NC_HOMES 512
/* A site is at its home, or in the next free place. A hook may have several. */
#define NC_SITES (NC_HOMES + 2 * NC_MAX_HOOKS)

typedef void nc_on_entry_t(const unsigned long *args);

/* ftrace takes names and reports addresses. A site's hook is looked up on its first hit. */
struct nc_site {
	unsigned long ip;		/* set last */
	nc_on_entry_t *on_entry;
};

/* &ftrace_ops.private is the first of these while the gate is open, and else the empty one. */
static struct nc_site nc_sites[NC_SITES] __read_mostly, nc_no_sites[NC_SITES];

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
static nc_on_entry_t *nc_enter_site(unsigned long ip)
{
	struct nc_site *site = nc_home(nc_sites, ip);
	struct nc_hook *hook = nc_hook_at(ip);

	if (!hook)
		return NULL;
	WRITE_ONCE(hook->fired, true);
	for (; site < nc_sites + NC_SITES && !nc_site_is(site, ip); site++) {
		if (!cmpxchg(&site->on_entry, NULL, hook->on_entry)) {
			/* Pairs with the acquire in nc_site_is(). */
			smp_store_release(&site->ip, ip);
			break;
		}
	}
	return hook->on_entry;
}

static nc_on_entry_t *nc_find_site(unsigned long ip)
{
	struct nc_site *site = nc_home(nc_sites, ip);

	for (; site < nc_sites + NC_SITES && READ_ONCE(site->on_entry); site++)
		if (nc_site_is(site, ip))
			return READ_ONCE(site->on_entry);
	return nc_enter_site(ip);
}

static __always_inline void nc_call(nc_on_entry_t *on_entry, struct ftrace_regs *regs)
{
	NC_FTRACE_ARGS(args, regs);

	on_entry(args);
}

static noinline void nc_find_and_call(unsigned long ip, struct ftrace_regs *regs)
{
	nc_on_entry_t *on_entry = READ_ONCE(nc_armed) ? nc_find_site(ip) : NULL;

	if (on_entry)
		nc_call(on_entry, regs);
}

/*
 * To find a site in &ftrace_ops.private is to pass the gate. A callback calls no hooked
 * function. What listens to a tracepoint may, but not endlessly.
 */
static void notrace nc_on_entry(unsigned long ip, unsigned long parent_ip,
				struct ftrace_ops *ops, struct ftrace_regs *regs)
{
	const struct nc_site *site;

	preempt_disable_notrace();
	site = nc_home(READ_ONCE(ops->private), ip);
	if (likely(nc_site_is(site, ip)) || nc_site_is(++site, ip))
		nc_call(READ_ONCE(site->on_entry), regs);
	else
		nc_find_and_call(ip, regs);
	nc_hook_exit();
}

static void nc_ftrace_arm(bool armed)
{
	WRITE_ONCE(nc_ops.private, armed ? nc_sites : nc_no_sites);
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
		.private = nc_no_sites,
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
