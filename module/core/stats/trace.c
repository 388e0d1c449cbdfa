// SPDX-License-Identifier: GPL-2.0
/* Defines the tracepoints, and fires those that an event belongs to. */
#include "core/stats/detail.h"

#define CREATE_TRACE_POINTS
#include "core/stats/trace.h"

/* Each hint fault that vmstat counts is a numa_hint_fault, timed or not. */
void nc_trace_add(const struct nc_detail *detail)
{
	if (detail->hint)
		trace_numa_hint_fault(detail);
	if (detail->type == NC_FAULT)
		trace_fault(detail);
	else if (detail->type == NC_GUEST_FAULT)
		trace_guest_fault(detail);
	else if (detail->type == NC_MIGRATION || detail->type == NC_UNTIMED_MIGRATION)
		trace_migration(detail);
	else if (detail->type == NC_SCAN)
		trace_scan(detail);
}
