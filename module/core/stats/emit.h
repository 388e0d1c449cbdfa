/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Where every record goes. All of it is inlined, so that a record stays in registers, and each
 * test of what is known at the caller folds away. Only nc_emit_rare() may see a record in memory.
 */
#ifndef NC_CORE_STATS_EMIT_H
#define NC_CORE_STATS_EMIT_H

#include "core/stats/charge.h"
#include "core/stats/count.h"
#include "core/stats/slow.h"
#include "core/stats/trace.h"

int nc_ledger_alloc(struct nc_ledger *ledger);
int nc_stats_init(void);
void nc_emit_rare(struct nc_event event);

/* Whether a tracepoint or a subject wants to see this single event. */
static __always_inline bool nc_is_watched(const struct nc_event *event)
{
	return nc_trace_wants(event) || nc_subjects_ask(wants, event);
}

static __always_inline void nc_emit(struct nc_event *event)
{
	struct nc_cpu *cpu = nc_this_cpu();

	event->weight_ns = nc_draw(&cpu->draw, event);
	nc_count_event(cpu, event);
	nc_charge_event(cpu, event);
	if (unlikely(nc_slow_wants(event) || nc_is_watched(event) || nc_subjects_ask(may_be_scoped) ||
		     nc_owners_of(event)))
		nc_emit_rare(*event);
}

/* For a record that the machine's ledger has had. A route belongs to its owner's scopes too. */
static __always_inline void nc_emit_in_scopes(const struct nc_event *event)
{
	unsigned int own = nc_own_scopes(), left = own | nc_owners_of(event);
	struct nc_cpu *cpu = nc_this_cpu();

	while ((cpu = nc_next_cpu(cpu, left))) {
		nc_count_event(cpu, event);
		nc_charge_event(cpu, event);
		if (nc_owners_of(event) & cpu->ledger->bit & ~own)
			nc_add(&cpu->totals.reasons[event->reason].others_pages, event->pages);
		left &= ~cpu->ledger->bit;
	}
}

/* It is quick, not slow, and beyond the first bucket. That spares the counting its own tests. */
static __always_inline bool nc_is_usual(const struct nc_event *event)
{
	if (event->ns < BIT_ULL(NC_MIN_SHIFT) || event->ns >= READ_ONCE(nc_usual_ns) || nc_is_watched(event))
		return false;
	if (!nc_is_quick(event))
		__builtin_unreachable();
	return true;
}

/*
 * The fast path: these do what nc_emit() would, where that takes no call and writes only what
 * belongs to this @cpu. Otherwise they do nothing, and return false. The scopes are left to the
 * caller, who can reach them by a tail call.
 *
 * The caller has made sure that the batch is the current process's.
 */
static __always_inline bool nc_try_emit_fault(struct nc_cpu *cpu, const struct nc_event *event)
{
	if (unlikely(!nc_is_usual(event) || !nc_is_batched(event, cpu->node) ||
		     nc_needs_claim(&cpu->batch, event) || !nc_draw_pass(&cpu->draw, event->ns)))
		return false;
	nc_batch_add(&cpu->batch, event);
	nc_count_fault(cpu, event);
	return true;
}

/* The @call is inside a hint fault, which is charged for it. */
static __always_inline bool nc_try_emit_move(struct nc_cpu *cpu, const struct nc_event *route,
					     const struct nc_event *call)
{
	if (unlikely(!nc_is_usual(call) || !nc_route_is_per_cpu(cpu, route)))
		return false;
	nc_count_route(cpu, route, true);
	nc_count_call(cpu, call);
	return true;
}

#endif
