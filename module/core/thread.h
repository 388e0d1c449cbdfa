/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A thread's open events: the facts that probes have added so far. An event can
 * sleep and end on another CPU, so these go with the thread. All zeroes is a
 * thread of which nothing is known.
 */
#ifndef NC_CORE_THREAD_H
#define NC_CORE_THREAD_H

#include "core/event.h"

#define NC_TALLIES 4
#define NC_NESTING 2

/* What happened during a fault. */
enum nc_mark {
	NC_MARK_HINT = BIT(0),		/* it is a hint fault, which &nc_thread.hint describes */
	NC_MARK_LOCAL = BIT(1),		/* on the CPU's own node */
	NC_MARK_WANTED = BIT(2),	/* the balancer wanted the folio moved */
	NC_MARK_WAIT = BIT(3),		/* it met a page under migration */
	NC_MARK_THP = BIT(4),		/* it tried to allocate a huge page */
};

struct nc_fault {
	u64 start_ns;			/* 0 outside a fault */
	unsigned long address;
	u32 context_switches;		/* the thread's count at the start */
	u8 node;
	u8 marks;
};

/* The last hint fault, and the move that it asked for. */
struct nc_hint {
	unsigned long address;		/* 0 if there has been none */
	u64 migrate_ns;
	u32 moved_pages;
	u8 src, dst, order;
	u8 obstacle;			/* the likely one, should the move be refused */
};

/* The folio that the balancer last moved for the thread, where a follow-up is due. */
struct nc_moved {
	unsigned long address;
	u32 deadline;			/* in the units of nc_coarse() */
	u8 shift;			/* log2 of its size in bytes; 0 if there is none */
};

/* Folios of one size on one route. */
struct nc_tally {
	u32 folios;
	u8 src, dst, order;
};

enum nc_call_flag {
	NC_CALL_BALANCER = BIT(0),	/* the balancer made it */
	NC_CALL_PHASED = BIT(1),	/* the borders of its phases are being reported */
	NC_CALL_UNTRACED = BIT(2),	/* the kernel will report no end for it */
};

/* A migration call. Without NC_CALL_PHASED, all its time is in the first phase. */
struct nc_call {
	u64 phase_ns[NC_PHASES];
	u64 shared_ns;			/* already given to routes */
	u32 seen_pages;			/* on its routes, as vmstat counts them */
	u8 reason, flags, phase, nr_tallies;
	struct nc_tally tallies[NC_TALLIES];
};

struct nc_thread {
	struct nc_fault fault;
	struct nc_moved moved;
	struct nc_hint hint;
	u64 call_since_ns;		/* the innermost call has its time up to here */
	u32 scanned_ptes;
	u16 depth;			/* of migration calls; beyond NC_NESTING they are untimed */
	bool move_pending;		/* the hint's move is wanted, and has no outcome yet */
	struct nc_call call;		/* the innermost that is timed */
	struct nc_call outer_calls[NC_NESTING - 1];
} ____cacheline_aligned;

/* About a millisecond; it wraps in 52 days. */
static inline u32 nc_coarse(u64 ns)
{
	return ns >> 20;
}

/* @thread is NULL where it has no slot. */
static inline bool nc_fault_is_open(const struct nc_thread *thread)
{
	return thread && thread->fault.start_ns;
}

/*
 * Whether something at @address, in a folio of 2^@shift bytes, belongs to the open
 * fault. One that ended in a signal looks open until the next, and GUP must not be
 * taken for it.
 */
static inline bool nc_fault_is_at(const struct nc_thread *thread, unsigned long address,
				  unsigned int shift)
{
	return nc_fault_is_open(thread) && !((thread->fault.address ^ address) >> shift);
}

#endif
