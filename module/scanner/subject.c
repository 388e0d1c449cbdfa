// SPDX-License-Identifier: GPL-2.0
/*
 * The balancer's scanner, which makes PTEs fault. The probes run in the thread
 * that pays for the scan, with preemption off.
 */
#include "core/events/nonfault.h"
#include "core/probes/threads.h"
#include "core/probes/vmstat.h"
#include "core/stats/emit.h"
#include "scanner/task_moves.h"

#include <trace/events/sched.h>

#undef EM
#undef EMe
#define EM(reason, name) [NC_SKIP_OF(reason)] = name,
#define EMe EM

static const char *const nc_skip_names[NC_SKIPS] = {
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
	nc_subjects_call(thread_moves_on, thread);
	nc_nonfault_start(thread, NC_SCAN, current->mm, 0);
}

/* task_numa_work() has returned. Its hook times it, also in a thread that has no slot. */
static void nc_on_scan(u64 ns, long result)
{
	struct nc_event event = nc_nonfault_end(nc_thread_find(), NC_SCAN, 0);

	event.ns = ns;
	nc_emit(&event);
}

/* change_prot_numa() has marked @ptes. */
static void nc_on_ptes(u64 ns, long ptes)
{
	struct nc_thread *thread = nc_thread_find();

	if (ptes <= 0)
		return;
	nc_count(scanner.ptes, ptes);
	if (nc_in_nonfault(thread, NC_SCAN))
		thread->nonfault.pages += ptes;
}

static __maybe_unused void nc_count_skip(unsigned int reason)
{
	struct nc_set_guard guard;
	struct nc_cpu *cpu;

	nc_for_each_own_part(cpu) {
		nc_add(&cpu->totals.scanner.skips[reason], 1);
		nc_add(&nc_lock_own_row(&guard, cpu)->scanner.totals.skips[reason], 1);
		nc_set_unlock(&guard);
	}
}

#if defined(NC_HAVE_SKIP_VMA) && defined(CONFIG_NUMA_BALANCING)
static void nc_on_skip_vma(void *hook, struct mm_struct *mm, struct vm_area_struct *vma,
			   enum numa_vmaskip_reason reason)
{
	check_trace_callback_type_sched_skip_vma_numa(nc_on_skip_vma);
	if (NC_SKIP_OF(reason) < NC_SKIPS)
		nc_gated(hook, nc_count_skip(NC_SKIP_OF(reason)));
}
#else
#define nc_on_skip_vma NULL
#endif

#if defined(NC_HAVE_SKIP_CPUSET) && defined(CONFIG_NUMA_BALANCING)
static void nc_on_skip_cpuset(void *hook, struct task_struct *task, nodemask_t *allowed)
{
	check_trace_callback_type_sched_skip_cpuset_numa(nc_on_skip_cpuset);
	nc_gated(hook, nc_count_skip(NC_SKIP_CPUSET));
}
#else
#define nc_on_skip_cpuset NULL
#endif

static struct nc_probe nc_scanner_probes[] = {
	{
		.name = "scanner",
		.ends = BIT(NC_SCAN),
		.hook = { NC_RETURN, "task_numa_work", .on_call = nc_on_scan_start,
			  .on_return = nc_on_scan, .timed = true, .sleeps = true },
	}, {
		.name = "ptes",
		.vmstat = "numa_pte_updates",
		.hook = { NC_RETURN, "change_prot_numa", .on_return = nc_on_ptes, .sleeps = true },
	}, {
		.name = "skip_vma",
		.hook = { NC_TRACEPOINT, "sched_skip_vma_numa", .on_trace = nc_on_skip_vma },
	}, {
		.name = "skip_cpuset",
		.hook = { NC_TRACEPOINT, "sched_skip_cpuset_numa", .on_trace = nc_on_skip_cpuset },
	},
	{}
};

static struct nc_vmstat nc_scanner_vmstats[] = {
#if defined(CONFIG_VM_EVENT_COUNTERS) && defined(CONFIG_NUMA_BALANCING)
	{ "numa_pte_updates", NUMA_PTE_UPDATES, "ptes" },
#endif
	{}
};

int nc_scanner_init(void)
{
	nc_probes_add(nc_scanner_probes, NC_GROUP_SCANNER, NC_LACKS(CONFIG_NUMA_BALANCING));
	nc_probes_add(nc_task_probes, NC_GROUP_TASKS, NC_LACKS(CONFIG_NUMA_BALANCING));
	nc_vmstats_add(nc_scanner_vmstats);
	return 0;
}

void nc_scanner_put_process(struct seq_file *file, const struct nc_process *row)
{
	const struct nc_scanner_totals *totals = &row->scanner.totals;
	unsigned int i;

	nc_put_number(file, " scans=", row->scanner.scans);
	nc_put_number(file, " marked_pages=", totals->ptes);
	for (i = 0; i < NC_SKIPS; i++)
		if (totals->skips[i])
			seq_printf(file, " skips_%s=%llu", nc_skip_names[i], totals->skips[i]);
}

static void nc_show_scanner(struct seq_file *file, struct nc_scratch *scratch)
{
	const struct nc_scanner_totals *totals = &scratch->totals.scanner;
	struct nc_cause_hist *scans = nc_cleared(scratch->fault.times);
	unsigned int i;
	int node;

	for_each_node(node)
		nc_sum(scans, &scratch->ledger->nodes[node].scans, sizeof(*scans));
	seq_printf(file, "scanner ptes=%llu", totals->ptes);
	nc_put_cause_hist(file, scans);
	for (i = 0; i < NC_SKIPS; i++)
		if (totals->skips[i])
			seq_printf(file, "skip reason=%s count=%llu\n", nc_skip_names[i],
				   totals->skips[i]);
}

int nc_scanner_add_files(void)
{
	static const struct nc_file scanner = { "scanner", SZ_4K, nc_show_scanner, .scoped = true };

	return nc_debugfs_add(&scanner) ?: nc_debugfs_add(&nc_task_moves_file);
}
