// SPDX-License-Identifier: GPL-2.0
/*
 * The balancer's scanner, which makes PTEs fault. The probes run in the thread
 * that pays for the scan, with preemption off.
 */
#include "core/chores.h"
#include "names.h"
#include "probes/guests.h"
#include "probes/probe.h"
#include "probes/threads.h"
#include "sinks/counters.h"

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

static void nc_on_scan_start(void)
{
	struct nc_thread *thread = nc_thread_claim();

	if (!thread)
		return;
	nc_end_guest_fault(thread);
	nc_scan_start(thread);
}

/* task_numa_work() has returned. */
static void nc_on_scan(u64 ns, long result)
{
	nc_scan_finish(nc_thread_find(), ns);
}

/* change_prot_numa() has marked @ptes. */
static void nc_on_ptes(u64 ns, long ptes)
{
	struct nc_thread *thread = nc_thread_find();

	if (ptes <= 0)
		return;
	nc_add(&nc_this_totals()->ptes, ptes);
	if (thread)
		nc_scan_add(thread, ptes);
}

static void __maybe_unused nc_count_skip(struct nc_hook *hook, unsigned int skip)
{
	if (skip < NC_SKIPS && nc_hook_enter(hook)) {
		nc_add(&nc_this_totals()->skips[skip], 1);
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

struct nc_probe nc_scanner_probes[] = {
	{
		.name = "scanner",
		.groups = NC_GROUP_SCANNER,
		.lacks = NC_LACKS(CONFIG_NUMA_BALANCING),
		.hook = { NC_RETURN, "task_numa_work", .on_call = nc_on_scan_start,
			  .on_return = nc_on_scan, .timed = true, .sleeps = true },
	}, {
		.name = "ptes",
		.groups = NC_GROUP_SCANNER,
		.lacks = NC_LACKS(CONFIG_NUMA_BALANCING),
		.witness = "numa_pte_updates",
		.hook = { NC_RETURN, "change_prot_numa", .on_return = nc_on_ptes, .sleeps = true },
	}, {
		.name = "skip_vma",
		.groups = NC_GROUP_SCANNER,
		.lacks = NC_LACKS(CONFIG_NUMA_BALANCING),
		.hook = { NC_TRACEPOINT, "sched_skip_vma_numa", .on_trace = nc_on_skip_vma },
	}, {
		.name = "skip_cpuset",
		.groups = NC_GROUP_SCANNER,
		.lacks = NC_LACKS(CONFIG_NUMA_BALANCING),
		.hook = { NC_TRACEPOINT, "sched_skip_cpuset_numa", .on_trace = nc_on_skip_cpuset },
	},
	{}
};
