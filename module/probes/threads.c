// SPDX-License-Identifier: GPL-2.0
/*
 * The table of slots, and the probes for a thread's end.
 *
 * A quarter of the slots go to residents, which keep theirs for life and so pay for it once.
 * Any further thread is a visitor: it gives its slot back when it leaves its CPU outside an
 * event. So the table bounds only the threads that are inside events.
 */
#include <linux/log2.h>

#include "compat/tasks.h"
#include "core/fault.h"
#include "core/hint.h"
#include "core/migration.h"
#include "hooks/clock.h"
#include "probes/probe.h"
#include "probes/threads.h"
#include "sinks/processes.h"
#include "tables.h"

#include <trace/events/sched.h>

unsigned int nc_max_tasks;
struct nc_slots nc_slots __read_mostly;

/* So that a CPU's last slot need not be tested for NULL. */
static struct nc_thread nc_no_slot;
static atomic_t nc_nr_residents;

int nc_threads_init(void)
{
	nc_max_tasks = roundup_pow_of_two(nc_max_tasks ?: max(8192U, 128 * num_possible_cpus()));
	nc_slots.shift = 64 - ilog2(nc_max_tasks);
	nc_slots.owners = nc_table_alloc(nc_max_tasks, sizeof(*nc_slots.owners), NUMA_NO_NODE);
	nc_slots.displaced = nc_table_alloc(nc_max_tasks, sizeof(long), NUMA_NO_NODE);
	nc_slots.threads = nc_table_alloc(nc_max_tasks, sizeof(*nc_slots.threads), NUMA_NO_NODE);
	if (nc_slots.owners && nc_slots.displaced && nc_slots.threads)
		return 0;
	nc_threads_exit();
	return -ENOMEM;
}

void nc_threads_exit(void)
{
	vfree(nc_slots.threads);
	vfree(nc_slots.displaced);
	vfree(nc_slots.owners);
}

/* No probe that uses slots may be running. */
void nc_threads_clear(void)
{
	unsigned int i;

	for (i = 0; i < nc_max_tasks; i++)
		if (nc_slots.owners[i])
			nc_slot_release(&nc_slots, &nc_slots.threads[i]);
	for_each_possible_cpu(i)
		per_cpu(nc_cpus, i)->last_slot = &nc_no_slot;
	atomic_set(&nc_nr_residents, 0);
}

/* Closes the events whose probes have gone, and so will see no end. The others go on. */
void nc_threads_forget(void)
{
	bool faults = nc_probe_is_attached("faults"), calls = nc_probe_is_attached("migration_end");
	bool scans = nc_probe_is_attached("scanner"), collapses = nc_probe_is_attached("collapse");
	bool delays = nc_probe_is_attached("switch");
	struct nc_thread *thread;

	for (thread = nc_slots.threads; thread < nc_slots.threads + nc_max_tasks; thread++) {
		/* The probes that stay may look at these fields meanwhile; either value will do. */
		data_race(({
			if (!faults)
				nc_fault_close(thread);
			if (!calls) {
				thread->depth = 0;
				thread->move_pending = false;
			}
			if (thread->chore == NC_SCAN ? !scans : thread->chore && !collapses)
				thread->chore = 0;
			if (!delays)
				thread->state = (struct nc_state) {};
			0;
		}));
	}
}

static struct nc_thread *nc_thread_admit(void)
{
	struct nc_thread *thread = nc_slot_claim(&nc_slots, current);

	if (!thread)
		return NULL;
	thread->visitor = atomic_read(&nc_nr_residents) >= nc_max_tasks / 4;
	if (!thread->visitor)
		atomic_inc(&nc_nr_residents);
	nc_slot_publish(thread, current);
	return thread;
}

struct nc_thread *nc_thread_search(bool claim)
{
	struct nc_thread *thread = nc_slot_lookup(&nc_slots, current);

	if (!thread && claim)
		thread = nc_thread_admit();
	nc_this_cpu()->last_slot = thread ?: &nc_no_slot;
	return thread;
}

/*
 * The current thread is leaving its CPU, under the run queue's lock. Its quick faults claim
 * a row as often as they would have filled a batch, which the clock's low bits decide.
 */
void nc_visitor_leave(struct nc_thread *thread, bool sleeps)
{
	u32 ns = nc_quick_take(thread);

	if (ns)
		nc_processes_add_quick(current, ns, nc_now() % NC_QUICK_BATCH_NS < ns ?
				       NC_ANY_ROW : NC_EMPTY_ROW);
	if (nc_has_open_event(thread) || thread->state.spans || (thread->move_pending && !sleeps))
		return;
	nc_hint_settle(thread);
	nc_slot_release(&nc_slots, thread);
}

/*
 * Charges the quick faults of the residents, while the probes are on. It evicts no row, or the
 * table would depend on its readers. Such a slot is released a grace period after its task has
 * left the list, so none of these changes hands meanwhile.
 */
void nc_threads_settle(void)
{
	struct task_struct *process, *task;

	lockdep_assert_held(&nc_control_lock);
	rcu_read_lock();
	for_each_process_thread(process, task) {
		struct nc_thread *thread = nc_slot_peek(&nc_slots, task);
		u32 ns;

		/* A visitor's slot may have changed hands already, which the second look shows. */
		if (!thread || data_race(thread->visitor))
			continue;
		/* Pairs with the cmpxchg() by which the next owner claims it. */
		smp_rmb();
		ns = READ_ONCE(thread->owner) == task ? nc_quick_take(thread) : 0;
		if (ns)
			nc_processes_add_quick(task, ns, NC_EMPTY_ROW);
	}
	rcu_read_unlock();
}

/* The shelf is a second slot, which the thread's first one owns. */
bool nc_call_shelve(const struct nc_thread *thread)
{
	struct nc_thread *shelf = nc_slot_lookup(&nc_slots, thread) ?:
				  nc_slot_claim(&nc_slots, thread);

	BUILD_BUG_ON_MSG(NC_NESTING != 2, "a shelf holds one call");
	if (shelf)
		shelf->call = thread->call;
	return shelf;
}

bool nc_call_unshelve(struct nc_thread *thread)
{
	struct nc_thread *shelf = nc_slot_lookup(&nc_slots, thread);

	if (!shelf)
		return false;
	thread->call = shelf->call;
	nc_slot_release(&nc_slots, shelf);
	return true;
}

/* In the exiting thread, while its process and cgroup can still be charged. */
static void nc_on_exit(void *hook, NC_EXIT_ARGS)
{
	struct nc_thread *thread;

	check_trace_callback_type_sched_process_exit(nc_on_exit);
	if (!nc_hook_enter(hook))
		return;
	thread = nc_thread_find();
	if (thread) {
		nc_quick_flush(thread, NC_LAST_FAULTS, 0);
		nc_thread_retire(thread);
	}
	nc_processes_note_exit();
	nc_hook_exit();
}

/* In an RCU callback, so in any context. A task can still fault after its exit event. */
static void nc_on_free(void *hook, struct task_struct *task)
{
	struct nc_thread *thread;

	check_trace_callback_type_sched_process_free(nc_on_free);
	if (!nc_hook_enter(hook))
		return;
	thread = nc_slot_lookup(&nc_slots, task);
	if (thread) {
		nc_thread_finish(thread);
		if (!thread->visitor)
			atomic_dec(&nc_nr_residents);
		nc_slot_release(&nc_slots, thread);
	}
	nc_hook_exit();
}

struct nc_probe nc_thread_probes[] = {
	{
		.name = "task_free",
		.groups = NC_GROUPS_THREADED,
		.hook = { NC_TRACEPOINT, "sched_process_free", .on_trace = nc_on_free },
	}, {
		.name = "task_exit",
		.groups = NC_GROUP_FAULTS,
		.hook = { NC_TRACEPOINT, "sched_process_exit", .on_trace = nc_on_exit },
	},
	{}
};
