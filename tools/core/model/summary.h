/* SPDX-License-Identifier: GPL-2.0 */
/* The sums that every report, finding and comparison starts from. */
#ifndef NC_MODEL_SUMMARY_H
#define NC_MODEL_SUMMARY_H

#include "core/model/machine.h"

struct fault_class {
	const char *name;
	const char *label;
	enum figure figure;
	const char *guest_label;	/* if it has another there */
};

/* Ends with an empty one. */
extern const struct fault_class fault_classes[];

enum whose { HOST = 1, GUESTS = 2, EVERYONE = HOST | GUESTS };

/* The host's faults and the guests' have rows of one layout, in tables that are neighbours. */
#define for_each_fault(row, window, whose)						\
	for (enum table_id table_ = TABLE_fault + ((whose) == GUESTS);			\
	     table_ <= TABLE_guest_fault - ((whose) == HOST); table_++)			\
		for_each_row_as(struct fault_row, row, window, table_)

#define for_each_class(class) \
	for (const struct fault_class *class = fault_classes; class->name; class++)

/* What may lead a report. Of equals, the first does. */
enum cost { COST_BALANCING, COST_WAITS, COST_THROTTLING, COST_FAULTS, COST_CALLS, NR_COSTS };

struct summary {
	u64 window_ns, page_size;
	u64 memory_nodes;
	u64 measured;	/* figures */

	u64 costs[NR_COSTS];	/* in ns */
	struct stall_row stall;
	struct untimed_row untimed;	/* without the guests' faults, which are timed */
	u64 fault_ns, waits;		/* the host's and the guests' together, as is all below */
	u64 fault_causes[NC_CAUSES];
	u64 thp_allocs, thp_ns;		/* first touches that tried for a huge page */
	u64 thp_fallbacks;		/* those that got none */
	u64 thp_pages;			/* base pages in a huge one */

	u64 hints, hints_local;
	u64 hints_could_be_local;	/* without those on CPUs whose node has no memory */
	bool top_unscanned;		/* in mode 2, where none can be */
	bool tiered;			/* the machine has a slower tier of memory */

	u64 pages, balancer_pages, compaction_pages;
	u64 crossed_pages, pingpong_pages;
	u64 failed_pages;
	u64 lost;
};

void summarize(struct summary *summary, const struct snapshot *window);
struct phrase figure_missing(const struct snapshot *window, enum figure figure);
const char *probe_failure(const struct snapshot *window, const struct probe_row *probe);
struct latency sum_faults(const struct snapshot *window, enum whose whose, const char *prefix,
			  const char *size);
const char *describe_main_cause(const struct summary *summary, const u64 *ns);
bool uses_kprobes(const struct snapshot *window);

static inline bool has(const struct summary *summary, u64 figures)
{
	return (summary->measured & figures) == figures;
}

/* Of a process or cgroup: its stall, without the wait for a CPU where that is known. */
#define COST_OF(summary, row) (has(summary, FIGURE_COST) ? (row)->cost_ns : (row)->stall_ns)

static inline struct phrase show_mib(const struct summary *summary, u64 pages)
{
	return text_mib(pages * summary->page_size);
}

#endif
