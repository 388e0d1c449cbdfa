/* SPDX-License-Identifier: GPL-2.0 */
/* Memory tiers: which nodes are the slow ones, and what moved between them and the top. */
#ifndef NC_MODEL_TIERS_H
#define NC_MODEL_TIERS_H

#include "core/model/moves.h"

#define PATH_DEMOTION "/sys/kernel/mm/numa/demotion_enabled"

/* The bits of kernel.numa_balancing. */
enum { MODE_NORMAL = 1, MODE_TIERING = 2 };

void tiers_by_cpus(struct snapshot *machine);
void tiers_infer(struct snapshot *window);
bool node_is_slow(const struct snapshot *window, s64 node);
bool route_crosses_tiers(const struct snapshot *window, s64 src, s64 dst);
struct phrase slow_nodes(const struct snapshot *window);
struct tier_moves_row sum_tier_moves(const struct snapshot *window);
bool tiers_bounce_pages(const struct tier_moves_row *moves);

static inline bool mode_has(const struct snapshot *window, s64 bit)
{
	return GET(window, machine)->balancing > 0 && GET(window, machine)->balancing & bit;
}

/* An old recording does not say, and the kernel demotes nothing while it is off. */
static inline bool demotion_is_off(const struct snapshot *window)
{
	return same(GET(window, machine)->demotion, "off");
}

#endif
