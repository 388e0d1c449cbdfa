/* SPDX-License-Identifier: GPL-2.0 */
/* The probes on causes, a table for each file, and the releases of locks that they note. */
#ifndef NC_CAUSES_PROBES_H
#define NC_CAUSES_PROBES_H

#include "causes/delay.h"
#include "causes/holder.h"
#include "core/probes/threads.h"

extern struct nc_probe nc_sleep_probes[], nc_span_probes[], nc_kind_probes[];

/* On while the end of a sleep for being above memory.high will be seen. */
DECLARE_STATIC_KEY_FALSE(nc_penalty_key);

int nc_frames_init(void);
u16 nc_find_sleep_site(void);

int nc_releases_init(void);

/* @lock is an rw_semaphore; a page's lock goes by the task that waits for it. */
void nc_note_release(const void *lock, u64 now_ns);
void nc_pass_release_on(const struct task_struct *waiter, const struct nc_lock_wait *wait);
struct nc_holder nc_find_holder(const struct task_struct *task, const struct nc_lock_wait *wait);

#endif
