/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Attaches and detaches hooks, whatever their sources, while the others go on. The caller
 * serialises each change: begin, attach those that come, commit; plan each hook, flip;
 * detach those that have gone, finish.
 */
#ifndef NC_HOOKS_ATTACH_H
#define NC_HOOKS_ATTACH_H

#include "hooks/hook.h"

enum nc_entries { NC_BY_BEST, NC_BY_FTRACE, NC_BY_KPROBES };

int nc_hooks_init(enum nc_entries *wanted);
void nc_hook_declare(struct nc_hook *hook);
bool nc_entries_trap(void);

void nc_hooks_begin(bool after_failure);
int nc_hook_attach(struct nc_hook *hook);
int nc_hooks_commit(void);
void nc_hook_plan(struct nc_hook *hook, bool on);
void nc_hooks_flip(void);
void nc_hook_detach(struct nc_hook *hook);
void nc_hooks_finish(void);

/* For a source that builds on the one that serves @type. */
int nc_attach_through(enum nc_hook_type type, struct nc_hook *hook);

const char *nc_hook_source_name(const struct nc_hook *hook);
const char *nc_hook_silence(const struct nc_hook *hook);
u64 nc_hook_missed(const struct nc_hook *hook);
u64 nc_hooks_cpu_gaps(void);

#endif
