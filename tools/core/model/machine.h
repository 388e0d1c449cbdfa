/* SPDX-License-Identifier: GPL-2.0 */
/* What a window says of the machine's nodes, tiers and settings, and of the moves between nodes. */
#ifndef NC_MODEL_MACHINE_H
#define NC_MODEL_MACHINE_H

#include "core/model/snapshot.h"

#define BALANCING_NOT_BUILT (-1)
#define THP_NOT_BUILT "not built"

#define PATH_DEMOTION "/sys/kernel/mm/numa/demotion_enabled"

/* The bits of kernel.numa_balancing. */
enum { MODE_NORMAL = 1, MODE_TIERING = 2 };

bool node_has_memory(const struct snapshot *window, s64 node);
s64 tier_of(const struct snapshot *window, s64 node);
bool node_is_slow(const struct snapshot *window, s64 node);
bool is_refused_promotion(const struct snapshot *window, const struct stayed_row *row);
struct phrase slow_nodes(const struct snapshot *window);
struct phrase thp_exceptions(const struct machine_row *machine);
struct phrase describe_balancing(s64 mode);
struct phrase describe_scope(const struct snapshot *window);
struct phrase describe_machine(const struct snapshot *window);

static inline bool mode_has(const struct snapshot *window, s64 bit)
{
	return GET(window, machine)->balancing > 0 && GET(window, machine)->balancing & bit;
}

/* An old recording does not say, and the kernel demotes nothing while it is off. */
static inline bool demotion_is_off(const struct snapshot *window)
{
	return same(GET(window, machine)->demotion, "off");
}

/* Two of the kernel's reasons. */
#define BALANCER "numa_misplaced"
#define DEMOTION "demotion"

struct snapshot on_route(const struct snapshot *window, enum table_id table, s64 src, s64 dst);
u64 pages_between(const struct snapshot *window, s64 src, s64 dst);
u64 pages_in_all(const struct snapshot *window, const char *reason);
u64 pages_moved(const struct snapshot *window, const char *reason);
u64 time_of_moves(const struct snapshot *window, const char *reason);
const char *describe_sampling(const struct snapshot *window);
struct latency latency_of_reason(const struct snapshot *window, const struct latency_row *row);
struct latency latency_of_pair(const struct snapshot *window, const struct snapshot *totals,
			       const struct pair_row *pair);

#endif
