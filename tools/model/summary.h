/* SPDX-License-Identifier: GPL-2.0 */
/* The sums that every report, finding and comparison starts from. */
#ifndef NC_MODEL_SUMMARY_H
#define NC_MODEL_SUMMARY_H

#include "model/snapshot.h"

#define BALANCER "numa_misplaced"
#define BALANCING_NOT_BUILT (-1)

struct fault_class {
	const char *name;
	const char *label;
	enum figure figure;
};

/* Ends with an empty one. */
extern const struct fault_class fault_classes[];

struct summary {
	u64 window_ns, page_size;
	u64 memory_nodes;
	unsigned int measured;	/* figures */

	struct stall_row stall;
	u64 fault_ns, waits;
	u64 fault_causes[NC_CAUSES];
	u64 thp_allocs, thp_ns;		/* first touches that tried for a huge page */
	u64 thp_fallbacks;		/* those that got none */
	u64 thp_pages;			/* base pages in a huge one */

	u64 hints, hints_local;
	u64 hints_could_be_local;	/* without those on CPUs whose node has no memory */

	u64 pages, balancer_pages, compaction_pages;
	u64 crossed_pages, pingpong_pages;
	u64 failed_pages;
	u64 lost;
};

void summarize(struct summary *summary, const struct snapshot *window);
struct phrase figure_missing(const struct snapshot *window, enum figure figure);
struct latency sum_faults(const struct snapshot *window, const char *prefix, const char *size);
void sum_causes(u64 *sum, const struct snapshot *window, const char *class, const char *size);
u64 pages_between(const struct snapshot *window, s64 src, s64 dst);
u64 pages_moved(const struct snapshot *window, const char *reason);
bool huge_pages_dominate(const struct snapshot *window, const struct summary *summary);
u64 pages_turned_away(const struct snapshot *window, s64 node);
s64 node_of_cpu(const struct snapshot *window, s64 cpu);
bool hooks_trap(const struct snapshot *window);
bool node_has_memory(const struct snapshot *window, s64 node);

static inline bool has(const struct summary *summary, unsigned int figures)
{
	return (summary->measured & figures) == figures;
}

/* Of a process or cgroup: its stall, without the wait for a CPU where that is known. */
#define COST_OF(summary, row) (has(summary, FIGURE_COST) ? (row)->cost_ns : (row)->stall_ns)

#endif
