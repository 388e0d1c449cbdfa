// SPDX-License-Identifier: GPL-2.0
/* Lists the faults that are under way, as one that hangs makes no record. Their threads go on. */
#include "compat/tasks.h"
#include "core/debugfs/files.h"
#include "core/probes/threads.h"
#include "core/stats/payer.h"
#include "core/stats/slow.h"
#include "hooks/clock.h"

#define NC_LISTED_OPEN 32

struct nc_open_fault {
	u64 open_ns;
	unsigned long address;
	pid_t pid, tid;
	u64 cgroup_id;
	char comm[TASK_COMM_LEN];
	enum nc_cause cause;	/* what its time is going to now */
};

/* The longest, in no order. They are too large for the stack; nc_control_lock protects them. */
static struct nc_open_fault nc_listed[NC_LISTED_OPEN];

/* Whether the slot has a slow fault of the @ledger's. Preemption is off, as it is for a probe. */
static bool nc_look_at(const struct nc_thread *thread, const struct nc_ledger *ledger,
		       struct nc_open_fault *fault)
{
	/* The thread may be going on, or its slot changing hands: see the end. */
	u64 start = data_race(thread->fault.start);
	u64 ns = start ? nc_cycles_to_ns(nc_since(start, nc_cycles())) : 0;
	const struct task_struct *task = ns >= READ_ONCE(nc_slow_ns) ? nc_thread_task(thread) : NULL;

	if (!task || (nc_scopes_of(task) & ledger->bit) != ledger->bit)
		return false;
	/* Likewise, and another thread may be renaming it. */
	data_race(({
		*fault = (struct nc_open_fault) {
			ns, thread->fault.address, task->tgid, task->pid, nc_cgroup_id(task),
			.cause = NC_RUNNING,
		};
		nc_subjects_call(present_cause, thread, &fault->cause);
		memcpy(fault->comm, task->comm, TASK_COMM_LEN);
	}));
	/* All that holds if the same fault is open afterwards. */
	smp_rmb();
	/* A read that overlaps a write only drops it from the list. */
	return READ_ONCE(thread->owner) == task && data_race(thread->fault.start) == start;
}

static void nc_list(const struct nc_open_fault *fault)
{
	struct nc_open_fault *other, *shortest = nc_listed;

	for (other = nc_listed; other < nc_listed + NC_LISTED_OPEN; other++)
		if (other->open_ns < shortest->open_ns)
			shortest = other;
	if (fault->open_ns > shortest->open_ns)
		*shortest = *fault;
}

static void nc_put_slow_open_faults(struct seq_file *file, const struct nc_ledger *ledger)
{
	const struct nc_thread *thread;
	struct nc_open_fault found, *fault;
	struct nc_amount all = {};

	memset(nc_listed, 0, sizeof(nc_listed));
	nc_for_each_slot(thread) {
		cond_resched();
		/* Most slots are in no fault. nc_look_at() reads this again. */
		if (!data_race(thread->fault.start))
			continue;
		rcu_read_lock_sched();
		nc_old_rcu_lock();
		if (nc_look_at(thread, ledger, &found)) {
			nc_amount_add(&all, 1, found.open_ns);
			nc_list(&found);
		}
		nc_old_rcu_unlock();
		rcu_read_unlock_sched();
	}
	seq_printf(file, "open_total count=%llu total_ns=%llu\n", all.count, all.ns);
	for (fault = nc_listed; fault < nc_listed + NC_LISTED_OPEN && fault->open_ns; fault++) {
		seq_printf(file, "open_fault tid=%d pid=%d", fault->tid, fault->pid);
		nc_put_text(file, "comm", fault->comm, TASK_COMM_LEN - 1);
		seq_printf(file, " open_ns=%llu address=%lu cause=%s cgroup_id=%llu\n", fault->open_ns,
			   fault->address, nc_cause_names[nc_booked_as(fault->cause)], fault->cgroup_id);
	}
}

/* Without the probe on a failed fault's end, a fault that looks open may have ended unseen. */
void nc_put_open_faults(struct seq_file *file, const struct nc_ledger *ledger)
{
	mutex_lock(&nc_control_lock);
	if (nc_probe_is_attached("fault_signal"))
		nc_put_slow_open_faults(file, ledger);
	mutex_unlock(&nc_control_lock);
}
