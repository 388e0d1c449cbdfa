/* SPDX-License-Identifier: GPL-2.0 */
/* Who pays: a bounded table of costs per process and cgroup. */
#ifndef NC_STATS_PROCESSES_H
#define NC_STATS_PROCESSES_H

#include <linux/sched.h>
#include <linux/spinlock.h>

#include "stats/counters.h"

#define NC_WAYS 8
#define NC_REAPERS 3

struct nc_cost {
	u64 stall_ns;
	u64 scan_ns;
	u64 wait_ns;
	u64 migrate_ns;
	u64 hint_faults;
	u64 hint_local;
	u64 pages_migrated;
};

struct nc_process {
	u64 id;			/* 0 if the row is empty */
	u64 start_ns;
	u64 cgroup_id;
	u64 weight;
	struct nc_cost cost;
	char comm[TASK_COMM_LEN];
	pid_t pid;
	pid_t reapers[NC_REAPERS];	/* its nearest ancestors that are subreapers */
	s64 flow_votes;
	u8 flow_src, flow_dst;
	u16 nr_mems;
};

struct nc_process_set {
	struct nc_process rows[NC_WAYS];
	struct nc_cost evicted;
};

extern unsigned int nc_max_processes;

int nc_processes_init(void);
void nc_processes_exit(void);
void nc_processes_read(unsigned int set, struct nc_process_set *copy);

struct nc_locked_row {
	struct nc_process *row;
	raw_spinlock_t *lock;
};

struct nc_locked_row nc_lock_row(void);
u16 nc_nr_mems(void);

/* A majority vote: finds the route of most pages, if one has more than half. */
static __always_inline void nc_vote_flow(struct nc_process *row, u8 src, u8 dst, s64 pages)
{
	if (likely(row->flow_src == src && row->flow_dst == dst)) {
		WRITE_ONCE(row->flow_votes, row->flow_votes + pages);
		return;
	}
	if (pages > row->flow_votes) {
		WRITE_ONCE(row->flow_src, src);
		WRITE_ONCE(row->flow_dst, dst);
	}
	WRITE_ONCE(row->flow_votes, abs(row->flow_votes - pages));
}

/* Inlined, so that the fields that a caller leaves out cost nothing. */
static __always_inline void nc_add_cost(u64 *counter, u64 n)
{
	if (!__builtin_constant_p(n) || n)
		nc_add(counter, n);
}

/**
 * nc_charge() - add to the current process's row
 * @cost: what to add
 * @src: the node that its pages left, if it migrated any
 * @dst: the node that they went to
 *
 * Context: task, with preemption off. No interrupt takes a set's lock.
 */
static __always_inline void nc_charge(const struct nc_cost cost, unsigned int src, unsigned int dst)
{
	struct nc_locked_row locked = nc_lock_row();
	struct nc_process *row = locked.row;

	nc_add(&row->weight, max(cost.stall_ns, cost.migrate_ns) + cost.wait_ns);
	nc_add_cost(&row->cost.stall_ns, cost.stall_ns);
	nc_add_cost(&row->cost.scan_ns, cost.scan_ns);
	nc_add_cost(&row->cost.wait_ns, cost.wait_ns);
	nc_add_cost(&row->cost.migrate_ns, cost.migrate_ns);
	nc_add_cost(&row->cost.hint_faults, cost.hint_faults);
	nc_add_cost(&row->cost.hint_local, cost.hint_local);
	nc_add_cost(&row->cost.pages_migrated, cost.pages_migrated);
	if (src != dst)
		nc_vote_flow(row, src, dst, cost.pages_migrated);
	if (cost.scan_ns)
		WRITE_ONCE(row->nr_mems, nc_nr_mems());
	__acquire(locked.lock);
	raw_spin_unlock(locked.lock);
}

#endif
