// SPDX-License-Identifier: GPL-2.0
/* Defines the tracepoints, and fires those that an event belongs to. */
#include "core/stats/detail.h"

#define CREATE_TRACE_POINTS
#include "core/stats/trace.h"

#define NC_FIRE(name, belongs) ((belongs) ? trace_##name(detail) : (void)0);

void nc_trace_add(const struct nc_event *event, const struct nc_detail *detail)
{
	NC_TRACEPOINTS(NC_FIRE, event)
}
