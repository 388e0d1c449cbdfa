/* SPDX-License-Identifier: GPL-2.0 */
/* A phase lasts until the next border, so the phases add up to the call. */
#ifndef NC_PHASES_BORDER_H
#define NC_PHASES_BORDER_H

#include "core/events/migration.h"

/* Whether a sign of @phase ends the present one. If so, nc_phase_enter() follows. */
static inline bool nc_phase_is_border(struct nc_thread *thread, enum nc_phase phase)
{
	const struct nc_call *call = nc_open_call(thread);

	if (!call || !(call->flags & NC_CALL_PHASED) || call->phase == phase)
		return false;
	/* Reclaim for the allocation unmaps and flushes too. */
	return phase != NC_FLUSH || call->phase == NC_UNMAP;
}

static inline void nc_phase_enter(struct nc_thread *thread, enum nc_phase phase, u64 now_ns)
{
	nc_call_tick(thread, now_ns);
	thread->call.phase = phase;
}

#endif
