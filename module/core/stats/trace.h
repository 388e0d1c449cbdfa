/* SPDX-License-Identifier: GPL-2.0 */
/* Hands single events to perf, ftrace and BPF. */
#ifndef NC_CORE_STATS_TRACE_H
#define NC_CORE_STATS_TRACE_H

#include "core/stats/trace_events.h"

/* Each tracepoint, and whether @event belongs to it. */
#define NC_TRACEPOINTS(X, event)			\
	X(numa_hint_fault, nc_is_hint(event))		\
	X(fault, (event)->type == NC_FAULT)		\
	X(guest_fault, (event)->type == NC_GUEST_FAULT)	\
	X(migration, nc_is_migration(event))		\
	X(scan, (event)->type == NC_SCAN)

/* Each test is a no-op instruction while nobody listens. */
#define NC_IS_LISTENING(name, belongs) ((belongs) && trace_##name##_enabled()) ||
#define nc_trace_wants(event) (NC_TRACEPOINTS(NC_IS_LISTENING, event) false)

void nc_trace_add(const struct nc_event *event, const struct nc_detail *detail);

#endif
