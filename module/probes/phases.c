// SPDX-License-Identifier: GPL-2.0
/*
 * The borders between a migration's phases. A phase lasts until the next border,
 * so the phases add up to the call; the remap begins in nc_on_folio(). The probes
 * run with preemption off, also in threads that are not migrating.
 */
#include "probes/probes.h"

static void nc_enter_phase(enum nc_phase phase)
{
	struct nc_call *call = in_task() ? nc_current_call(nc_task_find()) : NULL;

	if (!call || call->phase == phase)
		return;
	/* Reclaim for the allocation unmaps and flushes too. */
	if (phase == NC_FLUSH && call->phase != NC_UNMAP)
		return;
	nc_call_tick(call, nc_now());
	call->phase = phase;
}

#define NC_PHASE_PROBE(id, phase, symbol, needed, lacking)			\
	static void nc_on_##id(struct ftrace_regs *regs)			\
	{									\
		nc_enter_phase(phase);						\
	}									\
	struct nc_probe nc_probe_##id = {					\
		.name = #id,							\
		.groups = NC_GROUP_PHASES,					\
		.lacks = lacking,						\
		.needs = needed,						\
		.hook = { &nc_entry_hook, symbol, .on_entry = nc_on_##id },	\
	}

NC_PHASE_PROBE(phases, NC_ALLOCATE, NC_SYM_ALLOCATE, &nc_probe_routes, NULL);
NC_PHASE_PROBE(unmap, NC_UNMAP, NC_SYM_UNMAP, &nc_probe_phases, NULL);
NC_PHASE_PROBE(flush, NC_FLUSH, "try_to_unmap_flush", &nc_probe_unmap,
	       NC_BATCHED_FLUSH ? NULL : "a flush apart from the unmap");
NC_PHASE_PROBE(copy, NC_COPY, NC_SYM_COPY, &nc_probe_phases, NULL);
