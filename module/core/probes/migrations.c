// SPDX-License-Identifier: GPL-2.0
/*
 * Migrations of every reason: a call's start, its folios and its end. The probes
 * run in the migrating thread, with preemption off.
 */
#include "compat/migrate.h"
#include "core/events/migration.h"
#include "core/probes/threads.h"
#include "core/stats/emit.h"
#include "hooks/clock.h"

#include <trace/events/migrate.h>

static noinline void nc_start_slowly(unsigned int reason)
{
	unsigned int flags = reason == MR_NUMA_MISPLACED ? NC_CALL_BALANCER : 0;

	if (!nc_call_start(nc_thread_claim(), reason, flags | nc_phased_flag(), nc_now()))
		nc_lose(NC_MIGRATION_NO_SLOT);
}

static __always_inline void nc_start(unsigned int reason)
{
	struct nc_thread *thread;
	u64 now;

	if (reason == MR_NUMA_MISPLACED && !nc_phased_flag() &&
	    nc_thread_is_cached(nc_this_cpu(), &thread) && likely(!thread->depth && !thread->spans) &&
	    nc_cycles_inline(&now)) {
		thread->depth = 1;
		nc_call_open(thread, MR_NUMA_MISPLACED, NC_CALL_BALANCER, nc_cycles_to_ns(now));
	} else {
		nc_start_slowly(reason);
	}
}

#ifdef NC_HAVE_MIGRATE_START
static void nc_on_start(void *hook, enum migrate_mode mode, NC_REASON_ARG)
{
	check_trace_callback_type_mm_migrate_pages_start(nc_on_start);
	nc_gated(hook, nc_start(reason));
}

#define NC_START_HOOK { NC_TRACEPOINT, "mm_migrate_pages_start", .on_trace = nc_on_start }
#else
/* migrate_pages(list, get, put, private, mode, reason) */
static void nc_on_start(const unsigned long *args)
{
	nc_start(args[5]);
}

#define NC_START_HOOK { NC_ENTRY, "migrate_pages", nc_on_start }
#endif

static noinline void nc_add_folio(nc_folio_t *new, nc_folio_t *old)
{
	struct nc_tally folio = nc_one_folio(folio_nid(old), folio_nid(new), folio_order(old));
	struct nc_thread *thread = nc_thread_find();
	struct nc_call *call = nc_open_call(thread);

	nc_subjects_folio(folio_copied, thread, new, old);
	if (unlikely(!call)) {
		nc_folio_untimed(folio);
	} else {
		if (NC_MAY_COUNT_FOLIOS && folio.order && nc_may_count_as_one(old))
			call->flags |= NC_CALL_HUGE;
		while (!nc_call_add_folio(call, folio))
			nc_call_make_room(thread, nc_now());
		thread->last_folio = nc_folio_tag(new);
	}
	if (folio.src != folio.dst)
		nc_subjects_call(folio_left_node, new, old);
}

/* folio_migrate_flags(new, old): past the last point at which the move can fail. */
static void nc_on_folio(const unsigned long *args)
{
	nc_folio_t *new = (void *)args[0], *old = (void *)args[1];
	struct nc_tally page = nc_one_folio(folio_nid(old), folio_nid(new), 0);
	struct nc_thread *thread;

	if (unlikely(!nc_thread_is_cached(nc_this_cpu(), &thread) || nc_subjects_ask(wants_folios) ||
		     thread->depth != 1 || folio_order(old) || !nc_call_add_like(&thread->call, page))) {
		nc_add_folio(new, old);
		return;
	}
	thread->last_folio = nc_folio_tag(new);
	if (page.src != page.dst)
		nc_subjects_call(folio_left_node, new, old);
}

/* The general path, which can end any call. */
static noinline void nc_end_any(struct nc_thread *thread, unsigned int reason,
				struct nc_outcome outcome, u64 now_ns)
{
	struct nc_call *call = nc_open_call(thread);

	if (NC_MAY_COUNT_FOLIOS && call && unlikely(call->flags & NC_CALL_HUGE)) {
		u32 pages = nc_call_reconcile(call, outcome.moved_pages);

		nc_count(reasons[call->reason].uncounted_pages, pages);
	}
	nc_call_finish(thread, reason, outcome, now_ns);
}

/* These make the two records of a hint fault's call that has moved its one base page in @ns. */
static __always_inline struct nc_event nc_page_route(const struct nc_thread *thread, u64 ns)
{
	const struct nc_tally *page = thread->call.tallies;

	return nc_route_record(NC_ROUTE, nc_one_folio(page->src, page->dst, 0), MR_NUMA_MISPLACED, ns);
}

static __always_inline struct nc_event nc_page_call(const struct nc_thread *thread, u64 ns)
{
	struct nc_event event = nc_call_record(MR_NUMA_MISPLACED, (struct nc_outcome) { 1 });

	nc_describe_call(&event, &thread->call, NC_CALL_BALANCER, ns);
	nc_place_call(&event, &thread->call, 1, 1);
	event.caller = NC_BY_FAULT;
	return event;
}

/* The fast path has counted such a call for the machine. */
static noinline void nc_end_in_scopes(const struct nc_thread *thread, u64 ns)
{
	struct nc_event route = nc_page_route(thread, ns), event = nc_page_call(thread, ns);

	nc_emit_in_scopes(&route);
	nc_emit_in_scopes(&event);
}

/* The fast path. False for any other call. */
static __always_inline bool nc_end_fast(struct nc_thread *thread, struct nc_outcome outcome,
					u64 now_ns, struct nc_cpu *cpu)
{
	const struct nc_call *call = &thread->call;
	u64 ns = call->phase_ns[0] + now_ns - thread->call_since_ns;
	struct nc_event route = nc_page_route(thread, ns), event = nc_page_call(thread, ns);

	if (unlikely(outcome.moved_pages != 1 || outcome.failed_pages || thread->depth != 1 ||
		     thread->spans || call->seen_pages != 1 || call->flags != NC_CALL_BALANCER ||
		     call->nr_tallies != 1 || nc_balancer_caller(thread) != NC_BY_FAULT) ||
	    !nc_try_emit_move(cpu, &route, &event))
		return false;
	nc_hint_migrated(thread, &event);
	thread->depth = 0;
	if (nc_subjects_ask(may_be_scoped))
		nc_end_in_scopes(thread, ns);
	return true;
}

static noinline void nc_end_slowly(unsigned int reason, struct nc_outcome outcome)
{
	struct nc_thread *thread = nc_thread_find();
	u64 now_ns = nc_now();

	if (!thread || !nc_end_fast(thread, outcome, now_ns, nc_this_cpu()))
		nc_end_any(thread, reason, outcome, now_ns);
}

static void nc_on_end(void *hook, unsigned long succeeded, unsigned long failed, NC_HUGE_ARGS,
		      NC_REASON_ARG)
{
	struct nc_outcome outcome = {
		succeeded, failed, nc_thp_count(thp_failed), nc_thp_count(thp_split)
	};
	struct nc_thread *thread;
	struct nc_cpu *cpu;
	u64 now;

	check_trace_callback_type_mm_migrate_pages(nc_on_end);
	if (!nc_hook_enter(hook))
		return;
	cpu = nc_this_cpu();
	if (succeeded != 1 || !nc_thread_is_cached(cpu, &thread) || !nc_cycles_inline(&now) ||
	    !nc_end_fast(thread, outcome, nc_cycles_to_ns(now), cpu))
		nc_end_slowly(reason, outcome);
	nc_hook_exit();
}

/* The end comes first, as no start may be timed without it. */
struct nc_probe nc_migration_probes[] = {
	{
		.name = "migration_end",
		.ends = BIT(NC_MIGRATION),
		.hook = { NC_TRACEPOINT, "mm_migrate_pages", .on_trace = nc_on_end },
	}, {
		.name = "migration_start",
		.needs = "migration_end",
		.hook = NC_START_HOOK,
	}, {
		.name = "routes",
		.needs = "migration_start",
		.vmstat = "pgmigrate_success",
		.hook = { NC_ENTRY, NC_SYM_MIGRATE_FLAGS, nc_on_folio },
	},
	{}
};
