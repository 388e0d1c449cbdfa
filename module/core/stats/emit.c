// SPDX-License-Identifier: GPL-2.0
/* Sets the statistics up, and hands single events to those that want them. */
#include "core/stats/emit.h"

/* Its tables must be freed even if this fails. */
int nc_ledger_alloc(struct nc_ledger *ledger)
{
	return nc_counters_alloc(ledger) ?: nc_processes_alloc(ledger) ?: nc_slow_alloc(ledger) ?:
	       nc_slowest_alloc(ledger);
}

int nc_stats_init(void)
{
	nc_processes_init();
	return nc_ledger_alloc(&nc_machine) ?: nc_counters_init();
}

static noinline void nc_emit_detail(const struct nc_event *event)
{
	struct nc_detail detail;
	struct nc_cpu *cpu;

	nc_detail_fill(&detail, event);
	if (nc_slow_wants(event)) {
		/* A scan comes wherever its thread happens to be. */
		if (event->type != NC_SCAN)
			nc_subjects_call(find_code, &detail.code);
		nc_for_each_own_part(cpu)
			nc_slowest_add(cpu->ledger->slowest, &detail,
				       nc_slow_add(cpu->ledger->slow_log, &detail));
	}
	nc_trace_add(event, &detail);
}

/* By value, so that the record leaves its registers only on the way here. */
void nc_emit_rare(struct nc_event event)
{
	if (nc_subjects_ask(has_scopes))
		nc_emit_in_scopes(&event);
	nc_subjects_record(&event);
	if (nc_slow_wants(&event) || nc_trace_wants(&event))
		nc_emit_detail(&event);
}
