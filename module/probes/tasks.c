// SPDX-License-Identifier: GPL-2.0
/* Tasks that the balancer moves. These take no time of their own, so they are only counted. */
#include "compat/balancer.h"
#include "probes/probe.h"
#include "sinks/counters.h"

#include <trace/events/sched.h>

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

static void nc_on_stick(void *hook, NC_STICK_ARGS)
{
	int dst = NUMA_NO_NODE;

	check_trace_callback_type_sched_stick_numa(nc_on_stick);
#ifdef CONFIG_NUMA_BALANCING
	dst = dst_cpu < 0 ? current->numa_preferred_nid : cpu_to_node(dst_cpu);
#endif
	nc_count_task_move(hook, NC_TASK_STICK, src_cpu, dst);
}

struct nc_probe nc_task_probes[] = {
	{
		.name = "task_move",
		.groups = NC_GROUP_TASKS,
		.lacks = NC_LACKS(CONFIG_NUMA_BALANCING),
		.hook = { NC_TRACEPOINT, "sched_move_numa", .on_trace = nc_on_move },
	}, {
		.name = "task_swap",
		.groups = NC_GROUP_TASKS,
		.lacks = NC_LACKS(CONFIG_NUMA_BALANCING),
		.hook = { NC_TRACEPOINT, "sched_swap_numa", .on_trace = nc_on_swap },
	}, {
		.name = "task_stick",
		.groups = NC_GROUP_TASKS,
		.lacks = NC_LACKS(CONFIG_NUMA_BALANCING),
		.hook = { NC_TRACEPOINT, "sched_stick_numa", .on_trace = nc_on_stick },
	},
	{}
};
