/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The short cuts past nc_emit(), for frequent events that only the counters and a process's
 * row want. They call nothing, and write only what belongs to this CPU.
 */
#ifndef NC_SINKS_PLAIN_H
#define NC_SINKS_PLAIN_H

#include "sinks/counters.h"
#include "sinks/slow.h"
#include "sinks/tabs.h"
#include "sinks/tiers.h"
#include "sinks/trace.h"

/* Such a time is in neither the first bucket nor the last. */
static __always_inline bool nc_time_is_plain(u64 ns)
{
	BUILD_BUG_ON((u64)NC_MAX_SLOW_US * NSEC_PER_USEC >> NC_MAX_SHIFT);
	return likely(ns >> NC_MIN_SHIFT) && !nc_is_slow(ns);
}

/* So it needs no test of its index, which UBSAN in a stock kernel would add to an array's. */
static __always_inline void nc_count_plain(u64 *buckets, u64 *total_ns, u64 ns)
{
	nc_add(total_ns, ns);
	nc_add(buckets + nc_bucket_within(ns), 1);
}

/* Whether no sink keeps a fault of @ns as a single event. */
static __always_inline bool nc_fault_is_unwanted(u64 ns)
{
	return nc_time_is_plain(ns) && !trace_fault_enabled();
}

static __always_inline void nc_emit_ordinary(struct nc_cpu *cpu, u64 ns)
{
	struct nc_amount *kind = READ_ONCE(cpu->ordinary_kind);

	nc_count_plain(cpu->faults[NC_MINOR].times.buckets, READ_ONCE(cpu->ordinary_ns), ns);
	nc_amount_add(kind, ns);
}

static __always_inline void nc_add_plain_fault(struct nc_cpu *cpu, enum nc_class class,
					       const struct nc_event *event)
{
	struct nc_explained *times = &cpu->faults[class].times;

	nc_count_plain(times->buckets, times->causes + nc_booked_as(NC_RUNNING), event->ns);
	nc_dues_add(&cpu->tab.dues, event);
}

/* For what nc_plain_fault() returns, while @cpu's tab is open. The dearest gets its own copy. */
static __always_inline void nc_emit_plain_fault(struct nc_cpu *cpu, struct nc_event event)
{
	if (event.fault.moved_pages)
		nc_add_plain_fault(cpu, NC_HINT_MIGRATED, &event);
	else
		nc_add_plain_fault(cpu, event.fault.class, &event);
}

/* Whether only @cpu's own counters want the balancer's move of a base page. */
static __always_inline bool nc_move_is_unwanted(const struct nc_cpu *cpu, u8 src, u8 dst, u64 ns)
{
	return nc_time_is_plain(ns) && !trace_migration_enabled() &&
	       nc_is_inflow(src, dst, cpu->node) && !nc_may_promote(src);
}

static __always_inline void nc_emit_plain_move(struct nc_cpu *cpu, u8 src, u64 ns)
{
	struct nc_hist *moves = &cpu->inflows[src].moves;

	nc_add(&cpu->totals.reasons[MR_NUMA_MISPLACED].calls, 1);
	nc_add(&cpu->totals.in_fault_ns, ns);
	nc_count_plain(moves->buckets, &moves->total_ns, ns);
}

#endif
