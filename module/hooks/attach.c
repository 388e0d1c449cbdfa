// SPDX-License-Identifier: GPL-2.0
/* Hands each hook to the source that serves its type. */
#include "hooks/attach.h"
#include "hooks/source.h"

static const struct nc_source *nc_sources[NC_HOOK_TYPES] = {
	[NC_RETURN] = &nc_kretprobe_source,
	[NC_TRACEPOINT] = &nc_tracepoint_source,
	[NC_FAULT_EVENTS] = &nc_perf_source,
};

#define nc_sources_call(step, ...) do {				\
	int type;						\
								\
	for (type = 0; type < NC_HOOK_TYPES; type++)		\
		if (nc_sources[type]->step)			\
			nc_sources[type]->step(__VA_ARGS__);	\
} while (0)

/* Entries go through ftrace where it passes arguments, unless @wanted says otherwise. */
int nc_hooks_init(enum nc_entries *wanted)
{
	static const struct nc_source *const sources[] = {
		[NC_BY_FTRACE] = &nc_ftrace_source,
		[NC_BY_KPROBES] = &nc_kprobe_source,
	};

	if (*wanted == NC_BY_BEST) {
		*wanted = nc_ftrace_source.lacks && !nc_kprobe_source.lacks ? NC_BY_KPROBES :
									      NC_BY_FTRACE;
	} else if (sources[*wanted]->lacks) {
		pr_err("hooks: the kernel lacks %s\n", sources[*wanted]->lacks);
		return -EOPNOTSUPP;
	}
	nc_sources[NC_ENTRY] = sources[*wanted];
	return 0;
}

bool nc_entries_trap(void)
{
	return nc_sources[NC_ENTRY] == &nc_kprobe_source;
}

void nc_hooks_begin(bool after_failure)
{
	nc_sources_call(begin, after_failure);
}

int nc_attach_through(enum nc_hook_type type, struct nc_hook *hook)
{
	const struct nc_source *source = nc_sources[type];

	if (source->lacks)
		return nc_hook_fail(hook, -EOPNOTSUPP, "the kernel lacks %s", source->lacks);
	hook->via = source;
	return source->attach(hook);
}

int nc_hook_attach(struct nc_hook *hook)
{
	int err;

	hook->via = NULL;
	err = nc_attach_through(hook->type, hook);
	hook->attached = !err;
	return err;
}

int nc_hooks_commit(void)
{
	int type, err = 0;

	for (type = 0; type < NC_HOOK_TYPES && !err; type++)
		if (nc_sources[type]->commit)
			err = nc_sources[type]->commit();
	return err;
}

/* Says whether @hook is to be on after the next flip. */
void nc_hook_plan(struct nc_hook *hook, bool on)
{
	WRITE_ONCE(hook->gate, (hook->gate & nc_armed) | (on ? nc_armed ^ 3 : 0));
}

/*
 * Callbacks test their gate with preemption off. After the first grace period they see
 * all that was prepared for them; after the second, none that has gone is running.
 */
void nc_hooks_flip(void)
{
	synchronize_rcu();
	nc_sources_call(arm, false);
	WRITE_ONCE(nc_armed, nc_armed ^ 3);
	nc_sources_call(arm, true);
	synchronize_rcu();
}

void nc_hook_detach(struct nc_hook *hook)
{
	const struct nc_source *source = nc_sources[hook->type];

	hook->missed = nc_hook_missed(hook);
	if (hook->via != source && hook->via->detach)
		hook->via->detach(hook);
	if (source->detach)
		source->detach(hook);
	hook->attached = false;
}

void nc_hooks_finish(void)
{
	nc_sources_call(finish);
}

/* For a hook that has never been attached, the source that would be tried first. */
const char *nc_hook_source_name(const struct nc_hook *hook)
{
	if (hook->via)
		return hook->via->name;
	if (hook->type == NC_FAULT_EVENTS && !nc_entries_trap())
		return nc_sources[NC_ENTRY]->name;
	return nc_sources[hook->type]->name;
}

const char *nc_hook_silence(const struct nc_hook *hook)
{
	return hook->via->silence ? hook->via->silence() : NULL;
}

u64 nc_hook_missed(const struct nc_hook *hook)
{
	return hook->missed + (hook->attached && hook->via->missed ? hook->via->missed(hook) : 0);
}
