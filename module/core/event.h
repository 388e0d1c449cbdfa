/* SPDX-License-Identifier: GPL-2.0 */
/* The finished record of an event, which is all that the statistics get to know of it. */
#ifndef NC_CORE_EVENT_H
#define NC_CORE_EVENT_H

#include "core/causes.h"

#define NC_FILE_LEN 32

/**
 * enum nc_event_type - what a record is of
 * @NC_FAULT: a page fault; @pages is the size of its folio
 * @NC_GUEST_FAULT: the same for a stage-2 fault of a KVM guest
 * @NC_MIGRATION: a migration call, without the calls nested in it; @pages moved
 * @NC_SCAN: a run of the balancer's scanner, which marked @pages
 * @NC_THROTTLE: a round of reclaim, or a sleep, for being above memory.high
 * @NC_COLLAPSE: an attempt to collapse base pages into a THP, which has @pages if it did
 * @NC_ROUTE: folios of one size that a call moved from @src to @dst. @ns is their
 *	share of the call's time. A call's routes come before its own record.
 * @NC_STAYED: @pages that the balancer wanted on @dst, and did not get there
 * @NC_UNTIMED_HINT: a hint fault outside any timed fault, as in GUP
 * @NC_UNTIMED_MIGRATION: the end of a call whose start is not known
 * @NC_UNTIMED_ROUTE: a folio that moved outside any known call, as a device's does
 * @NC_UNFINISHED_FAULT: a fault whose end was not seen
 * @NC_EVENT_TYPES: their number
 *
 * Records are made by the thread that they are about, with preemption off.
 * @NC_STAYED and @NC_UNFINISHED_FAULT can also come after its death, in any context.
 */
enum nc_event_type {
	NC_FAULT,
	NC_GUEST_FAULT,
	NC_MIGRATION,
	NC_SCAN,
	NC_THROTTLE,
	NC_COLLAPSE,
	NC_ROUTE,
	NC_STAYED,
	NC_UNTIMED_HINT,
	NC_UNTIMED_MIGRATION,
	NC_UNTIMED_ROUTE,
	NC_UNFINISHED_FAULT,
	NC_EVENT_TYPES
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
};

/* An instruction of a program. Without a file, the offset is its address; both are 0 if it is unknown. */
struct nc_code {
	u64 file, offset;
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
	u8 sizes;		/* 1 if it moved base pages, plus 2 if large folios; 0 for the balancer */
};

/**
 * struct nc_event - a finished record
 * @ns: wall time; 0 where the type has none
 * @weight_ns: the time that it stands for, if it has been drawn; see stats/draw.h
 * @delays: the parts of that which were not its own work; NULL if there were none
 * @pages: base pages; see &enum nc_event_type
 * @src: the node that the pages were on, or NUMA_NO_NODE
 * @dst: the node that they went to or were wanted on, or NUMA_NO_NODE
 * @type: an &enum nc_event_type
 * @own_cause: the cause under which its own work is booked
 * @reason: for migrations and routes, the kernel's reason
 * @caller: for migrations and throttles, an &enum nc_caller
 * @fault: for faults and hints
 * @migration: for migrations; @src and @dst are one of its routes, if it has any
 * @folios: for routes
 * @owners: for routes, the scopes of the process whose pages they are, where that is known
 * @stayed: for %NC_STAYED, an &enum nc_stage and an &enum nc_obstacle
 * @words: only for clearing all those
 */
struct nc_event {
	u64 ns;
	u64 weight_ns;
	const struct nc_delays *delays;
	u32 pages;
	s16 src, dst;
	u8 type;
	u8 own_cause;
	u8 reason;
	u8 caller;
	union {
		struct nc_fault_record fault;
		struct nc_migration_record migration;
		struct {
			u32 folios;
			u8 owners;
		};
		struct {
			u8 stage, obstacle;
		} stayed;
		u64 words[5];
	};
};

static __always_inline struct nc_event nc_new_event(enum nc_event_type type, u64 ns, u32 pages)
{
	return (struct nc_event) {
		.type = type, .ns = ns, .pages = pages, .src = NUMA_NO_NODE, .dst = NUMA_NO_NODE,
		/* It may be changing. Unlike READ_ONCE(), this load goes where nothing uses it. */
		.own_cause = data_race(nc_cause_map.causes[NC_RUNNING]),
		/* With a member left out, the compiler would call memset() for the whole. */
		.weight_ns = 0, .delays = NULL, .reason = 0, .caller = NC_BY_OTHER,
		.words = { 0, 0, 0, 0, 0 },
	};
}

static __always_inline bool nc_is_fault(const struct nc_event *event)
{
	return event->type == NC_FAULT || event->type == NC_GUEST_FAULT;
}

/* Whether it is of a hint fault that vmstat counts, timed or not. */
static __always_inline bool nc_is_hint(const struct nc_event *event)
{
	if (nc_is_fault(event) || event->type == NC_UNFINISHED_FAULT)
		return event->fault.class < NC_HINT_CLASSES;
	return event->type == NC_UNTIMED_HINT;
}

static __always_inline bool nc_is_migration(const struct nc_event *event)
{
	return event->type == NC_MIGRATION || event->type == NC_UNTIMED_MIGRATION;
}

static __always_inline unsigned int nc_owners_of(const struct nc_event *event)
{
	return event->type == NC_ROUTE ? event->owners : 0;
}

/* Whether the time of a migration call is a part of some fault's record. */
static __always_inline bool nc_is_inside_fault(const struct nc_event *event)
{
	return event->caller == NC_BY_FAULT || event->caller == NC_BY_GUEST;
}

/* Its time without the wait for a CPU. */
static __always_inline u64 nc_event_cost(const struct nc_event *event)
{
	return event->ns - nc_delay_ns(event->delays, NC_RUNQUEUE, event->ns);
}

/* Adds exactly the event's time to NC_CAUSES counters, which have no other writer. */
static __always_inline void nc_causes_add(u64 *causes, const struct nc_event *event)
{
	if (likely(!event->delays))
		nc_add(causes + event->own_cause, event->ns);
	else
		nc_causes_split(causes, event->delays, event->ns);
}

/* The names that both debugfs and the tracepoints use. */
extern const char *const nc_class_names[NC_CLASSES];
extern const char *const nc_kind_names[NC_KINDS + 1];
extern const char *const nc_cause_names[NC_CAUSES];
extern const char *const nc_phase_names[NC_PHASES];

/* NULL where this kernel has no such reason. */
extern const char *const nc_reason_names[NC_REASONS];

#endif
