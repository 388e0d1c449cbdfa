/* SPDX-License-Identifier: GPL-2.0 */
/* Work outside faults: the balancer's scans, collapses into a THP, and memory.high. */
#ifndef NC_CORE_CHORES_H
#define NC_CORE_CHORES_H

#include "core/thread.h"

/* The functions that finish take a NULL @thread, for one that has no slot. */
void nc_scan_start(struct nc_thread *thread);
void nc_scan_finish(struct nc_thread *thread, u64 ns);
void nc_collapse_start(struct nc_thread *thread, const void *mm, u64 now_ns);
void nc_collapse_finish(struct nc_thread *thread, u32 pages, u64 now_ns);
void nc_throttle_start(struct nc_thread *thread, enum nc_cause cause, u64 now_ns);
void nc_throttle_finish(struct nc_thread *thread, u64 now_ns);
void nc_thp_split(const struct nc_thread *thread, enum nc_trigger syscall, bool page);

/* The scan that is under way has marked @ptes more. */
static inline void nc_scan_add(struct nc_thread *thread, u32 ptes)
{
	if (thread->chore == NC_SCAN)
		thread->scanned_ptes += ptes;
}

#endif
