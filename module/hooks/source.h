/* SPDX-License-Identifier: GPL-2.0 */
/* A source is one mechanism for hooks. attach.c says which one serves each type. */
#ifndef NC_HOOKS_SOURCE_H
#define NC_HOOKS_SOURCE_H

#include "compat/tracing.h"
#include "hooks/hook.h"

/**
 * struct nc_source - one mechanism
 * @name: what debugfs calls it
 * @lacks: the option that this kernel was built without; then there is nothing else
 * @begin: optional; a round of @attach calls follows, perhaps after a failed @commit
 * @attach: returns 0, or an error after nc_hook_fail()
 * @commit: optional; the round is over. After an error, its hooks are detached again.
 * @arm: optional; nc_armed is about to change, or has. In between, no gate opens or shuts.
 * @detach: undoes @attach; optional where @finish does that
 * @finish: optional; the round of @detach calls is over
 * @missed: optional; the events of an attached hook that the mechanism dropped
 * @silence: optional; why the mechanism delivers nothing at present, or NULL
 *
 * A source calls a hook only inside its gate. When its last hook has been detached and @finish
 * has returned, none of its callbacks may be running, not even a preempted one.
 */
struct nc_source {
	const char *name;
	const char *lacks;
	void (*begin)(bool after_failure);
	int (*attach)(struct nc_hook *hook);
	int (*commit)(void);
	void (*arm)(bool armed);
	void (*detach)(struct nc_hook *hook);
	void (*finish)(void);
	u64 (*missed)(const struct nc_hook *hook);
	const char *(*silence)(void);
};

extern const struct nc_source nc_ftrace_source, nc_kprobe_source, nc_kretprobe_source,
	nc_perf_source, nc_tracepoint_source;

const char *nc_kprobes_silence(void);
void nc_find_functions(void);

#endif
