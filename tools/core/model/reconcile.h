/* SPDX-License-Identifier: GPL-2.0 */
/* Makes a window agree with itself, so that no part of it exceeds its whole. */
#ifndef NC_MODEL_RECONCILE_H
#define NC_MODEL_RECONCILE_H

#include "core/model/summary.h"

/* The machine's figures, and how far the processes' own total is ahead of them. */
struct cost_limits {
	struct process_total_row machine, ahead;
};

#define FIT(whole, ...) fit((u64 *[]) { __VA_ARGS__ }, ARRAY_SIZE(((u64 *[]) { __VA_ARGS__ })), whole)

void fit(u64 **parts, size_t count, u64 whole);
void fit_causes(u64 *ns, u64 whole_ns);
void cut_cost(struct process_total_row *cost, const struct cost_limits *limits);
void reconcile_machine(struct snapshot *window);
struct cost_limits reconcile_processes(struct snapshot *window, const struct summary *sum);

static inline void cap(u64 *part, u64 whole)
{
	*part = MIN(*part, whole);
}

#endif
