// SPDX-License-Identifier: GPL-2.0
/*
 * Migrations of every reason: a call's start, its folios and its end. The probes
 * run in the migrating thread, with preemption off.
 */
#include "compat/migrate.h"
#include "core/plain.h"
#include "hooks/clock.h"
#include "names.h"
#include "probes/fates.h"
#include "probes/probe.h"
#include "probes/threads.h"
#include "sinks/pingpong.h"
#include "sinks/plain.h"

#include <trace/events/migrate.h>

#undef EM
#undef EMe
#define EM(reason, name) [reason] = name,
#define EMe EM

const char *const nc_reason_names[NC_REASONS] = {
	MIGRATE_REASON
	[NC_REASON_UNKNOWN] = "unknown",
};

static noinline void nc_start_slowly(unsigned int reason)
{
	unsigned int flags = (reason == MR_NUMA_MISPLACED ? NC_CALL_BALANCER : 0) |
			     (nc_phases_are_hooked() ? NC_CALL_PHASED : 0);

	if (!nc_call_start(nc_thread_claim(), reason, flags, nc_now()))
		nc_lose(NC_MIGRATION_NO_SLOT);
}

static __always_inline void nc_start(unsigned int reason)
{
	struct nc_thread *thread;
	u64 now_ns;

	if (reason == MR_NUMA_MISPLACED && !nc_phases_are_hooked() &&
	    nc_thread_at_hand(nc_this_cpu(), &thread) && nc_now_inline(&now_ns) &&
	    likely(!thread->depth && !thread->state.spans))
		nc_call_start(thread, MR_NUMA_MISPLACED, NC_CALL_BALANCER, now_ns);
	else
		nc_start_slowly(reason);
}

#ifdef NC_HAVE_MIGRATE_START
static void nc_on_start(void *hook, enum migrate_mode mode, NC_REASON_ARG)
{
	check_trace_callback_type_mm_migrate_pages_start(nc_on_start);
	if (nc_hook_enter(hook)) {
		nc_start(reason);
		nc_hook_exit();
	}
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
	struct nc_tally folio = { 1, folio_nid(old), folio_nid(new), folio_order(old) };
	struct nc_thread *thread = nc_thread_find();
	struct nc_call *call = nc_open_call(thread);

	if (nc_fates_are_hooked())
		nc_fates_note_move(old, new, call && call->flags & NC_CALL_BALANCER);
	if (unlikely(!call)) {
		nc_folio_untimed(folio);
	} else {
		if (NC_MAY_COUNT_FOLIOS && folio.order && nc_may_count_as_one(old))
			call->flags |= NC_CALL_HUGE;
		if (unlikely(nc_call_is_border(call, NC_REMAP)))
			nc_call_enter(thread, call, NC_REMAP, nc_now());
		while (!nc_call_add_folio(call, folio))
			nc_call_make_room(thread, nc_now());
	}
	if (folio.src != folio.dst)
		nc_count_move(new, old);
}

/* folio_migrate_flags(new, old): past the last point at which the move can fail. */
static void nc_on_folio(const unsigned long *args)
{
	nc_folio_t *new = (void *)args[0], *old = (void *)args[1];
	struct nc_tally page = { 1, folio_nid(old), folio_nid(new), 0 };
	struct nc_thread *thread;

	if (nc_thread_at_hand(nc_this_cpu(), &thread) && !nc_fates_are_hooked() &&
	    likely(nc_call_awaits_page(thread) && !folio_order(old) && page.src != page.dst)) {
		nc_plain_page(thread, page);
		nc_count_move(new, old);
	} else {
		nc_add_folio(new, old);
	}
}

static noinline void nc_end_with_record(struct nc_thread *thread, unsigned int reason,
					struct nc_outcome outcome, u64 now_ns)
{
	struct nc_call *call = nc_open_call(thread);

	if (NC_MAY_COUNT_FOLIOS && call && unlikely(call->flags & NC_CALL_HUGE))
		nc_add(&nc_this_totals()->reasons[call->reason].uncounted_pages,
		       nc_call_reconcile(call, outcome.moved_pages));
	nc_call_finish(thread, reason, outcome, now_ns);
}

/* False if the call needs its records after all. */
static __always_inline bool nc_end_plainly(struct nc_thread *thread, u64 now_ns, struct nc_cpu *cpu)
{
	struct nc_tally route = thread->call.tallies[0];
	u64 ns = nc_plain_move_ns(thread, now_ns);

	if (unlikely(!nc_move_is_plain(thread) || !nc_move_is_unwanted(cpu, route.src, route.dst, ns)))
		return false;
	nc_plain_move(thread, ns);
	nc_emit_plain_move(cpu, route.src, ns);
	return true;
}

static noinline void nc_end_slowly(unsigned int reason, struct nc_outcome outcome)
{
	struct nc_thread *thread = nc_thread_find();
	u64 now_ns = nc_now();

	if (!thread || !nc_is_one_page(outcome) || !nc_end_plainly(thread, now_ns, nc_this_cpu()))
		nc_end_with_record(thread, reason, outcome, now_ns);
}

static void nc_on_end(void *hook, unsigned long succeeded, unsigned long failed, NC_HUGE_ARGS,
		      NC_REASON_ARG)
{
	struct nc_outcome outcome = {
		succeeded, failed, nc_thp_count(thp_failed), nc_thp_count(thp_split)
	};
	struct nc_thread *thread;
	struct nc_cpu *cpu;
	u64 now_ns;

	check_trace_callback_type_mm_migrate_pages(nc_on_end);
	if (!nc_hook_enter(hook))
		return;
	cpu = nc_this_cpu();
	if (!nc_is_one_page(outcome) || !nc_thread_at_hand(cpu, &thread) || !nc_now_inline(&now_ns) ||
	    !nc_end_plainly(thread, now_ns, cpu))
		nc_end_slowly(reason, outcome);
	nc_hook_exit();
}

/* The end comes first, as no start may be timed without it. */
struct nc_probe nc_migration_probes[] = {
	{
		.name = "migration_end",
		.groups = NC_GROUPS_MIGRATING,
		.lacks = NC_LACKS(CONFIG_MIGRATION),
		.hook = { NC_TRACEPOINT, "mm_migrate_pages", .on_trace = nc_on_end },
	}, {
		.name = "migration_start",
		.groups = NC_GROUPS_MIGRATING,
		.lacks = NC_LACKS(CONFIG_MIGRATION),
		.needs = "migration_end",
		.hook = NC_START_HOOK,
	}, {
		.name = "routes",
		.groups = NC_GROUPS_MIGRATING,
		.lacks = NC_LACKS(CONFIG_MIGRATION),
		.needs = "migration_start",
		.witness = "pgmigrate_success",
		.hook = { NC_ENTRY, NC_SYM_MIGRATE_FLAGS, nc_on_folio },
	},
	{}
};
