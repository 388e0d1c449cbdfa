/* SPDX-License-Identifier: GPL-2.0 */
/* The tracepoints of reclaim and compaction. Those of node reclaim came in 5.2. */
#ifndef NC_COMPAT_RECLAIM_H
#define NC_COMPAT_RECLAIM_H

/* 5.2 took two arguments from reclaim's; 7.x added the cgroup. */
#if defined(NC_HAVE_RECLAIM_MEMCG)
#define NC_RECLAIM_BEGIN_ARGS gfp_t gfp, int order, struct mem_cgroup *memcg
#define NC_RECLAIM_END_ARGS unsigned long reclaimed, struct mem_cgroup *memcg
#elif defined(NC_HAVE_RECLAIM_WRITEPAGE)
#define NC_RECLAIM_BEGIN_ARGS int order, int may_writepage, gfp_t gfp, int zone
#define NC_RECLAIM_END_ARGS unsigned long reclaimed
#else
#define NC_RECLAIM_BEGIN_ARGS int order, gfp_t gfp
#define NC_RECLAIM_END_ARGS unsigned long reclaimed
#endif

/* 5.18 passed compaction's its control structure. */
#ifdef NC_HAVE_COMPACT_CONTROL
struct compact_control;
#define NC_COMPACTION_ARGS struct compact_control *control, unsigned long start, unsigned long end
#else
#define NC_COMPACTION_ARGS \
	unsigned long start, unsigned long migrate_pfn, unsigned long free_pfn, unsigned long end
#endif

#endif
