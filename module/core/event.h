/* SPDX-License-Identifier: GPL-2.0 */
/* The finished record of an event: all that a sink gets to know of it. */
#ifndef NC_CORE_EVENT_H
#define NC_CORE_EVENT_H

#include "core/causes.h"

/**
 * enum nc_origin - what a record is of
 * @NC_FAULT: a page fault; @pages is the size of its folio
 * @NC_GUEST_FAULT: the same for a stage-2 fault of a KVM guest
 * @NC_MIGRATION: a migration call, without the calls nested in it; @pages moved
 * @NC_SCAN: a run of the balancer's scanner, which marked @pages
 * @NC_THROTTLE: a round of reclaim, or a sleep, for being above memory.high
 * @NC_COLLAPSE: an attempt to collapse base pages into a THP, which has @pages if it did
 * @NC_THP_SPLIT: a THP, or its mapping, was split
 * @NC_QUICK_FAULTS: the sum of some faults that are not yet in their process's row
 * @NC_LAST_FAULTS: the same, from a thread that is exiting
 * @NC_ROUTE: folios of one size that a call moved from @src to @dst. @ns is their
 *	share of the call's time. A call's routes come before its own record.
 * @NC_PROMOTION: once more, the @pages and @ns of a call that moved them to the top tier
 * @NC_DEMOTION: the same of a call that demotes
 * @NC_STAYED: @pages that the balancer wanted on @dst, and did not get there
 * @NC_FATE: what became of @pages that the balancer moved from @src to @dst
 * @NC_UNTIMED_HINT: a hint fault outside any timed fault, as in GUP
 * @NC_UNTIMED_MIGRATION: the end of a call whose start is not known
 * @NC_UNTIMED_COLLAPSE: the same for a collapse
 * @NC_UNTIMED_ROUTE: a folio that moved outside any known call, as a device's does
 * @NC_UNFINISHED_FAULT: a fault whose end was not seen
 *
 * Records are made by the thread that they are about, with preemption off.
 * @NC_STAYED and @NC_UNFINISHED_FAULT can also come after its death, in any context,
 * and so can each @NC_FATE but %NC_FOLLOWED.
 */
enum nc_origin {
	NC_FAULT,
	NC_GUEST_FAULT,
	NC_MIGRATION,
	NC_SCAN,
	NC_THROTTLE,
	NC_COLLAPSE,
	NC_THP_SPLIT,
	NC_QUICK_FAULTS,
	NC_LAST_FAULTS,
	NC_ROUTE,
	NC_PROMOTION,
	NC_DEMOTION,
	NC_STAYED,
	NC_FATE,
	NC_UNTIMED_HINT,
	NC_UNTIMED_MIGRATION,
	NC_UNTIMED_COLLAPSE,
	NC_UNTIMED_ROUTE,
	NC_UNFINISHED_FAULT,
};

struct nc_fault_record {
	unsigned long address;
	const char *file;	/* the name of the one that is mapped there, or NULL */
	u64 migrate_ns;		/* the part of its time in the balancer's migration calls */
	u32 moved_pages;	/* by those calls */
	u8 class;		/* an unfinished fault's is as far as it got */
	u8 kind;		/* NC_KINDS if it has none, or that cannot be told */
	u8 futility;		/* for a hint fault */
	u8 obstacle;		/* for one that failed */
	u8 node;		/* of the CPU on which it began */
	bool local;		/* a hint fault on that node's memory */
	bool offcpu;		/* the thread was switched out meanwhile */
	bool shared;		/* @file is shared memory */
	bool mapping_seen;	/* without @file, the mapping is then anonymous */
	bool aborted;		/* it ended in a signal or an error */
	bool at_limit;		/* it reclaimed for its cgroup's memory.max */
	bool quick;		/* its process is charged later, in an NC_QUICK_FAULTS */
};

/* Whose time a migration call is. A throttle inside a fault is NC_BY_FAULT too. */
enum nc_caller {
	NC_BY_OTHER,		/* not the balancer's: a system call, compaction and so on */
	NC_BY_FAULT,		/* the balancer's, in a fault whose record will include it */
	NC_BY_GUEST,		/* the same, in a guest's fault */
	NC_BY_GUP,		/* the balancer's, outside any timed fault */
};

struct nc_migration_record {
	const u64 *phase_ns;	/* NC_PHASES times that add up to the call's, or NULL */
	u32 failed_pages;
	u32 unplaced_pages;	/* moved, says the kernel, but seen on no route */
	u32 thp_failed;
	u32 thp_split;
};

struct nc_fate_record {
	u64 variance;		/* that sampling has added to the counts, in pages squared */
	pid_t pid;		/* for which they were moved */
	u8 what;		/* an enum nc_fate */
	bool large;
};

/**
 * struct nc_event - a finished record
 * @ns: wall time; 0 where the origin has none
 * @delays: the parts of that which were not its own work; NULL if there were none
 * @lock_wait: its longest wait for a lock, or NULL
 * @pages: base pages; see &enum nc_origin
 * @src: the node that the pages were on, or NUMA_NO_NODE
 * @dst: the node that they went to or were wanted on, or NUMA_NO_NODE
 * @origin: an &enum nc_origin
 * @reason: for migrations and routes, the kernel's reason
 * @caller: for migrations and throttles, an &enum nc_caller
 * @fault: for faults and hints
 * @migration: for migrations; @src and @dst are one of its routes, if it has any
 * @fate: for fates
 * @folios: for routes
 * @stayed: for %NC_STAYED, an &enum nc_stage and an &enum nc_obstacle
 * @split: for %NC_THP_SPLIT, an &enum nc_trigger, and whether the page itself was split
 */
struct nc_event {
	u64 ns;
	const struct nc_delays *delays;
	const struct nc_lock_wait *lock_wait;
	u32 pages;
	s16 src, dst;
	u8 origin;
	u8 reason;
	u8 caller;
	union {
		struct nc_fault_record fault;
		struct nc_migration_record migration;
		struct nc_fate_record fate;
		u32 folios;
		struct {
			u8 stage, obstacle;
		} stayed;
		struct {
			u8 trigger;
			bool page;
		} split;
	};
};

static __always_inline bool nc_is_fault(const struct nc_event *event)
{
	return event->origin == NC_FAULT || event->origin == NC_GUEST_FAULT;
}

/* Its time without the wait for a CPU. */
static __always_inline u64 nc_event_cost(const struct nc_event *event)
{
	return event->ns - nc_delay_ns(event->delays, NC_RUNQUEUE, event->ns);
}

/* Where every record goes: sinks/sinks.c, or a test. It lasts only for the call. */
void nc_emit(const struct nc_event *event);

#endif
