/* SPDX-License-Identifier: GPL-2.0 */
/* The latest releases of contended locks, from which a lock wait's holder is found. */
#ifndef NC_SINKS_HOLDERS_H
#define NC_SINKS_HOLDERS_H

#include "core/holders.h"

int nc_holders_init(void);
void nc_holders_exit(void);

/* @lock is an rw_semaphore; a page's lock goes by the task that waits for it. */
void nc_note_release(const void *lock, u64 now_ns);
void nc_pass_release_on(const struct task_struct *waiter, const struct nc_lock_wait *wait);
struct nc_holder nc_find_holder(const struct task_struct *task, const struct nc_lock_wait *wait);

#endif
