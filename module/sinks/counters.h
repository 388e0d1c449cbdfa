/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The machine's counters and histograms: per CPU where events are frequent, and
 * per node or node pair where a copy for each CPU would not scale. All are u64
 * and only grow. Records reach them through histograms.c or plain.h. What takes no
 * time and has no payer needs no record, and a probe counts it here itself.
 */
#ifndef NC_SINKS_COUNTERS_H
#define NC_SINKS_COUNTERS_H

#include <linux/atomic.h>
#include <linux/cache.h>
#include <linux/nodemask.h>
#include <linux/percpu.h>

#include "core/buckets.h"
#include "core/dues.h"
#include "core/thread.h"

/* Only the hint classes have a large size; its rows follow those of the classes. */
#define NC_FAULT_ROWS (NC_CLASSES + NC_HINT_CLASSES)
/* A CPU has its own for the frequent ones. */
#define NC_CPU_ROWS NC_ABORTED

struct nc_hist {
	u64 total_ns;
	u64 buckets[NC_BUCKETS];
};

/* Events that have causes. Their total time is the sum of those. */
struct nc_explained {
	u64 causes[NC_CAUSES];
	u64 buckets[NC_BUCKETS];
};

struct nc_fault_row {
	u64 offcpu_count;	/* faults during which the thread was switched out */
	u64 offcpu_ns;		/* their whole latency */
	struct nc_explained times;
};

struct nc_chore_row {
	u64 count;
	u64 causes[NC_CAUSES];
};

struct nc_reason_row {
	u64 calls;
	u64 failed_pages;
	u64 thp_failed;		/* huge pages that could not be moved whole */
	u64 thp_split;		/* those that were split, to move the parts */
	u64 futile_ns;		/* in calls that placed no folio */
	u64 unplaced_pages;	/* moved, says vmstat, but seen on no route */
	u64 uncounted_pages;	/* seen on a route, but not in vmstat */
	u64 notifier_ns;
	u64 phase_ns[NC_PHASES];
};

/* The part of a CPU's counters that is summed over the whole machine. */
struct nc_totals {
	struct nc_amount kinds[NC_KINDS + 1];	/* the last takes faults that have none */
	u64 unfinished_faults;	/* ended in a signal or an error, timed or not */
	u64 untimed_faults;	/* ended, with no known start */
	u64 untimed_hints;	/* hint faults outside a timed fault */
	u64 untimed_thp;	/* huge first touches outside one */
	u64 guest_hints;	/* guests' faults of those two sorts */
	u64 guest_thp;
	u64 in_fault_ns;	/* the balancer's migrations, inside the host's timed faults */
	u64 in_guest_ns;	/* inside guests' */
	u64 outside_ns[NC_CAUSES];	/* and outside both */
	struct nc_amount demotions[NC_DEMOTERS];	/* they count pages */
	u64 ptes;		/* marked by the scanner */
	u64 pingpong_sampled;	/* moves that met a sampling set */
	u64 skips[NC_SKIPS];	/* scans that passed over a mapping or a task */
	u64 lost[NC_LOSSES];
	struct nc_reason_row reasons[NC_REASONS];
	struct nc_chore_row throttles, collapses;
	u64 collapsed_pages;
	u64 splits[NC_TRIGGERS][2];	/* of a THP's mapping, and of the page itself */
};

/* A CPU's own part of the pair of some node and its own, for what is frequent there. */
struct nc_inflow {
	struct nc_hist moves;	/* the balancer's, of base pages */
	u64 stayed_pages[NC_STAGES][NC_OBSTACLES];
	u64 pingpong_pages;
} ____cacheline_aligned;

struct nc_cpu {
	int node;
	struct nc_thread *last_slot;	/* the probes', which look for both at once */
	u64 *ordinary_ns;		/* the counters under which nc_telling puts such a fault */
	struct nc_amount *ordinary_kind;
	u64 *hints;			/* by memory node; they follow the inflows */
	struct nc_tab tab;
	struct nc_totals totals;
	struct nc_fault_row faults[NC_CPU_ROWS];
	struct nc_inflow inflows[];	/* by node, up to NC_INFLOWS */
};

struct nc_node {
	/* The rare rows, and faults that began here and ended on another node. */
	struct nc_fault_row faults[NC_FAULT_ROWS];
	struct nc_fault_row guest_faults[NC_FAULT_ROWS];
	struct nc_hist moves[NC_REASONS][2];
	struct nc_explained scans;
};

struct nc_route {
	u64 pages;
	u64 folios;
	u64 total_ns;
};

struct nc_fate_row {
	u64 pages[NC_FATES];
	u64 variance;
};

struct nc_pair {
	struct nc_route routes[NC_REASONS];
	u64 stayed_pages[NC_STAGES][NC_OBSTACLES];
	u64 task_moves[NC_TASK_MOVES];
	u64 pingpong_pages;
	u64 tier_return_pages;	/* went back to the tier they had left, but to another node */
	struct nc_fate_row fates[2];	/* of base and of large folios */
	u64 buckets[NC_BUCKETS];	/* the routes have their total time */
} ____cacheline_aligned;

DECLARE_PER_CPU(struct nc_cpu *, nc_cpus);
extern struct nc_node *nc_nodes;
extern struct nc_pair *nc_pairs;

int nc_counters_init(void);
void nc_counters_exit(void);
void nc_counters_tell(void);

void nc_sum_totals(struct nc_totals *sum);
void nc_sum_faults(struct nc_fault_row *sum, int node, unsigned int row);
void nc_sum_moves(struct nc_hist *sum, unsigned int reason, bool large);
void nc_sum_scans(struct nc_explained *sum);
void nc_sum_pair(struct nc_pair *sum, int src, int dst);
u64 nc_sum_hints(int cpu_node, int memory_node);

/* Preemption must be off. */
static inline struct nc_cpu *nc_this_cpu(void)
{
	return __this_cpu_read(nc_cpus);
}

static inline struct nc_totals *nc_this_totals(void)
{
	return &nc_this_cpu()->totals;
}

static inline unsigned int nc_fault_row_index(enum nc_class class, bool large)
{
	return class < NC_HINT_CLASSES && large ? NC_CLASSES + class : class;
}

static inline struct nc_pair *nc_pair(unsigned int src, unsigned int dst)
{
	return &nc_pairs[src * nr_node_ids + dst];
}

/* This CPU's own part of that pair, if it has one. */
static __always_inline struct nc_inflow *nc_inflow(unsigned int src, unsigned int dst)
{
	struct nc_cpu *cpu = nc_this_cpu();

	return nc_is_inflow(src, dst, cpu->node) ? &cpu->inflows[src] : NULL;
}

/* For a counter that other CPUs, or an interrupt, may write too. */
static inline void nc_add_shared(u64 *counter, u64 n)
{
	atomic64_add(n, (atomic64_t *)counter);
}

static __always_inline void nc_explained_add(struct nc_explained *times,
					     const struct nc_delays *delays, u64 ns)
{
	nc_add(&times->buckets[nc_bucket(ns)], 1);
	nc_causes_add(times->causes, delays, ns);
}

/* Enters @count events that took @total_ns together. */
static inline void nc_hist_add_shared(struct nc_hist *hist, unsigned int bucket, u64 total_ns,
				      u64 count)
{
	nc_add_shared(&hist->buckets[bucket], count);
	nc_add_shared(&hist->total_ns, total_ns);
}

static inline void nc_lose(enum nc_loss loss)
{
	nc_add_shared(&nc_this_totals()->lost[loss], 1);
}

#endif
