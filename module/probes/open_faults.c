// SPDX-License-Identifier: GPL-2.0
/* Looks into each thread's slot, while the thread goes on. */
#include "compat/tasks.h"
#include "hooks/clock.h"
#include "probes/open_faults.h"
#include "probes/threads.h"

/* Until it ends, a sleep on a page passes for I/O, unless that page is known to be moving. */
static enum nc_cause nc_present_cause(const struct nc_thread *thread)
{
	const struct nc_state state = thread->state;

	if (!state.away)
		return state.spans ? __builtin_ctz(state.spans) : NC_RUNNING;
	if (state.away_for == NC_IO && nc_is_marked(thread, NC_MARK_WAIT))
		return NC_PAGE_LOCK;
	return state.away_for;
}

static bool nc_look_at(const struct task_struct *task, struct nc_open_fault *fault)
{
	const struct nc_thread *thread = nc_slot_peek(&nc_slots, task);
	/* The thread may be going on, or its slot changing hands: see the end. */
	u64 start_ns = thread ? data_race(thread->fault.start_ns) : 0;

	if (!start_ns)
		return false;
	/* Likewise, and another thread may be renaming it. */
	data_race(({
		*fault = (struct nc_open_fault) {
			nc_since(start_ns, nc_now()), thread->fault.address, task->tgid, task->pid,
			.cause = nc_booked_as(nc_present_cause(thread)),
		};
		memcpy(fault->comm, task->comm, TASK_COMM_LEN);
	}));
	/* All that holds if the same fault is open afterwards. */
	smp_rmb();
	/* A torn read only drops it from the list. */
	return READ_ONCE(thread->owner) == task && data_race(thread->fault.start_ns) == start_ns;
}

static void nc_list(struct nc_open_faults *open, const struct nc_open_fault *fault)
{
	struct nc_open_fault *other, *shortest = open->listed;

	for (other = open->listed; other < open->listed + NC_LISTED_OPEN; other++)
		if (other->open_ns < shortest->open_ns)
			shortest = other;
	if (fault->open_ns > shortest->open_ns)
		*shortest = *fault;
	open->count++;
	open->total_ns += fault->open_ns;
}

/* Those that have lasted @min_ns. False if a fault that looks open may have ended unseen. */
bool nc_find_open_faults(struct nc_open_faults *open, u64 min_ns)
{
	struct task_struct *process, *task;
	struct nc_open_fault fault;

	lockdep_assert_held(&nc_control_lock);
	memset(open, 0, sizeof(*open));
	if (!nc_probe_is_attached("fault_signal"))
		return false;
	rcu_read_lock();
	for_each_process_thread(process, task)
		if (nc_look_at(task, &fault) && fault.open_ns >= min_ns)
			nc_list(open, &fault);
	rcu_read_unlock();
	return true;
}
