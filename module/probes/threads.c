// SPDX-License-Identifier: GPL-2.0
/* The table of slots, and the probes for a thread's end. */
#include <linux/log2.h>

#include "compat/tasks.h"
#include "core/fault.h"
#include "core/migration.h"
#include "probes/probe.h"
#include "probes/threads.h"
#include "sinks/processes.h"
#include "tables.h"

#include <trace/events/sched.h>

unsigned int nc_max_tasks;
struct nc_slots nc_slots __read_mostly;

/* So that a CPU's last slot need not be tested for NULL. */
static struct nc_thread nc_no_slot;

int nc_threads_init(void)
{
	nc_max_tasks = roundup_pow_of_two(nc_max_tasks ?: max(8192U, 128 * num_possible_cpus()));
	nc_slots.shift = 64 - ilog2(nc_max_tasks);
	nc_slots.owners = nc_table_alloc(nc_max_tasks + NC_REACH, sizeof(*nc_slots.owners),
					 NUMA_NO_NODE);
	nc_slots.threads = nc_table_alloc(nc_max_tasks + NC_REACH, sizeof(*nc_slots.threads),
					  NUMA_NO_NODE);
	if (nc_slots.owners && nc_slots.threads)
		return 0;
	nc_threads_exit();
	return -ENOMEM;
}

void nc_threads_exit(void)
{
	vfree(nc_slots.threads);
	vfree(nc_slots.owners);
}

/* No probe may be running. */
void nc_threads_clear(void)
{
	unsigned int i;

	for (i = 0; i < nc_max_tasks + NC_REACH; i++) {
		if (nc_slots.owners[i])
			nc_slots.threads[i].owner = NULL;
		nc_slots.owners[i] = NULL;
	}
	for_each_possible_cpu(i)
		per_cpu(nc_cpus, i)->last_slot = &nc_no_slot;
}

struct nc_thread *nc_thread_search(bool claim)
{
	struct nc_thread *thread = nc_slot_lookup(&nc_slots, current, claim);

	nc_this_cpu()->last_slot = thread ?: &nc_no_slot;
	return thread;
}

/*
 * Charges the quick faults of all threads, while the probes are on. It evicts no row, or the
 * table would depend on its readers. A slot is released a grace period after its task has
 * left the list, so none of these changes hands meanwhile.
 */
void nc_threads_settle(void)
{
	struct task_struct *process, *task;

	lockdep_assert_held(&nc_control_lock);
	rcu_read_lock();
	for_each_process_thread(process, task) {
		struct nc_thread *thread = nc_slot_peek(&nc_slots, task);
		u32 ns = thread ? nc_quick_take(thread) : 0;

		if (ns)
			nc_processes_add_quick(task, ns, NC_EMPTY_ROW);
	}
	rcu_read_unlock();
}

/* The shelf is a second slot, which the thread's first one owns. */
bool nc_call_shelve(const struct nc_thread *thread)
{
	struct nc_thread *shelf = nc_slot_search(&nc_slots, thread, true);

	BUILD_BUG_ON_MSG(NC_NESTING != 2, "a shelf holds one call");
	if (shelf)
		shelf->call = thread->call;
	return shelf;
}

bool nc_call_unshelve(struct nc_thread *thread)
{
	struct nc_thread *shelf = nc_slot_search(&nc_slots, thread, false);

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
	nc_hook_exit();
}

/* In an RCU callback, so in any context. A task can still fault after its exit event. */
static void nc_on_free(void *hook, struct task_struct *task)
{
	struct nc_thread *thread;

	check_trace_callback_type_sched_process_free(nc_on_free);
	if (!nc_hook_enter(hook))
		return;
	thread = nc_slot_lookup(&nc_slots, task, false);
	if (thread) {
		nc_thread_finish(thread);
		nc_slot_release(&nc_slots, thread);
	}
	nc_hook_exit();
}

struct nc_probe nc_thread_probes[] = {
	{
		.name = "task_free",
		.groups = NC_GROUP_ALL & ~NC_GROUP_TASKS,
		.hook = { NC_TRACEPOINT, "sched_process_free", .on_trace = nc_on_free },
	}, {
		.name = "task_exit",
		.groups = NC_GROUP_FAULTS,
		.hook = { NC_TRACEPOINT, "sched_process_exit", .on_trace = nc_on_exit },
	},
	{}
};
