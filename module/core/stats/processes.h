/* SPDX-License-Identifier: GPL-2.0 */
/* The process table: a bounded number of sets of rows, each set with its own lock. */
#ifndef NC_CORE_STATS_PROCESSES_H
#define NC_CORE_STATS_PROCESSES_H

#include <linux/seqlock.h>

#include "core/stats/counters.h"
#include "core/stats/payer.h"

/* What a process without a row gets: none, one that nobody needs, or the weakest of its set. */
enum nc_claim { NC_NO_ROW, NC_FREE_ROW, NC_ANY_ROW };

struct nc_set {
	raw_spinlock_t lock;
	/* Covers a row's replacement only, so that busy rows cannot starve a reader. */
	seqcount_raw_spinlock_t seq;
	struct nc_process_set table;
} ____cacheline_aligned;

struct nc_set_guard {
	struct nc_set *set;
	unsigned long flags;
};

extern unsigned int nc_max_processes;

void nc_processes_init(void);
int nc_processes_alloc(struct nc_ledger *ledger);
struct nc_process *nc_make_row(struct nc_set *set, const struct task_struct *task,
			       enum nc_claim claim);
void nc_processes_claim(const struct nc_cpu *cpu, enum nc_claim claim);
void nc_processes_charge_batch(const struct nc_cpu *cpu, const struct nc_batch_counts *pending);
void nc_processes_add(size_t offset, u64 count, u64 ns);
void nc_processes_rename(const struct task_struct *task, const char *comm);
void nc_processes_note_exit(void);
void nc_processes_read(struct nc_set *set, struct nc_process_set *copy);
u64 nc_new_row_id(void);
struct nc_task_name nc_actor(void);
u16 nc_nr_mems(const struct task_struct *task);

/* Adds to a &struct nc_amount in the current process's rows. */
#define nc_charge_own(member, count, ns) \
	nc_processes_add(offsetof(struct nc_process, member), count, ns)

/*
 * The set for @pid in the ledger of @cpu. A THP is split under locks that interrupts take, so
 * none may come while a set is locked.
 */
static __always_inline struct nc_set *nc_set_lock(struct nc_set_guard *guard,
						  const struct nc_cpu *cpu, pid_t pid)
{
	guard->set = &cpu->ledger->sets[reciprocal_scale(hash_32(pid, 32), nc_max_processes / NC_WAYS)];
	raw_spin_lock_irqsave(&guard->set->lock, guard->flags);
	return guard->set;
}

static __always_inline void nc_set_unlock(struct nc_set_guard *guard)
{
	raw_spin_unlock_irqrestore(&guard->set->lock, guard->flags);
}

/*
 * The row of @task's process; NULL if its @claim fails. The set's lock keeps preemption
 * off, and that keeps the task's leader, parents and cgroup from being freed.
 */
static __always_inline struct nc_process *
nc_row_of(struct nc_set *set, const struct task_struct *task, enum nc_claim claim)
{
	struct nc_payer payer = nc_payer_of(task);
	struct nc_process *row = nc_row_find(&set->table, &payer) ?: nc_make_row(set, task, claim);

	lockdep_assert_held(&set->lock);
	if (claim != NC_ANY_ROW)
		return row;
	WRITE_ONCE(row->claimed, true);
	/* This mends a name that changed as the row was made, or while its probe was off. */
	data_race(__builtin_memcpy(row->comm, task->group_leader->comm, TASK_COMM_LEN));
	return row;
}

/* The current process's row, which it is given if need be. nc_set_unlock() follows. */
static __always_inline struct nc_process *nc_lock_own_row(struct nc_set_guard *guard,
							  const struct nc_cpu *cpu)
{
	return nc_row_of(nc_set_lock(guard, cpu, current->tgid), current, NC_ANY_ROW);
}

#endif
