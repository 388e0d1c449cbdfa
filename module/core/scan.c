// SPDX-License-Identifier: GPL-2.0
/* Makes the record of a scan. */
#include "core/scan.h"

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
