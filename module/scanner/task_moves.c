// SPDX-License-Identifier: GPL-2.0
/* Counts the moves of tasks between nodes, and prints them. */
#include "compat/balancer.h"
#include "scanner/task_moves.h"

#include <trace/events/sched.h>

/*
 * In a hint fault. Moves and swaps are attempts. A "stick" is a failed one, or
 * a search that found no CPU, which is booked to the node that it wanted.
 */
static void nc_count_task_move(struct nc_hook *hook, enum nc_task_move kind, int src_cpu, int dst)
{
	int src = cpu_to_node(src_cpu);

	if (dst < 0)
		dst = src;
	/* A CPU that has just gone offline has no node. */
	if (src >= 0)
		nc_gated(hook, nc_count_pair(src, dst, scanner.task_moves[kind], 1));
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
		.hook = { NC_TRACEPOINT, "sched_move_numa", .on_trace = nc_on_move },
	}, {
		.name = "task_swap",
		.hook = { NC_TRACEPOINT, "sched_swap_numa", .on_trace = nc_on_swap },
	}, {
		.name = "task_stick",
		.hook = { NC_TRACEPOINT, "sched_stick_numa", .on_trace = nc_on_stick },
	},
	{}
};

static void nc_show_task_moves(struct seq_file *file, struct nc_scratch *scratch)
{
	static const char *const names[] = { NC_TASK_MOVE_LIST(NC_NAME) };
	const u64 *counts = scratch->pair.counts.scanner.task_moves;
	int src, dst, kind;

	nc_for_each_pair(scratch, src, dst)
		for (kind = 0; kind < NC_TASK_MOVES; kind++)
			if (counts[kind])
				seq_printf(file, "task_move src=%d dst=%d kind=%s count=%llu\n", src,
					   dst, names[kind], counts[kind]);
}

const struct nc_file nc_task_moves_file = { "task_moves", SZ_4K, nc_show_task_moves, .scoped = true };
