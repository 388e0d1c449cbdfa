/* SPDX-License-Identifier: GPL-2.0 */
/* Ways to have a function called when the kernel does something. */
#ifndef NC_HOOKS_HOOK_H
#define NC_HOOKS_HOOK_H

#include <linux/preempt.h>

#include "compat.h"

struct nc_hook;

/**
 * struct nc_hook_kind - one mechanism
 * @name: what debugfs calls it
 * @attach: returns 0, or an error after nc_hook_fail()
 * @detach: undoes @attach, if nc_hooks_finish() does not do all of it
 */
struct nc_hook_kind {
	const char *name;
	int (*attach)(struct nc_hook *hook);
	void (*detach)(struct nc_hook *hook);
};

extern const struct nc_hook_kind nc_entry_hook, nc_fault_hook, nc_return_hook, nc_tracepoint_hook;

/**
 * struct nc_hook - one place in the kernel, and what to call there
 * @kind: the mechanism
 * @symbol: the function or tracepoint; an entry hook takes a list, and needs one of it
 * @on_entry: for entry hooks and the fault hook
 * @on_event: for the fault hook where ftrace cannot serve it
 * @on_return: for return hooks, with the call's duration and result
 * @on_trace: for tracepoints; gets the hook first, and must call nc_hook_enter()
 * @start: for the fault hook; while that hook is attached, it reports the starts
 * @attached: is attached
 * @fired: has been called since the module was loaded
 * @via: the mechanism in use, if it is not @kind's own
 * @why: the reason that it could not be attached
 * @missed: events that the mechanism dropped while it was last attached, and before
 * @data: belongs to the mechanism
 *
 * Callbacks run with preemption off, and only while the hooks are armed.
 */
struct nc_hook {
	const struct nc_hook_kind *kind;
	const char *symbol;
	void (*on_entry)(struct ftrace_regs *regs);
	void (*on_event)(u32 event, unsigned long address);
	void (*on_return)(u64 ns, long result);
	void *on_trace;
	const struct nc_hook *start;
	bool attached;
	bool fired;
	const char *via;
	char why[80];
	u64 missed;
	void *data;
};

/* The caller serialises these: begin, attach each, commit, arm; disarm, detach each, finish. */
void nc_hooks_begin(bool retry);
int nc_hook_attach(struct nc_hook *hook);
int nc_hooks_commit(void);
void nc_hooks_arm(bool armed);
void nc_hook_detach(struct nc_hook *hook);
void nc_hooks_finish(void);

__printf(3, 4) int nc_hook_fail(struct nc_hook *hook, int err, const char *format, ...);
u64 nc_return_missed(const struct nc_hook *hook);
u64 nc_perf_cpu_gaps(void);

extern bool nc_armed;

/*
 * Hooks attach one by one. This gate opens them all at once, so that no probe
 * sees an event begin whose end it would miss.
 */
static __always_inline bool nc_gate_enter(void)
{
	preempt_disable_notrace();
	if (likely(READ_ONCE(nc_armed)))
		return true;
	preempt_enable_notrace();
	return false;
}

static __always_inline bool nc_hook_enter(struct nc_hook *hook)
{
	if (!nc_gate_enter())
		return false;
	if (unlikely(!READ_ONCE(hook->fired)))
		WRITE_ONCE(hook->fired, true);
	return true;
}

/* Without a preemption count this is only a barrier, which would prevent a tail call. */
static __always_inline void nc_hook_exit(void)
{
	if (IS_ENABLED(CONFIG_PREEMPT_COUNT))
		preempt_enable_notrace();
}

#endif
