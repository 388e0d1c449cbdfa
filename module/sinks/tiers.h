/* SPDX-License-Identifier: GPL-2.0 */
/* Which moves are between memory tiers. */
#ifndef NC_SINKS_TIERS_H
#define NC_SINKS_TIERS_H

#include <linux/jump_label.h>
#include <linux/swap.h>

#include "compat/tiers.h"
#include "core/event.h"

DECLARE_STATIC_KEY_FALSE(nc_tiers_key);

void nc_tiers_init(void);

/* On a machine that can have none, each test here is a no-op instruction. */
static __always_inline bool nc_may_have_tiers(void)
{
	return static_branch_unlikely(&nc_tiers_key);
}

/* Whether @event may be of a move between tiers. */
static __always_inline bool nc_tiers_want(const struct nc_event *event)
{
	return (event->origin == NC_MIGRATION || event->origin == NC_UNTIMED_MIGRATION) &&
	       nc_may_have_tiers();
}

static __always_inline bool nc_may_promote(int src)
{
	return nc_may_have_tiers() && !node_state(src, N_CPU);
}

/* For a move of the balancer's. Every tier with CPUs counts as the top. */
static inline bool nc_promotes(const struct nc_event *event)
{
	return event->src != NUMA_NO_NODE && nc_may_promote(event->src) &&
	       nc_tier_of(event->src) != nc_tier_of(event->dst);
}

static inline enum nc_demoter nc_demoter(void)
{
	return current_is_kswapd() ? NC_BY_KSWAPD : NC_BY_PROCESS;
}

#endif
