// SPDX-License-Identifier: GPL-2.0
/*
 * Migrations of every reason. The probes run in the migrating thread, with
 * preemption off. A call can nest in another's allocation, by compaction; its
 * time is then taken out of the outer one's.
 */
#include <linux/hash.h>

#include "probes/probes.h"
#include "stats/pingpong.h"
#include "stats/processes.h"
#include "stats/slow.h"

#include <trace/events/migrate.h>

#undef EM
#undef EMe
#define EM(reason, name) [reason] = name,
#define EMe EM

const char *const nc_reason_names[NC_REASONS] = {
	MIGRATE_REASON
	[NC_REASON_UNKNOWN] = "unknown",
};

static __always_inline void nc_count_route(const struct nc_tally *tally, unsigned int reason,
					   u64 ns)
{
	struct nc_route *route = &nc_pair(tally->src, tally->dst)->routes[reason];

	nc_add_shared(&route->pages, (u64)tally->folios << tally->order);
	nc_add_shared(&route->folios, tally->folios);
	nc_add_shared(&route->total_ns, ns);
}

static __always_inline void nc_book_tally(const struct nc_tally *tally, unsigned int reason, u64 ns)
{
	struct nc_hist *by_reason = &nc_nodes[numa_node_id()].moves[reason][!!tally->order];
	unsigned int bucket = nc_bucket(ns / tally->folios);
	u64 folios = tally->folios;

	nc_count_route(tally, reason, ns);
	nc_add_shared(&nc_pair(tally->src, tally->dst)->buckets[bucket], folios);
	nc_hist_add_shared(by_reason, bucket, ns, folios);
}

/* Shares the time not yet shared among the tallied folios, by their size. */
static noinline void nc_share_time(struct nc_call *call)
{
	struct nc_tally *tally, *end = call->tallies + call->nr_tallies;
	u64 ns = call->elapsed_ns - call->shared_ns, pages = 0;

	for (tally = call->tallies; tally < end; tally++)
		pages += (u64)tally->folios << tally->order;
	for (tally = call->tallies; tally < end; tally++) {
		u64 own = (u64)tally->folios << tally->order;
		u64 share = own == pages ? ns : ns / pages * own;

		nc_book_tally(tally, call->reason, share);
		ns -= share;
		pages -= own;
	}
	call->shared_ns = call->elapsed_ns;
	call->nr_tallies = 0;
}

static __always_inline struct nc_call *nc_call_start(unsigned int reason)
{
	struct nc_task *task = nc_task_claim();
	struct nc_call *call = nc_current_call(task);
	u64 now = nc_now();

	if (unlikely(call))
		nc_call_tick(call, now);
	if (unlikely(!task || ++task->depth > NC_NESTING)) {
		nc_lose(NC_MIGRATION_NO_SLOT);
		return NULL;
	}
	call = nc_current_call(task);
	__builtin_memset(call, 0, offsetof(struct nc_call, tallies));
	call->since_ns = now;
	call->reason = min_t(unsigned int, reason, NC_REASON_UNKNOWN);
	return call;
}

static noinline void nc_log_call(const struct nc_call *call, unsigned long pages, bool routed)
{
	nc_slow_log(&(struct nc_slow_event) {
		.kind = NC_SLOW_MIGRATION,
		.detail = call->reason,
		.latency_ns = call->elapsed_ns,
		.pages = pages,
		.src = routed ? call->tallies[0].src : NUMA_NO_NODE,
		.dst = routed ? call->tallies[0].dst : NUMA_NO_NODE,
	});
}

/* Books a call that was seen from its start. */
static void nc_call_finish(struct nc_task *task, struct nc_call *call, unsigned long pages)
{
	struct nc_reason_row *row = &nc_this_cpu()->totals.reasons[call->reason];
	bool routed = call->nr_tallies, balancer = call->reason == MR_NUMA_MISPLACED;
	u64 ns = call->elapsed_ns;

	if (likely(call->nr_tallies == 1))
		nc_book_tally(call->tallies, call->reason, ns - call->shared_ns);
	else if (routed)
		nc_share_time(call);
	else
		nc_add(&row->futile_ns, ns);
	if (unlikely(pages > call->seen_pages))
		nc_add(&row->unplaced_pages, pages - call->seen_pages);

	if (!balancer || !nc_hint_migrated(task, pages, ns))
		nc_charge((struct nc_cost) {
			.stall_ns = balancer ? ns : 0,
			.migrate_ns = ns,
			.pages_migrated = pages,
		}, routed ? call->tallies[0].src : 0, routed ? call->tallies[0].dst : 0);
	if (nc_is_slow(ns))
		nc_log_call(call, pages, routed);
}

static __always_inline struct nc_reason_row *nc_call_end(unsigned int reason, unsigned long pages,
							 unsigned long failed_pages)
{
	struct nc_task *task = nc_task_find();
	struct nc_call *call = nc_current_call(task);
	u64 now = nc_now();
	struct nc_reason_row *row;

	row = &nc_this_cpu()->totals.reasons[min_t(unsigned int, reason, NC_REASON_UNKNOWN)];
	nc_add(&row->calls, 1);
	if (unlikely(failed_pages))
		nc_add(&row->failed_pages, failed_pages);
	if (likely(call)) {
		nc_call_tick(call, now);
		nc_call_finish(task, call, pages);
	} else {
		nc_add(&row->unplaced_pages, pages);
	}
	if (task && task->depth && --task->depth) {
		call = nc_current_call(task);
		if (call)
			call->since_ns = now;
	}
	return row;
}

static void nc_on_end(void *hook, unsigned long succeeded, unsigned long failed,
		      unsigned long thp_succeeded, unsigned long thp_failed, NC_SPLIT_ARGS,
		      enum migrate_mode mode, NC_REASON_ARG)
{
	struct nc_reason_row *row;

	check_trace_callback_type_mm_migrate_pages(nc_on_end);
	if (!nc_hook_enter(hook))
		return;
	row = nc_call_end(reason, succeeded, failed);
	if (unlikely(thp_failed | thp_split)) {
		nc_add(&row->thp_failed, thp_failed);
		nc_add(&row->thp_split, thp_split);
	}
	nc_hook_exit();
}

struct nc_probe nc_probe_migration_end = {
	.name = "migration_end",
	.groups = NC_GROUPS_MIGRATING,
	.lacks = NC_LACKS(CONFIG_MIGRATION),
	.hook = { &nc_tracepoint_hook, "mm_migrate_pages", .on_trace = nc_on_end },
};

#ifdef NC_HAVE_MIGRATE_START
static void nc_on_start(void *hook, enum migrate_mode mode, NC_REASON_ARG)
{
	check_trace_callback_type_mm_migrate_pages_start(nc_on_start);
	if (nc_hook_enter(hook)) {
		nc_call_start(reason);
		nc_hook_exit();
	}
}

#define NC_START_HOOK { &nc_tracepoint_hook, "mm_migrate_pages_start", .on_trace = nc_on_start }
#else
/* migrate_pages(list, get, put, private, mode, reason) */
static void nc_on_start(struct ftrace_regs *regs)
{
	nc_call_start(nc_arg(regs, 5));
}

#define NC_START_HOOK { &nc_entry_hook, "migrate_pages", .on_entry = nc_on_start }
#endif

struct nc_probe nc_probe_migration_start = {
	.name = "migration_start",
	.groups = NC_GROUPS_MIGRATING,
	.lacks = NC_LACKS(CONFIG_MIGRATION),
	.needs = &nc_probe_migration_end,
	.hook = NC_START_HOOK,
};

static __always_inline void nc_tally(struct nc_call *call, const struct nc_tally *one)
{
	struct nc_tally *tally;

	for (tally = call->tallies; tally < call->tallies + call->nr_tallies; tally++) {
		if (tally->src == one->src && tally->dst == one->dst &&
		    tally->order == one->order) {
			tally->folios++;
			return;
		}
	}
	/* With more routes than tallies, a call's time is shared stretch by stretch. */
	if (call->nr_tallies == NC_TALLIES) {
		nc_call_tick(call, nc_now());
		nc_share_time(call);
	}
	call->tallies[call->nr_tallies++] = *one;
}

/* folio_migrate_flags(new, old): past the last point at which the move can fail. */
static void nc_on_folio(struct ftrace_regs *regs)
{
	struct folio *new = (void *)nc_arg(regs, 0), *old = (void *)nc_arg(regs, 1);
	struct nc_tally one = { 1, folio_nid(old), folio_nid(new), folio_order(old) };
	struct nc_call *call = nc_current_call(nc_task_find());
	unsigned long pages = BIT(one.order);

	if (one.src != one.dst)
		nc_pingpong_note((unsigned long)new->mapping * GOLDEN_RATIO_64 + new->index,
				 folio_pfn(old), folio_pfn(new), one.src, one.dst, one.order);

	/* A device's migration, or a call whose start was not seen. */
	if (unlikely(!call)) {
		nc_count_route(&one, NC_REASON_UNKNOWN, 0);
		nc_add(&nc_this_cpu()->totals.reasons[NC_REASON_UNKNOWN].uncounted_pages, pages);
		return;
	}
	if (NC_HUGETLB_COUNTS_ONE && one.order && folio_test_hugetlb(old)) {
		nc_add(&nc_this_cpu()->totals.reasons[call->reason].uncounted_pages, pages - 1);
		pages = 1;
	}
	call->seen_pages += pages;
	if (nc_probe_phases.state == NC_ATTACHED) {
		nc_call_tick(call, nc_now());
		call->phase = NC_REMAP;
	}
	nc_tally(call, &one);
}

struct nc_probe nc_probe_routes = {
	.name = "routes",
	.groups = NC_GROUPS_MIGRATING,
	.lacks = NC_LACKS(CONFIG_MIGRATION),
	.needs = &nc_probe_migration_start,
	.hook = { &nc_entry_hook, NC_SYM_MIGRATE_FLAGS, .on_entry = nc_on_folio },
};

#ifdef NC_HAVE_THP_OWN_PATH
/* migrate_misplaced_transhuge_page(mm, vma, pmd, entry, address, page, node) */
static void nc_on_thp_move(struct ftrace_regs *regs)
{
	struct nc_call *call = nc_call_start(MR_NUMA_MISPLACED);
	struct nc_task *task = nc_task_find();

	if (!call)
		return;
	call->own_path = true;
	if (task->hint.address)
		nc_hint_want(task, (void *)nc_arg(regs, 5), (void *)nc_arg(regs, 1),
			     nc_arg(regs, 6));
}

/* task_numa_fault(cpupid, node, pages, flags): that path fires no tracepoint. */
static void nc_on_thp_move_end(struct ftrace_regs *regs)
{
	struct nc_call *call = nc_current_call(nc_task_find());
	int pages = nc_arg(regs, 2);

	if (!call || !call->own_path)
		return;
	if (nc_arg(regs, 3) & TNF_MIGRATED) {
		nc_call_end(MR_NUMA_MISPLACED, pages, 0);
		return;
	}
	/* It can give up after the copy, and vmstat then counts no failure. */
	call->nr_tallies = 0;
	nc_call_end(MR_NUMA_MISPLACED, 0, call->seen_pages ? 0 : pages);
}

struct nc_probe nc_probe_thp_move_end = {
	.name = "thp_move_end",
	.groups = NC_GROUPS_MIGRATING,
	.lacks = NC_LACKS(CONFIG_NUMA_BALANCING),
	.needs = &nc_probe_migration_start,
	.hook = { &nc_entry_hook, "task_numa_fault", .on_entry = nc_on_thp_move_end },
};

struct nc_probe nc_probe_thp_move = {
	.name = "thp_move",
	.groups = NC_GROUPS_MIGRATING,
	.lacks = NC_LACKS(CONFIG_TRANSPARENT_HUGEPAGE),
	.needs = &nc_probe_thp_move_end,
	.hook = { &nc_entry_hook, "migrate_misplaced_transhuge_page", .on_entry = nc_on_thp_move },
};
#endif
