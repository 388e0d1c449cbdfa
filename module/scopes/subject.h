/* SPDX-License-Identifier: GPL-2.0 */
/* Scopes: a reader's own ledger for one process, a cgroup's subtree, or its own descendants. */
#ifndef NC_SCOPES_SUBJECT_H
#define NC_SCOPES_SUBJECT_H

#include <linux/jump_label.h>
#include <linux/percpu.h>

#include "compat/tasks.h"
#include "core/subject.h"

struct nc_scopes_thread {};
struct nc_scopes_process {};
struct nc_scopes_totals {};
struct nc_scopes_pair {};

DECLARE_STATIC_KEY_FALSE(nc_scopes_key);
/* A random number, which changes whenever a scope is given its members. */
extern u64 nc_scopes_salt;
/* The key of the last thread on this CPU that was found to be in no scope. */
DECLARE_PER_CPU(u64, nc_outsider);

int nc_scopes_add_files(void);
unsigned int nc_scopes_search(const struct task_struct *task);

static __always_inline bool nc_scopes_are_open(void)
{
	return static_branch_unlikely(&nc_scopes_key);
}

/* A task is in the same scopes for as long as this stays the same. */
static __always_inline u64 nc_member_key(const struct task_struct *task)
{
	return READ_ONCE(nc_scopes_salt) + task->start_time + ((u64)task->pid << 40) +
	       nc_cgroups_stamp(task);
}

static __always_inline bool nc_may_be_member(void)
{
	return nc_scopes_are_open() && __this_cpu_read(nc_outsider) != nc_member_key(current);
}

static const struct nc_subject nc_scopes_subject __maybe_unused = {
	.add_files = nc_scopes_add_files,
	.may_be_scoped = nc_may_be_member,
	.has_scopes = nc_scopes_are_open,
	.scopes_of = nc_scopes_search,
};

#endif
