/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a thread is in the middle of. An event can sleep and end on another CPU,
 * so its state goes with the thread. Only the thread touches its slot, until it
 * is freed.
 */
#ifndef NC_STATS_INFLIGHT_H
#define NC_STATS_INFLIGHT_H

#include <linux/cache.h>
#include <linux/hash.h>
#include <linux/sched.h>

#define NC_TALLIES 4
#define NC_NESTING 2

struct nc_fault {
	u64 start_ns;		/* 0 outside a fault */
	unsigned long address;
	u32 switches;
	u8 node;
	u8 marks;
};

/* The last hint fault, and the move that it asked for. */
struct nc_hint {
	unsigned long address;
	u64 migrate_ns;
	u32 moved_pages;
	u8 src, dst, order, cause;
	bool timed, pending;
};

/* The range that the thread last migrated. */
struct nc_moved {
	unsigned long address;
	u32 deadline;		/* in jiffies */
	u8 shift;		/* 0 if there is none */
};

struct nc_tally {
	u32 folios;
	u8 src, dst, order;
};

/* One migration call. Its time is shared out among the tallies when it ends. */
struct nc_call {
	u64 since_ns;
	u64 shared_ns;
	u64 elapsed_ns;
	u32 seen_pages;
	u8 reason, phase, nr_tallies;
	bool own_path;
	struct nc_tally tallies[NC_TALLIES];
};

struct nc_task {
	struct nc_fault fault;
	struct nc_moved moved;
	struct nc_hint hint;
	u32 scanned_ptes;
	u32 depth;
	struct nc_call calls[NC_NESTING];
} ____cacheline_aligned;

extern unsigned int nc_max_tasks;

/* The owners stand apart from the slots, so that a search reads no line that faults write. */
extern struct nc_inflight {
	struct task_struct **owners;
	struct nc_task *slots;
	unsigned int bits;
} nc_inflight;

int nc_inflight_init(void);
void nc_inflight_exit(void);
void nc_inflight_clear(void);
struct nc_task *nc_task_search(struct task_struct *owner, bool claim);
void nc_task_release(struct nc_task *task);

static __always_inline struct nc_task *nc_task_lookup(struct task_struct *owner, bool claim)
{
	unsigned int home = hash_ptr(owner, nc_inflight.bits);

	if (likely(READ_ONCE(nc_inflight.owners[home]) == owner))
		return &nc_inflight.slots[home];
	if (READ_ONCE(nc_inflight.owners[home + 1]) == owner)
		return &nc_inflight.slots[home + 1];
	return nc_task_search(owner, claim);
}

/* The current thread's slot, if it has one. */
static __always_inline struct nc_task *nc_task_find(void)
{
	return nc_task_lookup(current, false);
}

/* The current thread's slot; NULL if the table is too full to give it one. */
static __always_inline struct nc_task *nc_task_claim(void)
{
	return nc_task_lookup(current, true);
}

#endif
