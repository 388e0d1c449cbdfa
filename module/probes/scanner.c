// SPDX-License-Identifier: GPL-2.0
/*
 * The balancer's scanner, which makes PTEs fault. The probes run in the thread
 * that pays for the scan, with preemption off.
 */

#include "probes/probes.h"
#include "stats/processes.h"
#include "stats/slow.h"

#include <trace/events/sched.h>

#undef EM
#undef EMe
#define EM(reason, name) [NC_SKIP_CPUSET + 1 + (reason)] = name,
#define EMe EM

const char *const nc_skip_names[NC_SKIPS] = {
	[NC_SKIP_CPUSET] = "cpuset",
#ifdef NUMAB_SKIP_REASON
	NUMAB_SKIP_REASON
#endif
};

static void nc_on_scan(u64 ns, long result)
{
	struct nc_task *task = nc_task_find();

	nc_hist_add(&nc_this_cpu()->totals.scans, ns);
	nc_charge((struct nc_cost) { .stall_ns = ns, .scan_ns = ns }, 0, 0);
	if (nc_is_slow(ns))
		nc_slow_log(&(struct nc_slow_event) {
			.kind = NC_SLOW_SCAN,
			.latency_ns = ns,
			.pages = task ? task->scanned_ptes : 0,
			.src = NUMA_NO_NODE,
			.dst = NUMA_NO_NODE,
		});
	if (task)
		task->scanned_ptes = 0;
}

struct nc_probe nc_probe_scanner = {
	.name = "scanner",
	.groups = NC_GROUP_SCANNER,
	.lacks = NC_LACKS(CONFIG_NUMA_BALANCING),
	.hook = { &nc_return_hook, "task_numa_work", .on_return = nc_on_scan },
};

static void nc_on_ptes(u64 ns, long ptes)
{
	struct nc_task *task = nc_task_claim();

	if (ptes <= 0)
		return;
	nc_add(&nc_this_cpu()->totals.ptes, ptes);
	if (task)
		task->scanned_ptes += ptes;
}

struct nc_probe nc_probe_ptes = {
	.name = "ptes",
	.groups = NC_GROUP_SCANNER,
	.lacks = NC_LACKS(CONFIG_NUMA_BALANCING),
	.hook = { &nc_return_hook, "change_prot_numa", .on_return = nc_on_ptes },
};

static void __maybe_unused nc_count_skip(struct nc_hook *hook, unsigned int skip)
{
	if (skip < NC_SKIPS && nc_hook_enter(hook)) {
		nc_add(&nc_this_cpu()->totals.skips[skip], 1);
		nc_hook_exit();
	}
}

#if defined(NC_HAVE_SKIP_VMA) && defined(CONFIG_NUMA_BALANCING)
static void nc_on_skip_vma(void *hook, struct mm_struct *mm, struct vm_area_struct *vma,
			   enum numa_vmaskip_reason reason)
{
	check_trace_callback_type_sched_skip_vma_numa(nc_on_skip_vma);
	nc_count_skip(hook, NC_SKIP_CPUSET + 1 + reason);
}
#else
#define nc_on_skip_vma NULL
#endif

#if defined(NC_HAVE_SKIP_CPUSET) && defined(CONFIG_NUMA_BALANCING)
static void nc_on_skip_cpuset(void *hook, struct task_struct *task, nodemask_t *allowed)
{
	check_trace_callback_type_sched_skip_cpuset_numa(nc_on_skip_cpuset);
	nc_count_skip(hook, NC_SKIP_CPUSET);
}
#else
#define nc_on_skip_cpuset NULL
#endif

struct nc_probe nc_probe_skip_vma = {
	.name = "skip_vma",
	.groups = NC_GROUP_SCANNER,
	.lacks = NC_LACKS(CONFIG_NUMA_BALANCING),
	.hook = { &nc_tracepoint_hook, "sched_skip_vma_numa", .on_trace = nc_on_skip_vma },
};

struct nc_probe nc_probe_skip_cpuset = {
	.name = "skip_cpuset",
	.groups = NC_GROUP_SCANNER,
	.lacks = NC_LACKS(CONFIG_NUMA_BALANCING),
	.hook = { &nc_tracepoint_hook, "sched_skip_cpuset_numa", .on_trace = nc_on_skip_cpuset },
};
