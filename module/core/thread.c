// SPDX-License-Identifier: GPL-2.0
/* The end of a scan, and the end of the thread itself. */
#include "core/fault.h"
#include "core/hint.h"

/* The scanner returned after @ns. @thread is NULL where it has no slot. */
void nc_scan_finish(struct nc_thread *thread, u64 ns)
{
	nc_emit(&(struct nc_event) {
		.origin = NC_SCAN,
		.ns = ns,
		.pages = thread ? thread->scanned_ptes : 0,
		.src = NUMA_NO_NODE,
		.dst = NUMA_NO_NODE,
	});
	if (thread)
		thread->scanned_ptes = 0;
}

/* The thread is gone, so what is still open will never end. */
void nc_thread_finish(struct nc_thread *thread)
{
	if (nc_fault_is_open(thread))
		nc_fault_abandon(thread);
	nc_hint_settle(thread);
}
