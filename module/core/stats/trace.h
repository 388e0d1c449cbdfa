/* SPDX-License-Identifier: GPL-2.0 */
/* Hands single events to perf, ftrace and BPF. */
#ifndef NC_CORE_STATS_TRACE_H
#define NC_CORE_STATS_TRACE_H

#include "core/stats/trace_events.h"

void nc_trace_add(const struct nc_detail *detail);

/* Each test is a no-op instruction while nobody listens. */
static __always_inline bool nc_trace_wants(const struct nc_event *event)
{
	switch (event->type) {
	case NC_FAULT:
	case NC_GUEST_FAULT:
		if (event->type == NC_FAULT ? trace_fault_enabled() : trace_guest_fault_enabled())
			return true;
		fallthrough;
	case NC_UNFINISHED_FAULT:
		return event->fault.class < NC_HINT_CLASSES && trace_numa_hint_fault_enabled();
	case NC_UNTIMED_HINT:
		return trace_numa_hint_fault_enabled();
	case NC_MIGRATION:
	case NC_UNTIMED_MIGRATION:
		return trace_migration_enabled();
	case NC_SCAN:
		return trace_scan_enabled();
	default:
		return false;
	}
}

#endif
