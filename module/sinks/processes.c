// SPDX-License-Identifier: GPL-2.0
/* The process table: sets of eight rows, each with its own lock. core/payers.h has the rules. */
#include <linux/hash.h>
#include <linux/seqlock.h>

#include "compat/tasks.h"
#include "sinks/cgroups.h"
#include "sinks/holders.h"
#include "sinks/processes.h"
#include "tables.h"

#define NC_MAX_ANCESTORS 64

struct nc_set {
	raw_spinlock_t lock;
	/* Covers a row's replacement only, so that busy rows cannot starve a reader. */
	seqcount_raw_spinlock_t seq;
	struct nc_process_set table;
} ____cacheline_aligned;

unsigned int nc_max_processes __read_mostly = 1024;
static struct nc_set *nc_sets __read_mostly;
static atomic64_t nc_last_id;

int nc_processes_init(void)
{
	unsigned int i;

	nc_max_processes = roundup(nc_max_processes, NC_WAYS);
	nc_sets = nc_table_alloc(nc_max_processes / NC_WAYS, sizeof(*nc_sets), NUMA_NO_NODE);
	if (!nc_sets)
		return -ENOMEM;
	for (i = 0; i < nc_max_processes / NC_WAYS; i++) {
		raw_spin_lock_init(&nc_sets[i].lock);
		seqcount_raw_spinlock_init(&nc_sets[i].seq, &nc_sets[i].lock);
	}
	/* Rows are made slower than one a nanosecond, so no later load reuses an id. */
	atomic64_set(&nc_last_id, ktime_get_ns());
	return 0;
}

void nc_processes_exit(void)
{
	vfree(nc_sets);
}

static __always_inline struct nc_set *nc_set_for(pid_t pid)
{
	return &nc_sets[reciprocal_scale(hash_32(pid, 32), nc_max_processes / NC_WAYS)];
}

static u16 nc_nr_mems(void)
{
#ifdef CONFIG_CPUSETS
	/* A cpuset may be changing the mask; either answer will do. */
	return data_race(nodes_weight(current->mems_allowed));
#else
	return num_node_state(N_MEMORY);
#endif
}

/* A process cannot leave a subreaper's tree, so "numacost run" finds its own by these. */
static void nc_note_reapers(struct nc_process *row)
{
	struct task_struct *task = current;
	unsigned int depth, n = 0;

	for (depth = 0; depth < NC_MAX_ANCESTORS && n < NC_REAPERS && pid_alive(task); depth++) {
		task = rcu_dereference_sched(task->real_parent);
		if (task->tgid <= 1)
			break;
		/* The bit shares a word with others that change. */
		if (data_race((bool)task->signal->is_child_subreaper))
			row->reapers[n++] = task->tgid;
	}
}

static noinline struct nc_process *nc_make_row(struct nc_set *set, pid_t pid, u64 start_ns,
					       u64 cgroup_id)
{
	struct nc_payer payer = { start_ns, cgroup_id, pid };
	struct nc_process *row;

	lockdep_assert_held(&set->lock);
	write_seqcount_begin(&set->seq);
	row = nc_row_replace(&set->table, &payer, atomic64_inc_return(&nc_last_id));
	row->nr_mems = nc_nr_mems();
	nc_note_reapers(row);
	write_seqcount_end(&set->seq);
	return row;
}

/*
 * Charges the current process. Preemption is off, which keeps its leader, parents
 * and cgroup from being freed. A THP is split under locks that interrupts take, so
 * none may come while a set is locked.
 */
static __always_inline void nc_charge(const struct nc_event *event)
{
	struct nc_set *set = nc_set_for(current->tgid);
	struct task_struct *leader = READ_ONCE(current->group_leader);
	struct nc_payer payer = { leader->start_time, nc_cgroup_id(), current->tgid };
	struct nc_holder holder;
	struct nc_process *row;
	unsigned long flags;

	if (unlikely(nc_is_fault(event) && event->lock_wait))
		holder = nc_find_holder(current, event->lock_wait);

	raw_spin_lock_irqsave(&set->lock, flags);
	row = nc_row_find(&set->table, &payer);
	if (event->origin == NC_LAST_FAULTS && !row) {
		write_seqcount_begin(&set->seq);
		nc_charge_rowless(&set->table, payer.cgroup_id, event->ns);
		write_seqcount_end(&set->seq);
		goto unlock;
	}
	if (unlikely(!row))
		row = nc_make_row(set, payer.pid, payer.start_ns, payer.cgroup_id);
	/* It follows exec and renames. A name torn by one is mended by the next charge. */
	data_race(__builtin_memcpy(row->comm, leader->comm, TASK_COMM_LEN));
	nc_row_charge(row, event);
	if (event->origin == NC_GUEST_FAULT)
		nc_vote(&row->vcpu, current->pid, current->comm, event->ns);
	if (unlikely(nc_is_fault(event) && event->lock_wait))
		nc_row_blame(row, &holder,
			     nc_delay_ns(event->delays, event->lock_wait->cause, event->ns));
	if (unlikely(event->origin == NC_SCAN))
		WRITE_ONCE(row->nr_mems, nc_nr_mems());
unlock:
	raw_spin_unlock_irqrestore(&set->lock, flags);
}

/* A fate comes in any context. It makes no row: a process that has lost its own goes without. */
static __always_inline void nc_charge_pid(const struct nc_event *event, pid_t pid)
{
	struct nc_set *set = nc_set_for(pid);
	struct nc_process *row;
	unsigned long flags;

	raw_spin_lock_irqsave(&set->lock, flags);
	row = nc_row_newest(&set->table, pid);
	if (row)
		nc_row_charge(row, event);
	raw_spin_unlock_irqrestore(&set->lock, flags);
}

__always_inline void nc_processes_add(const struct nc_event *event)
{
	if (!nc_is_charged(event))
		return;
	if (event->origin == NC_FATE && event->fate.what != NC_FOLLOWED)
		nc_charge_pid(event, event->fate.pid);
	else
		nc_charge(event);
}

void nc_processes_read(unsigned int index, struct nc_process_set *copy)
{
	struct nc_set *set = &nc_sets[index];
	unsigned int seq;

	/* Counters move on meanwhile; nc_sum() loads each of them whole. */
	do {
		seq = read_seqcount_begin(&set->seq);
		memset(copy, 0, sizeof(*copy));
		nc_sum(copy, &set->table, sizeof(*copy));
	} while (read_seqcount_retry(&set->seq, seq));
}
