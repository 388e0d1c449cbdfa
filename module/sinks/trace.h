/* SPDX-License-Identifier: GPL-2.0 */
/* The sink that hands single events to perf, ftrace and BPF. */
#ifndef NC_SINKS_TRACE_H
#define NC_SINKS_TRACE_H

#include "sinks/trace_events.h"

void nc_trace_add(const struct nc_story *story);

/* Each test is a no-op instruction while nobody listens. */
static __always_inline bool nc_trace_wants(const struct nc_event *event)
{
	switch (event->origin) {
	case NC_FAULT:
	case NC_GUEST_FAULT:
		if (event->origin == NC_FAULT ? trace_fault_enabled() : trace_guest_fault_enabled())
			return true;
		fallthrough;
	case NC_UNFINISHED_FAULT:
		return trace_numa_hint_fault_enabled() && event->fault.class < NC_HINT_CLASSES;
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
