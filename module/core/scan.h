/* SPDX-License-Identifier: GPL-2.0 */
/* A run of the balancer's scanner. Its hook times it, so it has no start here. */
#ifndef NC_CORE_SCAN_H
#define NC_CORE_SCAN_H

#include "core/thread.h"

void nc_scan_finish(struct nc_thread *thread, u64 ns);

/* The scan that is under way has marked @ptes more. */
static inline void nc_scan_add(struct nc_thread *thread, u32 ptes)
{
	thread->scanned_ptes += ptes;
}

#endif
