// SPDX-License-Identifier: GPL-2.0
/* The scheduler's events: tasks that the balancer moves, and tasks that end. */
#include "probes/probes.h"

#include <trace/events/sched.h>

/* In an RCU callback, so in any context. A task can still fault after its exit event. */
static void nc_on_free(void *hook, struct task_struct *owner)
{
	struct nc_task *task;

	check_trace_callback_type_sched_process_free(nc_on_free);
	if (!nc_hook_enter(hook))
		return;
	task = nc_task_lookup(owner, false);
	if (task) {
		if (task->fault.start_ns)
			nc_fault_abandon(task);
		if (task->hint.pending)
			nc_hint_refused(task);
		nc_task_release(task);
	}
	nc_hook_exit();
}

struct nc_probe nc_probe_task_free = {
	.name = "task_free",
	.groups = NC_GROUP_ALL & ~NC_GROUP_TASKS,
	.hook = { &nc_tracepoint_hook, "sched_process_free", .on_trace = nc_on_free },
};

/*
 * In a hint fault. Moves and swaps are attempts. A "stick" is a failed one, or
 * a search that found no CPU, which is booked to the node that it wanted.
 */
static void nc_count_task_move(struct nc_hook *hook, enum nc_task_move kind, int src_cpu, int dst)
{
	int src = cpu_to_node(src_cpu);

	/* A CPU that has just gone offline has no node. */
	if (src >= 0 && nc_hook_enter(hook)) {
		nc_add_shared(&nc_pair(src, dst < 0 ? src : dst)->task_moves[kind], 1);
		nc_hook_exit();
	}
}

static void nc_on_move(void *hook, struct task_struct *task, int src_cpu, int dst_cpu)
{
	check_trace_callback_type_sched_move_numa(nc_on_move);
	nc_count_task_move(hook, NC_TASK_MOVE, src_cpu, cpu_to_node(dst_cpu));
}

static void nc_on_swap(void *hook, struct task_struct *task, int src_cpu,
		       struct task_struct *other, int dst_cpu)
{
	check_trace_callback_type_sched_swap_numa(nc_on_swap);
	nc_count_task_move(hook, NC_TASK_SWAP, src_cpu, cpu_to_node(dst_cpu));
}

static void nc_on_stick(void *hook, struct task_struct *task, int src_cpu,
			struct task_struct *other, int dst_cpu)
{
	int dst = NUMA_NO_NODE;

	check_trace_callback_type_sched_stick_numa(nc_on_stick);
#ifdef CONFIG_NUMA_BALANCING
	dst = dst_cpu < 0 ? current->numa_preferred_nid : cpu_to_node(dst_cpu);
#endif
	nc_count_task_move(hook, NC_TASK_STICK, src_cpu, dst);
}

#define NC_TASK_PROBE(id)								\
	struct nc_probe nc_probe_task_##id = {						\
		.name = "task_" #id,							\
		.groups = NC_GROUP_TASKS,						\
		.lacks = NC_LACKS(CONFIG_NUMA_BALANCING),				\
		.hook = { &nc_tracepoint_hook, "sched_" #id "_numa", .on_trace = nc_on_##id }, \
	}

NC_TASK_PROBE(move);
NC_TASK_PROBE(swap);
NC_TASK_PROBE(stick);
