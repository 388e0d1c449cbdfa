// SPDX-License-Identifier: GPL-2.0
/* The list of sinks: their set-up, and the way from a record to each. */
#include "sinks/counters.h"
#include "sinks/fates.h"
#include "sinks/histograms.h"
#include "sinks/holders.h"
#include "sinks/pingpong.h"
#include "sinks/processes.h"
#include "sinks/sinks.h"
#include "sinks/slow.h"
#include "sinks/slowest.h"
#include "sinks/tiers.h"
#include "sinks/torn.h"
#include "sinks/trace.h"

static const struct {
	int (*init)(void);
	void (*exit)(void);
} nc_sinks[] = {
	{ nc_counters_init, nc_counters_exit },
	{ nc_processes_init, nc_processes_exit },
	{ nc_pingpong_init, nc_pingpong_exit },
	{ nc_fates_init, nc_fates_exit },
	{ nc_holders_init, nc_holders_exit },
	{ nc_torn_init, nc_torn_exit },
	{ nc_slow_init, nc_slow_exit },
	{ nc_slowest_init, nc_slowest_exit },
};

static __always_inline void nc_emit_tier_move(enum nc_origin origin, u32 pages, u64 ns)
{
	struct nc_event event = { .origin = origin, .pages = pages, .ns = ns };

	nc_histograms_add(&event);
	nc_processes_add(&event);
}

static void nc_emit_tier_moves(const struct nc_event *call)
{
	if (nc_reason_demotes(call->reason))
		nc_emit_tier_move(NC_DEMOTION, call->pages, call->ns);
	else if (call->caller != NC_BY_OTHER && nc_promotes(call))
		nc_emit_tier_move(NC_PROMOTION, call->pages, call->ns);
}

/* By value, so that the record leaves its registers only on the way here. */
static noinline void nc_emit_rare(struct nc_event event)
{
	struct nc_story story;

	if (nc_tiers_want(&event))
		nc_emit_tier_moves(&event);
	if (!nc_slow_wants(&event) && !nc_trace_wants(&event))
		return;
	nc_story_tell(&story, &event);
	if (nc_slow_wants(&event))
		nc_slowest_add(&story, nc_slow_add(&story));
	nc_trace_add(&story);
}

static __always_inline void nc_emit_if_rare(const struct nc_event *event)
{
	if (nc_slow_wants(event) || nc_trace_wants(event) || nc_tiers_want(event))
		nc_emit_rare(*event);
}

/* Each sink picks what it wants. None may let the pointer escape: see pipeline.c. */
__always_inline void nc_emit(const struct nc_event *event)
{
	nc_histograms_add(event);
	nc_processes_add(event);
	nc_emit_if_rare(event);
}

static void nc_sinks_unwind(unsigned int count)
{
	while (count--)
		nc_sinks[count].exit();
}

int nc_sinks_init(void)
{
	unsigned int i;
	int err;

	nc_tiers_init();
	for (i = 0; i < ARRAY_SIZE(nc_sinks); i++) {
		err = nc_sinks[i].init();
		if (err) {
			nc_sinks_unwind(i);
			return err;
		}
	}
	return 0;
}

void nc_sinks_exit(void)
{
	nc_sinks_unwind(ARRAY_SIZE(nc_sinks));
}
