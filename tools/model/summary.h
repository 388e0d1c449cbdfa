/* SPDX-License-Identifier: GPL-2.0 */
/* The sums that every report, finding and comparison starts from. */
#ifndef NC_MODEL_SUMMARY_H
#define NC_MODEL_SUMMARY_H

#include "model/snapshot.h"

#define BALANCER "numa_misplaced"
#define BALANCING_NOT_BUILT (-1)

/* Whether a figure can be had: it depends on a probe. */
enum figure {
	FIGURE_FAULTS, FIGURE_THP, FIGURE_WAITS, FIGURE_HINTS, FIGURE_OUTCOMES, FIGURE_CALLS,
	FIGURE_ROUTES, FIGURE_SCANS, FIGURE_PTES, FIGURE_SKIPS, FIGURE_TASKS, FIGURE_PHASES,
	NR_FIGURES
};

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
	bool has[NR_FIGURES];

	u64 faults, fault_ns;
	u64 thp_allocs, thp_ns;
	u64 waits, wait_ns;

	u64 hints, hints_local;
	u64 hints_homeless;	/* on CPUs whose node has no memory */

	/* The ledger: stall_ns is the sum of the next four. */
	u64 stall_ns;
	u64 hint_ns, followup_ns, scan_ns, outside_ns;
	u64 in_fault_ns;	/* part of hint_ns */
	u64 offcpu_ns;		/* part of hint_ns + followup_ns */

	u64 pages, balancer_pages, compaction_pages;
	u64 crossed_pages, pingpong_pages;
	u64 failed_pages;
	u64 lost;
};

struct reason_sum {
	u64 pages, folios, total_ns;
};

void summarize(struct summary *summary, const struct snapshot *window);
const char *figure_missing(const struct snapshot *window, enum figure figure);
void sum_faults(struct latency *sum, const struct snapshot *window, const char *prefix,
		const char *size);
struct reason_sum sum_moves(const struct snapshot *window, const char *reason, s64 src, s64 dst);
u64 pages_moved(const struct snapshot *window, const char *reason);
u64 sum_stayed(const struct snapshot *window, const char *stage, const char *cause);
bool node_has_memory(const struct snapshot *window, s64 node);
u64 count_memory_nodes(const struct snapshot *window);

/* A figure counts only hint faults that could have been local. */
static inline u64 hints_at_home(const struct summary *summary)
{
	return summary->hints - summary->hints_homeless;
}

#endif
