/* SPDX-License-Identifier: GPL-2.0 */
/* Times loads from a buffer. */
#ifndef NC_COLLECT_LOADS_H
#define NC_COLLECT_LOADS_H

#include "nodes/buffer.h"
#include "core/model/schema.h"

struct cpus {
	int *ids;
	size_t count;
};

int loads_run_on(int cpu);
__must_check struct error *loads_measure(struct node_cost_row *cost, const struct buffer *buffer,
					 const struct cpus *cpus, u64 budget_ns);

#endif
