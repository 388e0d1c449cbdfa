// SPDX-License-Identifier: GPL-2.0
/* Enters records in the counters. What can come from any context is added atomically. */
#include <linux/topology.h>

#include "sinks/counters.h"
#include "sinks/histograms.h"
#include "sinks/tiers.h"

static noinline void nc_explained_add_shared(struct nc_explained *times,
					     const struct nc_delays *delays, u64 ns)
{
	u64 causes[NC_CAUSES] = {};
	int cause;

	nc_causes_add(causes, delays, ns);
	for (cause = 0; cause < NC_CAUSES; cause++)
		if (causes[cause])
			nc_add_shared(&times->causes[cause], causes[cause]);
	nc_add_shared(&times->buckets[nc_bucket(ns)], 1);
}

static noinline void nc_add_shared_fault(struct nc_fault_row *row, const struct nc_delays *delays,
					 u64 ns, bool offcpu)
{
	nc_explained_add_shared(&row->times, delays, ns);
	if (!offcpu)
		return;
	nc_add_shared(&row->offcpu_count, 1);
	nc_add_shared(&row->offcpu_ns, ns);
}

static __always_inline void nc_add_fault(const struct nc_event *event)
{
	const struct nc_fault_record *fault = &event->fault;
	unsigned int index = nc_fault_row_index(fault->class, event->pages > 1);
	struct nc_cpu *cpu = nc_this_cpu();

	if (unlikely(fault->aborted))
		nc_add_shared(&cpu->totals.unfinished_faults, 1);
	else if (fault->kind != NC_KINDS)
		nc_amount_add(&cpu->totals.kinds[fault->kind], event->ns);
	if (likely(!fault->offcpu && index < NC_CPU_ROWS))
		nc_explained_add(&cpu->faults[index].times, event->delays, event->ns);
	/* The thread may have woken on another node, whose CPUs keep other rows. */
	else if (index < NC_CPU_ROWS && fault->node == numa_node_id())
		nc_add_shared_fault(&cpu->faults[index], event->delays, event->ns, true);
	else
		nc_add_shared_fault(&nc_nodes[fault->node].faults[index], event->delays, event->ns,
				    fault->offcpu);
}

static __always_inline void nc_add_guest_fault(const struct nc_event *event)
{
	const struct nc_fault_record *fault = &event->fault;
	unsigned int index = nc_fault_row_index(fault->class, event->pages > 1);
	struct nc_totals *totals = nc_this_totals();

	if (fault->kind != NC_KINDS)
		nc_amount_add(&totals->kinds[fault->kind], event->ns);
	if (fault->class < NC_HINT_CLASSES)
		nc_add(&totals->guest_hints, 1);
	else if (fault->class == NC_THP_ALLOC)
		nc_add(&totals->guest_thp, 1);
	nc_add_shared_fault(&nc_nodes[fault->node].guest_faults[index], event->delays, event->ns,
			    fault->offcpu);
}

static __always_inline void nc_add_scan(const struct nc_event *event)
{
	nc_explained_add_shared(&nc_nodes[numa_node_id()].scans, event->delays, event->ns);
}

static __always_inline void nc_add_chore(struct nc_chore_row *row, const struct nc_event *event)
{
	nc_add(&row->count, 1);
	nc_causes_add(row->causes, event->delays, event->ns);
}

static __always_inline void nc_add_unfinished_fault(const struct nc_event *event)
{
	nc_add_shared(&nc_this_totals()->unfinished_faults, 1);
	nc_lose(event->fault.class < NC_HINT_CLASSES ? NC_HINT_UNFINISHED : NC_FAULT_NO_END);
}

static __always_inline void nc_add_route(const struct nc_event *event)
{
	unsigned int reason = event->reason, bucket;
	struct nc_pair *pair = nc_pair(event->src, event->dst);
	struct nc_inflow *inflow = nc_inflow(event->src, event->dst);
	u64 ns = event->ns, pages = event->pages, folios = event->folios;

	if (inflow && reason == MR_NUMA_MISPLACED && pages == folios) {
		nc_add(&inflow->moves.buckets[nc_bucket(ns / folios)], folios);
		nc_add(&inflow->moves.total_ns, ns);
		return;
	}
	nc_add_shared(&pair->routes[reason].pages, pages);
	nc_add_shared(&pair->routes[reason].folios, folios);
	if (unlikely(event->origin == NC_UNTIMED_ROUTE)) {
		nc_add(&nc_this_totals()->reasons[reason].uncounted_pages, pages);
		return;
	}
	bucket = nc_bucket(ns / folios);
	nc_add_shared(&pair->routes[reason].total_ns, ns);
	nc_add_shared(&pair->buckets[bucket], folios);
	nc_hist_add_shared(&nc_nodes[numa_node_id()].moves[reason][pages > folios], bucket, ns,
			   folios);
}

static __always_inline void nc_add_migration(const struct nc_event *event)
{
	const struct nc_migration_record *call = &event->migration;
	struct nc_totals *totals = nc_this_totals();
	struct nc_reason_row *row = &totals->reasons[event->reason];
	int phase;

	nc_add(&row->calls, 1);
	if (event->caller == NC_BY_FAULT)
		nc_add(&totals->in_fault_ns, event->ns);
	else if (event->caller == NC_BY_GUEST)
		nc_add(&totals->in_guest_ns, event->ns);
	else if (event->caller == NC_BY_GUP)
		nc_causes_add(totals->outside_ns, event->delays, event->ns);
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
	for (phase = 0; call->phase_ns && phase < NC_PHASES; phase++)
		nc_add(&row->phase_ns[phase], call->phase_ns[phase]);
}

static __always_inline void nc_add_stayed(const struct nc_event *event)
{
	struct nc_inflow *inflow = nc_inflow(event->src, event->dst);
	u64 (*pages)[NC_OBSTACLES] =
		inflow ? inflow->stayed_pages : nc_pair(event->src, event->dst)->stayed_pages;

	nc_add_shared(&pages[event->stayed.stage][event->stayed.obstacle], event->pages);
}

static __always_inline void nc_add_fate(const struct nc_event *event)
{
	struct nc_fate_row *row = &nc_pair(event->src, event->dst)->fates[event->fate.large];

	if (event->pages)
		nc_add_shared(&row->pages[event->fate.what], event->pages);
	if (event->fate.variance)
		nc_add_shared(&row->variance, event->fate.variance);
}

__always_inline void nc_histograms_add(const struct nc_event *event)
{
	switch ((enum nc_origin)event->origin) {
	case NC_FAULT:
		nc_add_fault(event);
		break;
	case NC_GUEST_FAULT:
		nc_add_guest_fault(event);
		break;
	case NC_MIGRATION:
	case NC_UNTIMED_MIGRATION:
		nc_add_migration(event);
		break;
	case NC_SCAN:
		nc_add_scan(event);
		break;
	case NC_THROTTLE:
		nc_add_chore(&nc_this_totals()->throttles, event);
		break;
	case NC_COLLAPSE:
	case NC_UNTIMED_COLLAPSE:
		nc_add_chore(&nc_this_totals()->collapses, event);
		nc_add(&nc_this_totals()->collapsed_pages, event->pages);
		break;
	case NC_THP_SPLIT:
		nc_add(&nc_this_totals()->splits[event->split.trigger][event->split.page], 1);
		break;
	case NC_QUICK_FAULTS:
	case NC_LAST_FAULTS:
		/* Each of those faults has been entered. */
		break;
	case NC_ROUTE:
	case NC_UNTIMED_ROUTE:
		nc_add_route(event);
		break;
	case NC_PROMOTION:
		/* Its route tells it. */
		break;
	case NC_DEMOTION:
		nc_pages_add(&nc_this_totals()->demotions[nc_demoter()], event->pages, event->ns);
		break;
	case NC_STAYED:
		nc_add_stayed(event);
		break;
	case NC_FATE:
		nc_add_fate(event);
		break;
	case NC_UNTIMED_HINT:
		nc_add(&nc_this_totals()->untimed_hints, 1);
		break;
	case NC_UNFINISHED_FAULT:
		nc_add_unfinished_fault(event);
		break;
	}
}
