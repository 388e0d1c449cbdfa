// SPDX-License-Identifier: GPL-2.0
/* Defines the tracepoints, and fires those that an event belongs to. */
#define CREATE_TRACE_POINTS
#include "sinks/trace.h"

/* Each hint fault that vmstat counts is a numa_hint_fault, timed or not. */
void nc_trace_add(const struct nc_story *story)
{
	if (story->hint)
		trace_numa_hint_fault(story);
	if (story->origin == NC_FAULT)
		trace_fault(story);
	else if (story->origin == NC_GUEST_FAULT)
		trace_guest_fault(story);
	else if (story->origin == NC_MIGRATION || story->origin == NC_UNTIMED_MIGRATION)
		trace_migration(story);
	else if (story->origin == NC_SCAN)
		trace_scan(story);
}
