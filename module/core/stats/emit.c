// SPDX-License-Identifier: GPL-2.0
/* Sets the statistics up, and hands single events to those that want them. */
#include "core/stats/emit.h"

int nc_stats_init(void)
{
	return nc_counters_init() ?: nc_processes_init() ?: nc_slow_init() ?: nc_slowest_init();
}

static noinline void nc_emit_detail(const struct nc_event *event)
{
	struct nc_detail detail;

	nc_detail_fill(&detail, event);
	if (nc_slow_wants(event))
		nc_slowest_add(&detail, nc_slow_add(&detail));
	nc_trace_add(event, &detail);
}

/* By value, so that the record leaves its registers only on the way here. */
void nc_emit_rare(struct nc_event event)
{
	nc_subjects_record(&event);
	if (nc_slow_wants(&event) || nc_trace_wants(&event))
		nc_emit_detail(&event);
}
