// SPDX-License-Identifier: GPL-2.0
/* The process table: sets of eight rows, each with its own lock. core/payers.h has the rules. */
#include <linux/hash.h>
#include <linux/seqlock.h>

#include "compat/tasks.h"
#include "sinks/holders.h"
#include "sinks/payer.h"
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

static u16 nc_nr_mems(const struct task_struct *task)
{
#ifdef CONFIG_CPUSETS
	/* A cpuset may be changing the mask; either answer will do. */
	return data_race(nodes_weight(task->mems_allowed));
#else
	return num_node_state(N_MEMORY);
#endif
}

/* A process cannot leave a subreaper's tree, so "numacost run" finds its own by these. */
static void nc_note_reapers(struct nc_process *row, const struct task_struct *task)
{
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

static bool nc_process_has_ended(const struct task_struct *task)
{
	return !atomic_read(&task->signal->live);
}

static noinline struct nc_process *nc_make_row(struct nc_set *set, const struct task_struct *task)
{
	struct nc_cgroup cgroup = nc_cgroup_of(task);
	struct nc_payer payer = nc_payer_of(task);
	struct nc_process *row;

	/* Its cgroup may have changed since the caller looked, and since the line above. */
	payer.cgroup_id = cgroup.id;
	row = nc_row_find(&set->table, &payer);
	if (row)
		return row;
	write_seqcount_begin(&set->seq);
	row = nc_row_replace(&set->table, &payer, atomic64_inc_return(&nc_last_id));
	row->cgroup = cgroup;
	row->ended = nc_process_has_ended(task);
	row->nr_mems = nc_nr_mems(task);
	nc_note_reapers(row, task);
	write_seqcount_end(&set->seq);
	return row;
}

/*
 * The row of @task's process; NULL if its @claim fails. The set's lock keeps preemption
 * off, and that keeps the task's leader, parents and cgroup from being freed. A THP is split
 * under locks that interrupts take, so none may come while a set is locked.
 */
static __always_inline struct nc_process *nc_row_of(struct nc_set *set,
						    const struct task_struct *task, enum nc_claim claim)
{
	struct nc_payer payer = nc_payer_of(task);
	struct nc_process *row = nc_row_find(&set->table, &payer);

	lockdep_assert_held(&set->lock);
	if (unlikely(!row) &&
	    (claim == NC_ANY_ROW || (claim == NC_EMPTY_ROW && nc_set_has_room(&set->table))))
		row = nc_make_row(set, task);
	if (likely(row))
		/* It follows exec and renames. A name torn by one is mended the next time. */
		data_race(__builtin_memcpy(row->comm, task->group_leader->comm, TASK_COMM_LEN));
	return row;
}

static void nc_charge_rowless(struct nc_set *set, const struct nc_cgroup *cgroup,
			      const struct nc_cost *cost)
{
	write_seqcount_begin(&set->seq);
	nc_keep_remains(&set->table, cgroup, cost);
	write_seqcount_end(&set->seq);
}

/* Charges @task's quick faults. If it gets no row, only its cgroup pays. */
noinline void nc_processes_add_quick(const struct task_struct *task, u64 ns, enum nc_claim claim)
{
	struct nc_set *set = nc_set_for(task->tgid);
	struct nc_process *row;
	unsigned long flags;

	raw_spin_lock_irqsave(&set->lock, flags);
	row = nc_row_of(set, task, claim);
	if (row) {
		nc_charge_quick(row, ns);
	} else {
		struct nc_cgroup cgroup = nc_cgroup_of(task);
		struct nc_cost cost = {};

		nc_causes_add(cost.fault_ns, NULL, ns);
		nc_charge_rowless(set, &cgroup, &cost);
	}
	raw_spin_unlock_irqrestore(&set->lock, flags);
}

/* The current thread is exiting. If it is its process's last, the rows are now the first to go. */
void nc_processes_note_exit(void)
{
	struct nc_set *set = nc_set_for(current->tgid);
	unsigned long flags;

	if (!nc_process_has_ended(current))
		return;
	raw_spin_lock_irqsave(&set->lock, flags);
	nc_rows_end(&set->table, current->tgid);
	raw_spin_unlock_irqrestore(&set->lock, flags);
}

/* Gives the current process a row, and says whose that is. Returns its hint faults. */
u64 nc_processes_enter(struct nc_payer *payer, struct nc_cgroup *cgroup)
{
	struct nc_set *set = nc_set_for(current->tgid);
	const struct nc_process *row;
	u64 hint_faults;

	raw_spin_lock(&set->lock);
	row = nc_row_of(set, current, NC_ANY_ROW);
	*payer = row->payer;
	*cgroup = row->cgroup;
	hint_faults = row->cost.hint_faults;
	raw_spin_unlock(&set->lock);
	return hint_faults;
}

/* If @payer has lost its row since it ran up these dues on @node, they follow the rest. */
void nc_processes_pay(const struct nc_payer *payer, const struct nc_cgroup *cgroup,
		      const struct nc_dues *unpaid, u8 node)
{
	struct nc_set *set = nc_set_for(payer->pid);
	struct nc_process *row;

	raw_spin_lock(&set->lock);
	row = nc_row_find(&set->table, payer);
	if (row) {
		nc_row_pay(row, unpaid, node);
	} else {
		struct nc_cost cost = {};

		nc_cost_pay(&cost, unpaid);
		nc_charge_rowless(set, cgroup, &cost);
	}
	raw_spin_unlock(&set->lock);
}

static __always_inline void nc_charge(const struct nc_event *event)
{
	struct nc_set *set = nc_set_for(current->tgid);
	struct nc_holder holder;
	struct nc_process *row;
	unsigned long flags;

	if (unlikely(nc_is_fault(event) && event->lock_wait))
		holder = nc_find_holder(current, event->lock_wait);

	raw_spin_lock_irqsave(&set->lock, flags);
	row = nc_row_of(set, current, NC_ANY_ROW);
	nc_row_charge(row, event);
	if (event->origin == NC_GUEST_FAULT)
		nc_vote(&row->vcpu, current->pid, current->comm, event->ns);
	if (unlikely(nc_is_fault(event) && event->lock_wait))
		nc_row_blame(row, &holder,
			     nc_delay_ns(event->delays, event->lock_wait->cause, event->ns));
	if (unlikely(event->origin == NC_SCAN))
		WRITE_ONCE(row->nr_mems, nc_nr_mems(current));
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
	else if (event->origin == NC_QUICK_FAULTS)
		nc_processes_add_quick(current, event->ns, NC_ANY_ROW);
	else if (event->origin == NC_LAST_FAULTS)
		nc_processes_add_quick(current, event->ns, NC_NO_ROW);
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
