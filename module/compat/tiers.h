/* SPDX-License-Identifier: GPL-2.0 */
/* Memory tiers, and the counters of moves between them. */
#ifndef NC_COMPAT_TIERS_H
#define NC_COMPAT_TIERS_H

#include <linux/migrate.h>
#include <linux/mmzone.h>

/* 5.15 introduced demotion, and 5.18 promotion. */
#ifdef NC_HAVE_DEMOTION
#define nc_reason_demotes(reason) ((reason) == MR_DEMOTION)
#else
#define nc_reason_demotes(reason) false
#endif

/* 6.8 made each node count its own demotions. */
#define NC_DEMOTIONS_BY_NODE __is_defined(NC_HAVE_DEMOTE_NODE_STAT)

/* Until 6.1 gave each node its tier, the nodes without CPUs were the slower one. */
#if defined(NC_HAVE_MEMORY_TIER) && defined(CONFIG_NUMA)
#define nc_tier_of(node) rcu_access_pointer(NODE_DATA(node)->memtier)
#else
#define nc_tier_of(node) node_state(node, N_CPU)
#endif

/* A kernel for one CPU keeps no counts apart. */
#ifdef CONFIG_SMP
#define nc_node_stat_diff(node, cpu, item) \
	(per_cpu_ptr(NODE_DATA(node)->per_cpu_nodestats, cpu)->vm_node_stat_diff[item])
#else
#define nc_node_stat_diff(node, cpu, item) 0
#endif

#endif
