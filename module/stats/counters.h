/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The machine's counters and histograms: per CPU where events are frequent, and
 * per node or node pair where a copy for each CPU would not scale. All are u64
 * and only grow.
 */
#ifndef NC_STATS_COUNTERS_H
#define NC_STATS_COUNTERS_H

#include <linux/atomic.h>
#include <linux/cache.h>
#include <linux/nodemask.h>
#include <linux/percpu.h>

#include "stats/buckets.h"

/* Node ids are stored in a byte. */
#define NC_MAX_NODES 256
#define NC_REASONS 14
#define NC_SKIPS 12

/* The last reason and the first skip are ours; the kernel numbers the others. */
#define NC_REASON_UNKNOWN (NC_REASONS - 1)
#define NC_SKIP_CPUSET 0

/* Each list yields an enum here, and the names in debugfs. */
#define NC_CLASS_LIST(X)							\
	X(HINT_MIGRATED, hint_migrated) X(HINT_FAILED, hint_failed)		\
	X(HINT_LOCAL, hint_local) X(HINT_REMOTE, hint_remote)			\
	X(MIGRATION_WAIT, migration_wait) X(FOLLOWUP, followup)			\
	X(THP_ALLOC, thp_alloc) X(MAJOR, major) X(MINOR, minor)
#define NC_PHASE_LIST(X)							\
	X(ALLOCATE, allocate) X(UNMAP, unmap) X(FLUSH, flush) X(COPY, copy) X(REMAP, remap)
#define NC_STAGE_LIST(X) X(REFUSED, refused) X(FAILED, failed)
#define NC_CAUSE_LIST(X) X(BUSY, busy) X(NODE_FULL, node_full) X(SHARED, shared) X(DIRTY, dirty)
#define NC_TASK_MOVE_LIST(X) X(TASK_MOVE, move) X(TASK_SWAP, swap) X(TASK_STICK, stick)
#define NC_LOSS_LIST(X)								\
	X(FAULT_NO_SLOT, fault_no_slot) X(MIGRATION_NO_SLOT, migration_no_slot)	\
	X(HINT_UNFINISHED, hint_unfinished) X(SLOW_LOG_BUSY, slow_log_busy)

#define NC_ENUM(id, name) NC_##id,
#define NC_NAME(id, name) #name,

enum nc_class { NC_CLASS_LIST(NC_ENUM) NC_CLASSES };
enum nc_phase { NC_PHASE_LIST(NC_ENUM) NC_PHASES };
enum nc_stage { NC_STAGE_LIST(NC_ENUM) NC_STAGES };
enum nc_cause { NC_CAUSE_LIST(NC_ENUM) NC_CAUSES };
enum nc_task_move { NC_TASK_MOVE_LIST(NC_ENUM) NC_TASK_MOVES };
enum nc_loss { NC_LOSS_LIST(NC_ENUM) NC_LOSSES };

/* Only the hint classes have a large size; its rows follow those of the classes. */
#define NC_HINT_CLASSES (NC_HINT_REMOTE + 1)
#define NC_FAULT_ROWS (NC_CLASSES + NC_HINT_CLASSES)

struct nc_hist {
	u64 total_ns;
	u64 buckets[NC_BUCKETS];
};

struct nc_fault_row {
	u64 offcpu_count;
	u64 offcpu_ns;
	struct nc_hist hist;
};

struct nc_reason_row {
	u64 calls;
	u64 failed_pages;
	u64 thp_failed;
	u64 thp_split;
	u64 futile_ns;		/* in calls that placed no folio */
	u64 unplaced_pages;	/* moved, says vmstat, but seen on no route */
	u64 uncounted_pages;	/* seen on a route, but not in vmstat */
	u64 phase_ns[NC_PHASES];
};

/* The part of a CPU's counters that is summed over the whole machine. */
struct nc_totals {
	u64 unfinished_faults;
	u64 untimed_faults;
	u64 untimed_hints;
	u64 untimed_thp;
	u64 in_fault_ns;
	u64 outside_ns;
	u64 ptes;
	u64 pingpong_sampled;
	u64 skips[NC_SKIPS];
	u64 lost[NC_LOSSES];
	struct nc_reason_row reasons[NC_REASONS];
	struct nc_hist scans;
};

struct nc_cpu {
	int node;
	struct nc_fault_row faults[NC_FAULT_ROWS];
	struct nc_totals totals;
	u64 hints[];		/* by memory node */
};

struct nc_node {
	/* Faults that began on this node and ended on another. */
	struct nc_fault_row faults[NC_FAULT_ROWS];
	struct nc_hist moves[NC_REASONS][2];
};

struct nc_route {
	u64 pages;
	u64 folios;
	u64 total_ns;
};

struct nc_pair {
	struct nc_route routes[NC_REASONS];
	u64 stayed_pages[NC_STAGES][NC_CAUSES];
	u64 task_moves[NC_TASK_MOVES];
	u64 pingpong_pages;
	u64 buckets[NC_BUCKETS];	/* the routes have their total time */
} ____cacheline_aligned;

DECLARE_PER_CPU(struct nc_cpu *, nc_cpus);
extern struct nc_node *nc_nodes;
extern struct nc_pair *nc_pairs;

int nc_counters_init(void);
void nc_counters_exit(void);

void *nc_table_alloc(size_t count, size_t size, int node);
size_t nc_table_bytes(void);

void nc_sum(void *sum, const void *counters, size_t size);
void nc_sum_totals(struct nc_totals *sum);
void nc_sum_faults(struct nc_fault_row *sum, int node, unsigned int row);
void nc_sum_moves(struct nc_hist *sum, unsigned int reason, bool large);
u64 nc_sum_hints(int cpu_node, int memory_node);

/* Preemption must be off. */
static inline struct nc_cpu *nc_this_cpu(void)
{
	return __this_cpu_read(nc_cpus);
}

static inline struct nc_pair *nc_pair(unsigned int src, unsigned int dst)
{
	return &nc_pairs[src * nr_node_ids + dst];
}

/* For a counter with one writer at a time, which readers load without a lock. */
static inline void nc_add(u64 *counter, u64 n)
{
	WRITE_ONCE(*counter, *counter + n);
}

/* For a counter that other CPUs, or an interrupt, may write too. */
static inline void nc_add_shared(u64 *counter, u64 n)
{
	atomic64_add(n, (atomic64_t *)counter);
}

static inline void nc_hist_add(struct nc_hist *hist, u64 ns)
{
	nc_add(&hist->buckets[nc_bucket(ns)], 1);
	nc_add(&hist->total_ns, ns);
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
	nc_add_shared(&nc_this_cpu()->totals.lost[loss], 1);
}

#endif
