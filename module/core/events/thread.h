/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A thread's open events: the facts that probes have added so far. An event can
 * sleep and end on another CPU, so these go with the thread. All zeroes is a
 * thread of which nothing is known.
 */
#ifndef NC_CORE_EVENTS_THREAD_H
#define NC_CORE_EVENTS_THREAD_H

#include "subjects.h"

#define NC_TALLIES 3
#define NC_NESTING 2

/* What happened during a fault or a non-fault event. Each of them begins with no mark. */
enum nc_mark {
	NC_MARK_HINT = BIT(0),		/* it is a hint fault, which &nc_thread.hint describes */
	NC_MARK_LOCAL = BIT(1),		/* on the CPU's own node */
	NC_MARK_WANTED = BIT(2),	/* the balancer wanted the folio moved */
	NC_MARK_PRESENT = BIT(3),	/* the hardware found an entry for the address */
	NC_MARK_WAIT = BIT(4),		/* it met a page under migration */
	NC_MARK_THP = BIT(5),		/* it tried to allocate a huge page */
	NC_MARK_FILE = BIT(6),		/* it is in the file &nc_thread.file */
	NC_MARK_SHARED = BIT(7),	/* which is shared memory */
	NC_MARK_DELAYED = BIT(8),	/* &nc_thread.delays is its own */
	NC_MARK_MMAP_LOCK = BIT(9),	/* its next sleep is on mmap_lock */
	NC_MARK_LIMIT = BIT(10),	/* it has reclaimed for memory.max */
	NC_MARK_FOLLOWUP = BIT(11),	/* only what balancing did to the page made it fault */
	NC_MARK_GUEST = BIT(12),	/* it is the stage-2 fault of a guest that the thread runs */
	NC_MARK_OFFCPU = BIT(13),	/* the thread has been off its CPU */
	NC_MARK_DENIED = BIT(14),	/* the entry that was present forbade the access */
	NC_MARK_MAY_READ = BIT(15),	/* &nc_thread.sectors_read is from before it asked for a page */
};

/* It did what makes a fault of that kind. */
#define NC_KIND_SHIFT 16
#define NC_MARK_KIND(kind) (1U << (NC_KIND_SHIFT + (kind)))
#define NC_MARKS_KINDS (NC_MARK_KIND(NC_OTHER) - NC_MARK_KIND(0))

/* The probes that set one of these have seen the fault's VMA, and so what it was for. */
#define NC_MARKS_SEEN (NC_MARK_HINT | NC_MARK_THP | NC_MARKS_KINDS)

struct nc_fault {
	u64 start;			/* in cycles, which spares it a product; 0 outside a fault */
	unsigned long address;
	u32 marks;
	u16 context_switches;		/* the thread's count at the start, if a probe sets it */
	u8 node;
};

/* The last hint fault, and the move that it asked for. */
struct nc_hint {
	unsigned long address;		/* 0 after a first touch, until a hint or a lost race */
	u64 migrate_ns;
	u32 moved_pages;
	u8 src, dst, order;
	u8 obstacle : 4;		/* the likely one, until the move has not happened */
	u8 futility : 4;
};

/* Folios of one size on one route. */
struct nc_tally {
	u32 folios;
	union {
		struct {
			u8 src, dst, order;
			u8 owners;	/* as in their record */
		};
		u32 sort;		/* compares all those at once */
	};
};

enum nc_call_flag {
	NC_CALL_BALANCER = BIT(0),	/* the balancer made it */
	NC_CALL_PHASED = BIT(1),	/* the borders of its phases are being reported */
	NC_CALL_UNTRACED = BIT(2),	/* the kernel will report no end for it */
	NC_CALL_DELAYED = BIT(3),	/* it has had a delay */
	NC_CALL_HUGE = BIT(4),		/* it moved a folio that vmstat may count as one page */
	NC_CALL_AT_LARGE = BIT(5),	/* it is phased, and is working on a large folio */
	NC_CALL_MOVED_BASE = BIT(6),	/* these two are not kept for the balancer, which moves one */
	NC_CALL_MOVED_LARGE = BIT(7),
};

/* A migration call. Without NC_CALL_PHASED, all its time is in the first phase. */
struct nc_call {
	u64 phase_ns[NC_PHASES];
	u64 shared_ns;			/* already given to routes */
	u32 seen_pages;			/* on its routes */
	u8 flags, nr_tallies, reason, phase;
	struct nc_tally tallies[NC_TALLIES];
	struct nc_delays delays;	/* valid with NC_CALL_DELAYED */
};

struct nc_nonfault {
	u64 start_ns;
	const void *mm;			/* that it works on; only compared */
	u32 pages;
};

/* Its size, times max_tasks, is a third of the module's memory. */
struct nc_thread {
	const void *owner;		/* of the slot, once that is ready; see slots.h */
	union {
		struct {
			u8 depth;		/* of migration calls; beyond NC_NESTING they are untimed */
			u8 nonfault_type;	/* of its open non-fault event, or 0 */
			u8 throttled_in;	/* the cause that its throttle is, or 0 if none is open */
			bool temporary;		/* it has the slot only while it runs or is in an event */
		};
		u32 unusual;			/* tests all those at once */
	};
	u8 spans;			/* BIT(cause) for each that it is inside, such as reclaim */
	bool move_pending;		/* the hint's move is wanted, and has no outcome yet */
	u16 sleep_site;			/* as &nc_delays.site, for its latest sleep in an event */
	struct nc_fault fault;
	u64 batch_key;			/* of a batch that it knows to be its own; see probes/faults.c */
	struct nc_hint hint;

	NC_SUBJECTS_STATE(thread)

	u16 last_folio;			/* nc_folio_tag() of the one that its call has just moved */
	u32 sectors_read;
	struct nc_delays delays;	/* of its fault or non-fault event */
	u64 call_since_ns;		/* the innermost call has its time up to here */
	struct nc_call call;		/* the innermost that is timed; an outer one is saved */
	union {
		char file[NC_FILE_LEN];
		struct nc_nonfault nonfault;
	};
} ____cacheline_aligned;

/* @thread is NULL where it has no slot. */
static inline bool nc_fault_is_open(const struct nc_thread *thread)
{
	return thread && thread->fault.start;
}

static inline bool nc_has_open_event(const struct nc_thread *thread)
{
	return thread && (thread->fault.start || thread->depth || thread->nonfault_type);
}

/* Whether a switch concerns the thread. */
static __always_inline u64 nc_is_busy(const struct nc_thread *thread)
{
	return thread->unusual | thread->fault.start;
}

static inline bool nc_in_guest_fault(const struct nc_thread *thread)
{
	return nc_fault_is_open(thread) && thread->fault.marks & NC_MARK_GUEST;
}

/*
 * Whether something at @address, in a folio of 2^@shift bytes, belongs to the open
 * fault, and not to a use of GUP inside it. KVM may round a guest's address down to a
 * huge page's.
 */
static inline bool nc_fault_is_at(const struct nc_thread *thread, unsigned long address,
				  unsigned int shift)
{
	return nc_fault_is_open(thread) &&
	       (!((thread->fault.address ^ address) >> shift) || nc_in_guest_fault(thread));
}

/* The call that the thread is in, if it is being timed. */
static inline struct nc_call *nc_open_call(struct nc_thread *thread)
{
	if (!thread || !thread->depth || thread->depth > NC_NESTING)
		return NULL;
	return &thread->call;
}

/* Outside an event a mark is harmless: the next one opens without it. */
static inline void nc_mark(struct nc_thread *thread, u32 marks)
{
	thread->fault.marks |= marks;
}

static inline void nc_unmark(struct nc_thread *thread, u32 marks)
{
	thread->fault.marks &= ~marks;
}

static inline bool nc_is_marked(const struct nc_thread *thread, u32 marks)
{
	return thread->fault.marks & marks;
}

#endif
