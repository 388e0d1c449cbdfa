// SPDX-License-Identifier: GPL-2.0
/* Counts the moves between tiers, and follows the kernel's own counts of them. */
#include <linux/swap.h>

#include "core/debugfs/files.h"
#include "core/probes/vmstat.h"
#include "core/stats/processes.h"

/*
 * With what the CPUs have yet to hand in, which /proc/vmstat leaves out. They take that
 * away before they add it, so the sum can be too low for a moment, but never too high.
 */
static unsigned long __maybe_unused nc_sum_nodes(unsigned int item)
{
	long sum = atomic_long_read(&vm_node_stat[item]);
	int node, cpu;

	if (!nc_may_have_tiers())
		return 0;
	/* The CPUs' parts are read after the whole. */
	smp_rmb();
	for_each_node_state(node, N_MEMORY)
		for_each_online_cpu(cpu)
			/* Their owners write them meanwhile. */
			sum += data_race(nc_node_stat_diff(node, cpu, item));
	return sum;
}

#define NC_READ_DEMOTIONS (NC_DEMOTIONS_BY_NODE ? nc_sum_nodes : NULL)

static struct nc_vmstat nc_tier_vmstats[] = {
#ifdef CONFIG_VM_EVENT_COUNTERS
#if defined(CONFIG_NUMA_BALANCING) && defined(NC_HAVE_PROMOTION)
	{ "pgpromote_success", PGPROMOTE_SUCCESS, "routes", nc_sum_nodes },
#endif
#if defined(CONFIG_NUMA_BALANCING) && defined(NC_HAVE_CANDIDATES)
	{ "pgpromote_candidate", PGPROMOTE_CANDIDATE, "outcomes", nc_sum_nodes },
#endif
#ifdef NC_HAVE_DEMOTION
	{ "pgdemote_kswapd", PGDEMOTE_KSWAPD, "migration_end", NC_READ_DEMOTIONS },
	{ "pgdemote_direct", PGDEMOTE_DIRECT, "migration_end", NC_READ_DEMOTIONS },
#endif
#ifdef NC_HAVE_DEMOTE_KHUGEPAGED
	{ "pgdemote_khugepaged", PGDEMOTE_KHUGEPAGED, "migration_end", NC_READ_DEMOTIONS },
#endif
#ifdef NC_HAVE_DEMOTE_PROACTIVE
	{ "pgdemote_proactive", PGDEMOTE_PROACTIVE, "migration_end", NC_READ_DEMOTIONS },
#endif
#endif
	{}
};

int nc_tiers_init(void)
{
	nc_vmstats_add(nc_tier_vmstats);
	return 0;
}

/* Every tier with CPUs counts as the top. A promotion's route is its machine-wide count. */
void nc_tiers_record(const struct nc_event *event)
{
	if (nc_reason_demotes(event->reason)) {
		nc_count(tiers.demoted[!!current_is_kswapd()].count, event->pages);
		nc_count(tiers.demoted[!!current_is_kswapd()].ns, event->ns);
		nc_charge_own(tiers.demoted, event->pages, event->ns);
	} else if (nc_tier_of(event->src) != nc_tier_of(event->dst)) {
		nc_charge_own(tiers.promoted, event->pages, event->ns);
	}
}

void nc_tiers_show_migrations(struct seq_file *file, struct nc_scratch *scratch)
{
	const struct nc_amount *demoted = scratch->totals.tiers.demoted;
	unsigned int kswapd;

	for (kswapd = 0; kswapd < 2; kswapd++)
		if (demoted[kswapd].count || demoted[kswapd].ns)
			seq_printf(file, "demotion by=%s pages=%llu total_ns=%llu\n",
				   kswapd ? "kswapd" : "process", demoted[kswapd].count,
				   demoted[kswapd].ns);
}

void nc_tiers_show_health(struct seq_file *file)
{
	seq_printf(file, "tiering told=%d\n", !!nc_may_have_tiers());
}

void nc_tiers_put_process(struct seq_file *file, const struct nc_process *row)
{
	nc_put_pages(file, "promoted", &row->tiers.promoted);
	nc_put_pages(file, "demoted", &row->tiers.demoted);
}
