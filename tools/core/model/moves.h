/* SPDX-License-Identifier: GPL-2.0 */
/* The pages that moved in a window, by route and by reason. */
#ifndef NC_MODEL_MOVES_H
#define NC_MODEL_MOVES_H

#include "core/model/snapshot.h"

/* Two of the kernel's reasons. */
#define BALANCER "numa_misplaced"
#define DEMOTION "demotion"

u64 pages_between(const struct snapshot *window, s64 src, s64 dst);
u64 pages_in_all(const struct snapshot *window, const char *reason);
u64 pages_moved(const struct snapshot *window, const char *reason);
u64 time_of_moves(const struct snapshot *window, const char *reason);
const char *describe_sampling(const struct snapshot *window);
struct latency latency_of_reason(const struct snapshot *window, const struct latency_row *row);
struct latency latency_of_pair(const struct snapshot *window, const struct pair_row *pair);

#endif
