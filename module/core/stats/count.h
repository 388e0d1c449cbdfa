/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Enters a record in a ledger's counters. What can come from any context is added atomically.
 * The frequent cases index through pointers, as UBSAN in a stock kernel would test an array's.
 */
#ifndef NC_CORE_STATS_COUNT_H
#define NC_CORE_STATS_COUNT_H

#include <linux/migrate.h>

#include "core/stats/counters.h"

static __always_inline unsigned int nc_fault_row_index(const struct nc_event *event)
{
	enum nc_class class = event->fault.class;

	return class < NC_HINT_CLASSES && event->pages > 1 ? NC_CLASSES + class : class;
}

static __always_inline void nc_count_kind(struct nc_cpu *cpu, const struct nc_event *event)
{
	if (unlikely(event->fault.aborted))
		nc_add_shared(&cpu->totals.unfinished_faults, 1);
	else if (event->fault.kind != NC_KINDS)
		nc_amount_add(cpu->totals.kinds + event->fault.kind, 1, event->ns);
}

static __always_inline void nc_quick_add(struct nc_quick_faults *hist, const struct nc_event *event)
{
	nc_add(hist->buckets + nc_bucket(event->ns), 1);
	nc_causes_add(hist->causes, event);
}

static __always_inline void nc_count_fault(struct nc_cpu *cpu, const struct nc_event *event)
{
	const struct nc_fault_record *fault = &event->fault;
	unsigned int index = nc_fault_row_index(event), own = nc_cpu_row(index);
	bool guest = event->type == NC_GUEST_FAULT;
	/* A thread that was switched out may have woken on another node. */
	bool quick = likely(!fault->offcpu) && nc_is_quick(event) && own < NC_CPU_ROWS;

	if (quick && !guest && index == NC_MINOR && fault->kind == NC_ANON) {
		nc_quick_add(&cpu->first_touches, event);
		return;
	}
	nc_count_kind(cpu, event);
	if (guest && nc_is_hint(event))
		nc_add(&cpu->totals.guest_hints, 1);
	else if (guest && fault->class == NC_THP_ALLOC)
		nc_add(&cpu->totals.guest_thp, 1);
	if (quick)
		nc_quick_add(cpu->faults[guest] + own, event);
	else
		nc_fault_row_add_shared(cpu->ledger->nodes[fault->node].faults[guest] + index,
					event->delays, event->ns, fault->offcpu);
}

/* Whether a route is of the frequent sort, for which @cpu has counters of its own. */
static __always_inline bool nc_route_is_per_cpu(const struct nc_cpu *cpu,
						const struct nc_event *route)
{
	return route->reason == MR_NUMA_MISPLACED && route->pages == route->folios && nc_is_quick(route) &&
	       nc_is_cpu_route(route->src, route->dst, cpu->node);
}

/* Every moved page is counted here. */
static __always_inline void nc_count_route(struct nc_cpu *cpu, const struct nc_event *event,
					   bool per_cpu)
{
	u64 ns = event->ns, pages = event->pages, folios = event->folios;
	unsigned long bucket = nc_bucket(ns / folios);
	struct nc_quick_moves *own;
	struct nc_route *route;
	struct nc_hist *moves;
	struct nc_pair *pair;

	if (per_cpu) {
		own = &cpu->routes[(unsigned long)event->src].moves;
		nc_add(own->buckets + bucket, folios);
		nc_add(&own->total_ns, ns);
		return;
	}
	pair = nc_pair(cpu->ledger, event->src, event->dst);
	route = &pair->routes[event->reason];
	nc_add_shared(&route->pages, pages);
	nc_add_shared(&route->folios, folios);
	if (unlikely(event->type == NC_UNTIMED_ROUTE)) {
		nc_add(&cpu->totals.reasons[event->reason].uncounted_pages, pages);
		return;
	}
	moves = &cpu->ledger->nodes[cpu->node].moves[event->reason][pages > folios];
	nc_add_shared(&route->total_ns, ns);
	nc_add_shared(&pair->buckets[bucket], folios);
	nc_add_shared(&moves->buckets[bucket], folios);
	nc_add_shared(&moves->total_ns, ns);
}

static __always_inline void nc_count_call(struct nc_cpu *cpu, const struct nc_event *event)
{
	const struct nc_migration_record *call = &event->migration;
	struct nc_totals *totals = &cpu->totals;
	struct nc_reason_row *row = &totals->reasons[event->reason];

	nc_add(&row->calls, 1);
	if (call->sizes)
		nc_add_shared(&cpu->ledger->nodes[cpu->node].calls[event->reason][call->sizes], 1);
	if (event->caller == NC_BY_FAULT)
		nc_add(&totals->in_fault_ns, event->ns);
	else if (event->caller == NC_BY_GUEST)
		nc_add(&totals->in_guest_ns, event->ns);
	else if (event->caller == NC_BY_GUP)
		nc_causes_add(totals->outside_ns, event);
	if (unlikely(event->delays))
		nc_add(&row->notifier_ns, nc_delay_ns(event->delays, NC_MMU_NOTIFIER, event->ns));
	if (unlikely(event->src == NUMA_NO_NODE))
		nc_add(&row->futile_ns, event->ns);
	if (unlikely(call->failed_pages | call->unplaced_pages | call->thp_failed |
		     call->thp_split)) {
		nc_add(&row->failed_pages, call->failed_pages);
		nc_add(&row->unplaced_pages, call->unplaced_pages);
		nc_add(&row->thp_failed, call->thp_failed);
		nc_add(&row->thp_split, call->thp_split);
	}
}

static __always_inline void nc_count_event(struct nc_cpu *cpu, const struct nc_event *event)
{
	struct nc_pair_counts *counts;

	switch (event->type) {
	case NC_FAULT:
	case NC_GUEST_FAULT:
		nc_count_fault(cpu, event);
		break;
	case NC_SCAN:
		nc_cause_hist_add_shared(&cpu->ledger->nodes[cpu->node].scans, event->delays, event->ns);
		break;
	case NC_MIGRATION:
	case NC_UNTIMED_MIGRATION:
		nc_count_call(cpu, event);
		break;
	case NC_ROUTE:
	case NC_UNTIMED_ROUTE:
		nc_count_route(cpu, event, nc_route_is_per_cpu(cpu, event));
		break;
	case NC_STAYED:
		counts = nc_pair_counts(cpu, event->src, event->dst);
		nc_add_shared(&counts->stayed_pages[event->stayed.stage][event->stayed.obstacle],
			      event->pages);
		break;
	case NC_UNTIMED_HINT:
		nc_add(&cpu->totals.untimed_hints, 1);
		break;
	case NC_UNFINISHED_FAULT:
		nc_add_shared(&cpu->totals.unfinished_faults, 1);
		nc_add_shared(&cpu->totals.lost[nc_is_hint(event) ? NC_HINT_UNFINISHED : NC_FAULT_NO_END], 1);
		break;
	default:
		/* The subject that has made the record counts it. */
		break;
	}
}

#endif
