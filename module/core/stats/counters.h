/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A ledger's counters and histograms: per CPU where events are frequent, and
 * per node or node pair where a copy for each CPU would not scale. All are u64
 * and only grow. Records reach them through count.h. What takes no time and has
 * no payer needs no record, and a probe counts it here itself.
 */
#ifndef NC_CORE_STATS_COUNTERS_H
#define NC_CORE_STATS_COUNTERS_H

#include <linux/atomic.h>
#include <linux/cache.h>
#include <linux/nodemask.h>
#include <linux/percpu.h>

#include "core/buckets.h"
#include "core/stats/batch.h"
#include "core/stats/draw.h"
#include "core/tables.h"
#include "subjects.h"

/* Only the hint classes have a large size; its rows follow those of the classes. */
#define NC_FAULT_ROWS (NC_CLASSES + NC_HINT_CLASSES)
#define NC_CPU_ROWS (NC_HINT_CLASSES + 2)

/* A CPU has rows of its own for the faults that are frequent and quick. NC_CPU_ROWS for others. */
static __always_inline unsigned int nc_cpu_row(unsigned int row)
{
	if (row == NC_MINOR || row == NC_FOLLOWUP)
		return NC_HINT_CLASSES + (row == NC_MINOR);
	return row < NC_HINT_CLASSES ? row : NC_CPU_ROWS;
}

struct nc_hist {
	u64 total_ns;
	u64 buckets[NC_BUCKETS];
};

/* For events that have causes. Their total time is the sum of those. */
struct nc_cause_hist {
	u64 causes[NC_CAUSES];
	u64 buckets[NC_BUCKETS];
};

/* A CPU's own histograms end at 1 ms, which halves their size. Otherwise they are as those two. */
#define NC_QUICK_SHIFT 20
#define NC_QUICK_BUCKETS (((NC_QUICK_SHIFT - NC_MIN_SHIFT) << NC_SUB_BITS) + 1)
#define nc_is_quick(event) ((event)->ns < BIT_ULL(NC_QUICK_SHIFT))

struct nc_quick_moves {
	u64 total_ns;
	u64 buckets[NC_QUICK_BUCKETS];
};

struct nc_quick_faults {
	u64 causes[NC_CAUSES];
	u64 buckets[NC_QUICK_BUCKETS];
};

struct nc_fault_row {
	struct nc_cause_hist times;
	u64 offcpu_count;	/* faults during which the thread was switched out */
	u64 offcpu_ns;		/* their whole latency */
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
	u64 others_pages;	/* a scope's, on its routes, that threads outside it moved */
};

/* The part of a CPU's counters that is summed over all CPUs. */
struct nc_totals {
	struct nc_amount kinds[NC_KINDS];
	u64 unfinished_faults;	/* ended in a signal or an error, timed or not */
	u64 untimed_faults;	/* ended, with no known start */
	u64 untimed_hints;	/* hint faults outside a timed fault */
	u64 untimed_thp;	/* huge first touches outside one */
	u64 guest_hints;	/* guests' faults of those two sorts */
	u64 guest_thp;
	u64 in_fault_ns;	/* the balancer's migrations, inside the host's timed faults */
	u64 in_guest_ns;	/* inside guests' */
	u64 outside_ns[NC_CAUSES];	/* and outside both */
	u64 lost[NC_LOSSES];
	struct nc_reason_row reasons[NC_REASONS];

	NC_SUBJECTS_STATE(totals)
};

/* What is counted for a pair of nodes beside its moves. Any context may add, atomically. */
struct nc_pair_counts {
	u64 stayed_pages[NC_STAGES][NC_OBSTACLES];

	NC_SUBJECTS_STATE(pair)
};

struct nc_route {
	u64 pages;
	u64 folios;
	u64 total_ns;
};

struct nc_pair {
	struct nc_route routes[NC_REASONS];
	struct nc_pair_counts counts;
	u64 buckets[NC_BUCKETS];	/* the routes have their total time */
} ____cacheline_aligned;

/* A CPU's own part of the pair from some node to its own, which is where the balancer moves. */
struct nc_cpu_route {
	struct nc_quick_moves moves;	/* the balancer's, of base pages */
	struct nc_pair_counts counts;
};

/* What has left a batch. The lock also protects its payer, and nests outside that of a set of rows. */
struct nc_flushed {
	raw_spinlock_t lock;
	struct nc_cgroup cgroup;	/* of the batch's payer, which may have no row */
	struct nc_batch_counts counts;
};

struct nc_cpu {
	int node;
	struct nc_thread *cached_slot;	/* the probes need it along with the counters */
	struct nc_cpu_route *routes;	/* by source node, up to NC_CPU_ROUTES */
	u64 *hints;			/* by memory node */
	const struct nc_ledger *ledger;
	struct nc_draw draw;		/* only the machine's is used */
	struct nc_batch batch;
	struct nc_quick_faults first_touches;	/* minor faults of that kind, which no other count has */
	struct nc_totals totals;
	struct nc_quick_faults faults[2][NC_CPU_ROWS];	/* the host's, and the guests' */
	struct nc_flushed flushed;
};

struct nc_node {
	/* Of the host and of guests: all that began here, and for which a CPU has no row. */
	struct nc_fault_row faults[2][NC_FAULT_ROWS];
	struct nc_cause_hist scans;
	struct nc_hist moves[NC_REASONS][2];
	u64 calls[NC_REASONS][4];	/* by &nc_migration_record.sizes, unless that is 0 */
};

/*
 * All that is counted for one set of threads. The machine has a ledger, and so has each scope
 * that a reader has opened. An event goes into the machine's and those of its thread's scopes.
 */
struct nc_ledger {
	unsigned int bit;		/* of its scope, or 0 */
	struct nc_tables *tables;	/* that hold the rest */
	struct nc_cpu __percpu *cpus;
	struct nc_node *nodes;
	struct nc_pair *pairs;
	struct nc_set *sets;		/* of processes */
	struct nc_slow_log *slow_log;
	struct nc_slowest *slowest;
};

extern struct nc_ledger nc_machine;
/* By the number of their bits, or NULL. A grace period passes before one is freed. */
extern struct nc_ledger *nc_scopes[NC_SCOPES];

int nc_counters_alloc(struct nc_ledger *ledger);
int nc_counters_init(void);
void nc_counters_exit(void);
struct nc_cpu *nc_cpu_after(const struct nc_cpu *cpu, unsigned int scopes);

void nc_cause_hist_add_shared(struct nc_cause_hist *hist, const struct nc_delays *delays, u64 ns);
void nc_fault_row_add_shared(struct nc_fault_row *row, const struct nc_delays *delays, u64 ns,
			     bool offcpu);

u64 nc_hist_count(const u64 *buckets);

/* Each of these adds to @sum, and may sleep. */
void nc_sum_totals(const struct nc_ledger *ledger, struct nc_totals *sum);
void nc_sum_faults(const struct nc_ledger *ledger, struct nc_fault_row *sum, int node,
		   bool guests, unsigned int row);
void nc_sum_first_touches(const struct nc_ledger *ledger, struct nc_cause_hist *sum);
void nc_sum_moves(const struct nc_ledger *ledger, struct nc_hist *sum, unsigned int reason,
		  bool large);

/* These need no cleared sum. */
void nc_read_pair(const struct nc_ledger *ledger, struct nc_pair *sum, int src, int dst);
u64 nc_read_hints(const struct nc_ledger *ledger, int cpu_node, int memory_node);

#define nc_cpu_of(ledger, cpu) per_cpu_ptr((ledger)->cpus, cpu)

/* Here and below, preemption must be off. */
static inline struct nc_cpu *nc_this_cpu(void)
{
	return this_cpu_ptr(nc_machine.cpus);
}

static __always_inline struct nc_cpu *nc_next_cpu(const struct nc_cpu *cpu, unsigned int scopes)
{
	return unlikely(scopes) ? nc_cpu_after(cpu, scopes) : NULL;
}

/* Over this CPU's counters in the machine's ledger, and then in those of the @scopes. */
#define nc_for_each_part(cpu, scopes) \
	for ((cpu) = nc_this_cpu(); (cpu); (cpu) = nc_next_cpu(cpu, scopes))
#define nc_any_scope() (nc_subjects_ask(has_scopes) ? BIT(NC_SCOPES) - 1 : 0)
#define nc_scopes_of(task) (nc_subjects_ask(has_scopes) ? nc_subjects_ask(scopes_of, task) : 0)
#define nc_own_scopes() (nc_subjects_ask(may_be_scoped) ? nc_subjects_ask(scopes_of, current) : 0)
#define nc_for_each_own_part(cpu) nc_for_each_part(cpu, nc_own_scopes())

/* Adds to a @member of the totals, or of a pair's counts, in each ledger of the current thread. */
#define nc_count(member, n) ({					\
	struct nc_cpu *cpu_;					\
								\
	nc_for_each_own_part(cpu_)				\
		nc_add(&cpu_->totals.member, n);		\
})
#define nc_count_pair(src, dst, member, n) ({					\
	struct nc_cpu *cpu_;							\
										\
	nc_for_each_own_part(cpu_)						\
		nc_add_shared(&nc_pair_counts(cpu_, src, dst)->member, n);	\
})

static inline struct nc_pair *nc_pair(const struct nc_ledger *ledger, unsigned int src,
				      unsigned int dst)
{
	return &ledger->pairs[src * nr_node_ids + dst];
}

static __always_inline struct nc_pair_counts *nc_pair_counts(struct nc_cpu *cpu, unsigned int src,
							     unsigned int dst)
{
	return nc_is_cpu_route(src, dst, cpu->node) ? &cpu->routes[src].counts :
						      &nc_pair(cpu->ledger, src, dst)->counts;
}

/* For a counter that other CPUs, or an interrupt, may write too. */
static inline void nc_add_shared(u64 *counter, u64 n)
{
	atomic64_add(n, (atomic64_t *)counter);
}

static inline void nc_lose(enum nc_loss loss)
{
	nc_add_shared(&nc_this_cpu()->totals.lost[loss], 1);
}

#endif
