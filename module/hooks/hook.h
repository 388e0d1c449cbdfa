/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A hook has a function called when the kernel does something. It says where and
 * of what type; the mechanism is a source's business (see source.h).
 */
#ifndef NC_HOOKS_HOOK_H
#define NC_HOOKS_HOOK_H

#include <linux/preempt.h>
#include <linux/types.h>

#define NC_NAME_LEN 48
#define NC_MAX_FUNCTIONS 8
#define NC_ANSWER_BITS 6

/**
 * enum nc_hook_type - what a hook sees
 * @NC_ENTRY: a function's entry, with its arguments
 * @NC_RETURN: a function's return, with the call's duration and result; it traps
 * @NC_TRACEPOINT: a tracepoint, with its own prototype
 * @NC_FAULT_EVENTS: perf's page-fault events, as the entry of __perf_sw_event()
 * @NC_HOOK_TYPES: their number
 */
enum nc_hook_type { NC_ENTRY, NC_RETURN, NC_TRACEPOINT, NC_FAULT_EVENTS, NC_HOOK_TYPES };

/**
 * struct nc_hook - one place in the kernel, and what to call there
 * @type: what it sees
 * @symbol: the function or tracepoint; an entry hook takes a list, and needs one of it
 * @on_entry: for entries and fault events
 * @on_caller: in place of that: gets the address that the call will return to
 * @on_call: for returns, or NULL: the call begins, and its return will be seen
 * @on_return: for returns
 * @on_trace: for tracepoints; gets the hook first, and must use nc_gated()
 * @timed: for returns: @on_return needs the duration, and else gets 0
 * @sleeps: for returns: the function often sleeps, so many calls are in flight at once
 * @start: for fault events, or NULL: while that hook is attached, it reports the starts
 * @attached: is attached
 * @gate: the values of nc_armed under which it is called
 * @fired: has been called since the module was loaded
 * @via: the source that delivers its events, or last did
 * @failure: the reason that it could not be attached
 * @missed: events that its source dropped, before it was last attached
 * @data: belongs to the source
 * @functions: the addresses of the built-in functions in @symbol; fixed before ftrace calls any
 * @nr_functions: their number
 *
 * Callbacks run with preemption off, as RCU readers, and only while the hook's gate is open.
 */
struct nc_hook {
	enum nc_hook_type type;
	const char *symbol;
	void (*on_entry)(const unsigned long *args);
	void (*on_caller)(unsigned long caller);
	void (*on_call)(void);
	void (*on_return)(u64 ns, long result);
	void *on_trace;
	const struct nc_hook *start;
	bool timed;
	bool sleeps;
	bool attached;
	unsigned int gate;
	unsigned int fired;
	const struct nc_source *via;
	char failure[80];
	u64 missed;
	void *data;
	unsigned long functions[NC_MAX_FUNCTIONS];
	unsigned int nr_functions;
};

/**
 * struct nc_callers - the functions that a hook looks for among its callers
 * @names: a list; a function matches if its name has one of them in it, whatever its suffix
 * @answers: for recent addresses: the address, shifted over the answer's bit
 */
struct nc_callers {
	const char *names;
	unsigned long answers[1 << NC_ANSWER_BITS];
};

__printf(3, 4) int nc_hook_fail(struct nc_hook *hook, int err, const char *format, ...);
const char *nc_next_name(const char *list, char *name);
void nc_name_function(char *name, unsigned long address);
bool nc_name_has(const char *function, const char *names);
bool nc_is_among(struct nc_callers *callers, unsigned long address);

static inline bool nc_start_is_hooked(const struct nc_hook *hook)
{
	return hook->start && hook->start->attached;
}

/*
 * Hooks attach and detach one by one, but must come and go at one instant, or a probe would
 * see an event begin whose end it misses. So this is 1 and 2 in turn. A hook's gate has the
 * present bit while it is on, and is given the other one if it is to be on after the change.
 */
extern unsigned int nc_armed;

/* As a bool, the field would cost a probe one more instruction. */
static __always_inline bool nc_hook_has_fired(const struct nc_hook *hook)
{
	return READ_ONCE(hook->fired);
}

static __always_inline bool nc_hook_enter(struct nc_hook *hook)
{
	preempt_disable_notrace();
	if (unlikely(!(READ_ONCE(nc_armed) & READ_ONCE(hook->gate)))) {
		preempt_enable_notrace();
		return false;
	}
	if (unlikely(!nc_hook_has_fired(hook)))
		WRITE_ONCE(hook->fired, true);
	nc_old_rcu_lock();
	return true;
}

/* Without a preemption count this is only a barrier, which would prevent a tail call. */
static __always_inline void nc_hook_exit(void)
{
	nc_old_rcu_unlock();
	if (IS_ENABLED(CONFIG_PREEMPT_COUNT))
		preempt_enable_notrace();
}

/* Evaluates @call inside @hook's gate, if that is open. */
#define nc_gated(hook, call) (nc_hook_enter(hook) ? ((call), nc_hook_exit()) : (void)0)

#endif
