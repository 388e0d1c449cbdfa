// SPDX-License-Identifier: GPL-2.0
/*
 * Reclaim, compaction and MMU notifiers, from their start to their end, and the
 * throttling above memory.high. The probes run in the thread that does the work,
 * with preemption off.
 */
#include "causes/probes.h"
#include "compat/reclaim.h"
#include "hooks/clock.h"

#include <trace/events/compaction.h>
#include <trace/events/vmscan.h>

/* A span can begin before any event, so the thread may need its slot now. */
static struct nc_thread *nc_begin(enum nc_cause cause)
{
	struct nc_thread *thread = nc_thread_claim();

	if (thread)
		nc_span_begin(thread, cause, nc_now());
	return thread;
}

static struct nc_thread *nc_end(enum nc_cause cause)
{
	struct nc_thread *thread = nc_thread_find();

	if (thread)
		nc_span_end(thread, cause, nc_now());
	return thread;
}

static void nc_on_reclaim(void *hook, NC_RECLAIM_BEGIN_ARGS)
{
	check_trace_callback_type_mm_vmscan_direct_reclaim_begin(nc_on_reclaim);
	nc_gated(hook, nc_begin(NC_RECLAIM));
}

static void nc_on_reclaim_end(void *hook, NC_RECLAIM_END_ARGS)
{
	check_trace_callback_type_mm_vmscan_direct_reclaim_end(nc_on_reclaim_end);
	nc_gated(hook, nc_end(NC_RECLAIM));
}

#ifdef NC_HAVE_NODE_RECLAIM
static void nc_on_node_reclaim(void *hook, int node, int order, gfp_t gfp)
{
	check_trace_callback_type_mm_vmscan_node_reclaim_begin(nc_on_node_reclaim);
	check_trace_callback_type_mm_vmscan_node_reclaim_end(nc_on_reclaim_end);
	nc_gated(hook, nc_begin(NC_RECLAIM));
}
#else
/* The kernel calls node_reclaim() only while vm.zone_reclaim_mode is set. */
static void nc_on_node_reclaim(void)
{
	nc_begin(NC_RECLAIM);
}

static void nc_on_node_reclaim_end(u64 ns, long result)
{
	nc_end(NC_RECLAIM);
}
#endif

/* A cgroup's reclaim that is no throttle is for its limit. */
static void nc_on_memcg_reclaim(void *hook, NC_RECLAIM_BEGIN_ARGS)
{
	struct nc_thread *thread;

	if (!nc_hook_enter(hook))
		return;
	thread = nc_begin(NC_RECLAIM);
	if (thread && !thread->throttled_in)
		nc_mark(thread, NC_MARK_LIMIT);
	nc_hook_exit();
}

static void nc_end_throttle(struct nc_thread *thread, enum nc_cause cause)
{
	if (thread && thread->throttled_in == cause)
		nc_throttle_finish(thread, nc_now());
}

static void nc_on_memcg_reclaim_end(void *hook, NC_RECLAIM_END_ARGS)
{
#ifdef CONFIG_MEMCG
	check_trace_callback_type_mm_vmscan_memcg_reclaim_begin(nc_on_memcg_reclaim);
	check_trace_callback_type_mm_vmscan_memcg_reclaim_end(nc_on_memcg_reclaim_end);
#endif
	nc_gated(hook, nc_end_throttle(nc_end(NC_RECLAIM), NC_RECLAIM));
}

/*
 * try_to_free_mem_cgroup_pages(). The function that throttles runs on each return to user mode that
 * has any work pending, and nothing marks its end. So its reclaim is told by who calls it, and its
 * sleep by the site; see sleeps.c. A kernel thread reclaims in the background.
 */
static void nc_on_high(unsigned long caller)
{
	static struct nc_callers throttlers = { "reclaim_high _over_high" };
	struct nc_thread *thread;

	if (current->flags & PF_KTHREAD || !nc_is_among(&throttlers, caller))
		return;
	thread = nc_thread_claim();
	if (thread)
		nc_throttle_start(thread, NC_RECLAIM, nc_now());
}

DEFINE_STATIC_KEY_FALSE(nc_penalty_key);

/* psi_memstall_leave(), which is called even where PSI is switched off. */
static void nc_on_penalty_end(const unsigned long *args)
{
	nc_end_throttle(nc_thread_find(), NC_OTHER_SLEEP);
}

#ifdef CONFIG_COMPACTION
static void nc_on_compaction(void *hook, NC_COMPACTION_ARGS, bool sync)
{
	check_trace_callback_type_mm_compaction_begin(nc_on_compaction);
	nc_gated(hook, nc_begin(NC_COMPACTION));
}

static void nc_on_compaction_end(void *hook, NC_COMPACTION_ARGS, bool sync, int status)
{
	check_trace_callback_type_mm_compaction_end(nc_on_compaction_end);
	nc_gated(hook, nc_end(NC_COMPACTION));
}
#else
#define nc_on_compaction NULL
#define nc_on_compaction_end NULL
#endif

/* The kernel calls these functions only for a process that has notifiers. */
static void nc_on_notifiers(void)
{
	nc_begin(NC_MMU_NOTIFIER);
}

static void nc_on_notifiers_end(u64 ns, long result)
{
	nc_end(NC_MMU_NOTIFIER);
}

/* The end comes first, as no span may begin without it. */
#define NC_SPAN(name, option, cause, tracepoint, begin, end)					\
	NC_PROBE_WITH(option, name "_end", "switch", BIT(cause), NC_TRACEPOINT,			\
		      tracepoint "_end", .on_trace = end),					\
	NC_PROBE_WITH(option, name, name "_end", BIT(cause), NC_TRACEPOINT,			\
		      tracepoint "_begin", .on_trace = begin)

#define NC_NOTIFIER(name, symbol)								\
	NC_PROBE_WITH(MMU_NOTIFIER, name, "switch", BIT(NC_MMU_NOTIFIER), NC_RETURN, symbol,	\
		      .on_call = nc_on_notifiers, .on_return = nc_on_notifiers_end)

struct nc_probe nc_span_probes[] = {
	NC_SPAN("reclaim", MMU, NC_RECLAIM, "mm_vmscan_direct_reclaim", nc_on_reclaim,
		nc_on_reclaim_end),
#ifdef NC_HAVE_NODE_RECLAIM
	NC_SPAN("node_reclaim", NUMA, NC_RECLAIM, "mm_vmscan_node_reclaim", nc_on_node_reclaim,
		nc_on_reclaim_end),
#else
	NC_PROBE_WITH(NUMA, "node_reclaim", "switch", BIT(NC_RECLAIM), NC_RETURN, "node_reclaim",
		      .on_call = nc_on_node_reclaim, .on_return = nc_on_node_reclaim_end,
		      .sleeps = true),
#endif
	NC_SPAN("memcg_reclaim", MEMCG, NC_RECLAIM, "mm_vmscan_memcg_reclaim", nc_on_memcg_reclaim,
		nc_on_memcg_reclaim_end),
	NC_SPAN("compaction", COMPACTION, NC_COMPACTION, "mm_compaction", nc_on_compaction,
		nc_on_compaction_end),
	NC_NOTIFIER("mmu_notifier", "__mmu_notifier_invalidate_range_start"),
	NC_NOTIFIER("mmu_notifier_end", "__mmu_notifier_invalidate_range_end"),
#ifdef NC_HAVE_INVALIDATE_PAGE
	NC_NOTIFIER("mmu_notifier_page", "__mmu_notifier_invalidate_page"),
#endif
	{
		.name = "penalty_end",
		.lacks = NC_LACKS(CONFIG_PSI),
		.needs = "memcg_reclaim",
		.key = &nc_penalty_key,
		.hook = { NC_ENTRY, "psi_memstall_leave", nc_on_penalty_end },
	}, {
		.name = "throttle",
		.needs = "penalty_end",
		.hook = { NC_ENTRY, "try_to_free_mem_cgroup_pages", .on_caller = nc_on_high },
	},
	{}
};
