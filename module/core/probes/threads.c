// SPDX-License-Identifier: GPL-2.0
/*
 * The table of slots, and the probes on a thread's life.
 *
 * The first threads get a quarter of the slots for life, and so search only once. Any further
 * thread's slot is temporary: it goes back when the thread leaves its CPU outside an event. So
 * the table bounds only the threads that are inside events.
 */
#include <linux/log2.h>

#include "compat/tasks.h"
#include "core/probes/threads.h"
#include "core/stats/processes.h"
#include "core/tables.h"

#include <trace/events/sched.h>
#include <trace/events/task.h>

unsigned int nc_max_tasks;

/* So that a CPU's cached slot need not be tested for NULL. */
static struct nc_thread nc_no_slot;
static atomic_t nc_nr_permanent;
/* For each slot. A reader cannot follow its owner, which may be freed at any time. */
static pid_t *nc_tids;

#define nc_slot_table(type) nc_table_alloc(&nc_tables, nc_max_tasks, sizeof(type))

int nc_threads_init(void)
{
	nc_max_tasks = roundup_pow_of_two(nc_max_tasks ?: max(8192U, 128 * num_possible_cpus()));
	nc_slots.shift = 64 - ilog2(nc_max_tasks);
	/* One more cache line would cost half a MiB. */
	BUILD_BUG_ON(offsetofend(struct nc_thread, file) > 320);
	nc_slots.owners = nc_slot_table(*nc_slots.owners);
	nc_slots.displaced = nc_slot_table(long);
	nc_slots.threads = nc_slot_table(*nc_slots.threads);
	nc_tids = nc_slot_table(*nc_tids);
	return nc_slots.owners && nc_slots.displaced && nc_slots.threads && nc_tids ? 0 : -ENOMEM;
}

/* No probe that uses slots may be running. */
void nc_threads_clear(void)
{
	unsigned int i;

	for (i = 0; i < nc_max_tasks; i++)
		if (nc_slots.owners[i])
			nc_slot_release(&nc_slots.threads[i]);
	for_each_possible_cpu(i)
		nc_cpu_of(&nc_machine, i)->cached_slot = &nc_no_slot;
	atomic_set(&nc_nr_permanent, 0);
}

/* Closes the events whose probes have gone, and so will see no end. The others go on. */
void nc_threads_forget(void)
{
	struct nc_thread *thread;
	struct nc_probe *probe;
	unsigned int timed = 0;

	nc_for_each_probe(probe)
		timed |= probe->state == NC_ATTACHED ? probe->ends : 0;
	nc_for_each_slot(thread) {
		/* The probes that stay may look at these fields meanwhile; either value will do. */
		data_race(({
			if (!(timed & BIT(NC_FAULT)))
				nc_fault_close(thread);
			if (!(timed & BIT(NC_MIGRATION))) {
				thread->depth = 0;
				thread->move_pending = false;
			}
			if (thread->nonfault_type && !(timed & BIT(thread->nonfault_type)))
				thread->nonfault_type = 0;
			0;
		}));
	}
}

#define nc_tid_of(thread) nc_tids[(thread) - nc_slots.threads]

/* For a reader, with preemption off: the slot's owner, or NULL. */
const struct task_struct *nc_thread_task(const struct nc_thread *thread)
{
	/* Pairs with the release in nc_slot_publish(). */
	const void *owner = smp_load_acquire(&thread->owner);

	return owner == nc_task_of(READ_ONCE(nc_tid_of(thread))) ? owner : NULL;
}

static struct nc_thread *nc_thread_admit(void)
{
	struct nc_thread *thread = nc_slot_claim(current);

	if (!thread)
		return NULL;
	thread->temporary = atomic_read(&nc_nr_permanent) >= nc_max_tasks / 4;
	if (!thread->temporary)
		atomic_inc(&nc_nr_permanent);
	WRITE_ONCE(nc_tid_of(thread), current->pid);
	nc_slot_publish(thread, current);
	return thread;
}

struct nc_thread *nc_thread_search(bool claim)
{
	struct nc_thread *thread = nc_slot_lookup(current);

	if (!thread && claim)
		thread = nc_thread_admit();
	nc_this_cpu()->cached_slot = thread ?: &nc_no_slot;
	return thread;
}

/* The current thread, whose slot is temporary, is leaving its CPU under the run queue's lock. */
void nc_thread_give_back(struct nc_thread *thread, bool sleeps)
{
	if (nc_has_open_event(thread) || thread->spans || (thread->move_pending && !sleeps))
		return;
	nc_hint_settle(thread);
	nc_slot_release(thread);
}

static void nc_on_switch(void *hook, bool preempt, NC_SWITCH_ARGS)
{
	struct nc_thread *thread;

	check_trace_callback_type_sched_switch(nc_on_switch);
	if (!nc_hook_enter(hook))
		return;
	thread = nc_slot_lookup(prev);
	if (unlikely(thread && thread->temporary))
		nc_thread_give_back(thread, nc_task_sleeps(prev, preempt));
	nc_hook_exit();
}

/* An exec gives the thread its process's id, and soon renames it. Until then no reader finds it. */
static void nc_rename_leader(const struct task_struct *task, const char *comm)
{
	const struct nc_thread *thread = task == current ? nc_thread_find() : NULL;

	if (thread)
		WRITE_ONCE(nc_tid_of(thread), task->pid);
	nc_processes_rename(task, comm);
}

/* In the task itself, or in another thread of its process. */
static void nc_on_rename(void *hook, struct task_struct *task, const char *comm)
{
	check_trace_callback_type_task_rename(nc_on_rename);
	if (thread_group_leader(task))
		nc_gated(hook, nc_rename_leader(task, comm));
}

static void nc_on_exit(void *hook, NC_EXIT_ARGS)
{
	check_trace_callback_type_sched_process_exit(nc_on_exit);
	nc_gated(hook, nc_processes_note_exit());
}

/* In an RCU callback, so in any context. A task can still fault after its exit event. */
static void nc_on_free(void *hook, struct task_struct *task)
{
	struct nc_thread *thread;

	check_trace_callback_type_sched_process_free(nc_on_free);
	if (!nc_hook_enter(hook))
		return;
	thread = nc_slot_lookup(task);
	if (thread) {
		nc_thread_finish(thread);
		if (!thread->temporary)
			atomic_dec(&nc_nr_permanent);
		nc_slot_release(thread);
	}
	nc_hook_exit();
}

struct nc_probe nc_thread_probes[] = {
	{
		.name = "task_free",
		.hook = { NC_TRACEPOINT, "sched_process_free", .on_trace = nc_on_free },
	}, {
		.name = "task_exit",
		.groups = NC_GROUP_FAULTS,
		.hook = { NC_TRACEPOINT, "sched_process_exit", .on_trace = nc_on_exit },
	}, {
		.name = "task_name",
		.hook = { NC_TRACEPOINT, "task_rename", .on_trace = nc_on_rename },
	}, {
		.name = "task_leave",
		.unless = "switch",
		.hook = { NC_TRACEPOINT, "sched_switch", .on_trace = nc_on_switch },
	},
	{}
};
