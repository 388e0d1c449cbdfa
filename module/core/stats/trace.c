// SPDX-License-Identifier: GPL-2.0
/* Defines the tracepoints, and fires those that an event belongs to. */
#include <linux/perf_event.h>

#include "compat/tasks.h"
#include "core/stats/detail.h"

/*
 * perf would credit each sample to the function that fires it, which is always nc_trace_add(). As a
 * uprobe does, we give it the user's registers instead, where the thread has any.
 */
static __always_inline void nc_fetch_regs(struct pt_regs *regs)
{
	if (nc_has_user_code(current))
		*regs = *task_pt_regs(current);
	else
		perf_fetch_caller_regs(regs);
}

#define perf_fetch_caller_regs nc_fetch_regs

#define CREATE_TRACE_POINTS
#include "core/stats/trace.h"

#define NC_FIRE(name, belongs) ((belongs) ? trace_##name(detail) : (void)0);

void nc_trace_add(const struct nc_event *event, const struct nc_detail *detail)
{
	NC_TRACEPOINTS(NC_FIRE, event)
}
