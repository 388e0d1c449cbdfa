/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A migration call, from its start to its records. A call can nest in another's
 * allocation, by compaction; its time is then taken out of the outer one's.
 * Everywhere here, a NULL thread is one that has no slot.
 */
#ifndef NC_CORE_MIGRATION_H
#define NC_CORE_MIGRATION_H

#include "core/delay.h"

/* What the kernel says of a call when it ends, in base pages and in huge ones. */
struct nc_outcome {
	u32 moved_pages;
	u32 failed_pages;
	u32 thp_failed;
	u32 thp_split;
};

/*
 * Calls seldom nest, so a thread has no room of its own for the outer one: probes/threads.c
 * keeps its &nc_thread.call meanwhile, or a test does. Each says whether it could.
 */
bool nc_call_shelve(const struct nc_thread *thread);
bool nc_call_unshelve(struct nc_thread *thread);

void nc_call_finish(struct nc_thread *thread, unsigned int reason, struct nc_outcome outcome,
		    u64 now_ns);
void nc_call_suspend(struct nc_thread *thread, u64 now_ns);
void nc_call_make_room(struct nc_thread *thread, u64 now_ns);
void nc_folio_untimed(struct nc_tally folio);

/* Brings the time of the open @call up to @now_ns. */
static inline void nc_call_tick(struct nc_thread *thread, struct nc_call *call, u64 now_ns)
{
	call->phase_ns[call->phase] += nc_since(thread->call_since_ns, now_ns);
	thread->call_since_ns = now_ns;
}

/* @flags are of &enum nc_call_flag. False if the call cannot be timed. */
static __always_inline bool nc_call_start(struct nc_thread *thread, unsigned int reason,
					  unsigned int flags, u64 now_ns)
{
	struct nc_call *call;
	int phase;

	if (unlikely(thread && thread->state.spans))
		nc_delay_settle(thread, now_ns);
	if (unlikely(nc_open_call(thread)))
		nc_call_suspend(thread, now_ns);
	if (unlikely(!thread || ++thread->depth > NC_NESTING))
		return false;

	/* Field by field, as the compiler would call memset() for the whole. */
	call = &thread->call;
#pragma GCC unroll 8
	for (phase = 0; phase < NC_PHASES; phase++)
		call->phase_ns[phase] = 0;
	call->shared_ns = 0;
	call->seen_pages = 0;
	call->reason = min_t(unsigned int, reason, NC_REASON_UNKNOWN);
	call->flags = flags;
	call->phase = NC_ALLOCATE;
	call->nr_tallies = 0;
	thread->call_since_ns = now_ns;
	return true;
}

/* Whether a sign of @phase ends the present one. If so, nc_call_enter() follows. */
static inline bool nc_call_is_border(const struct nc_call *call, enum nc_phase phase)
{
	if (!(call->flags & NC_CALL_PHASED) || call->phase == phase)
		return false;
	/* Reclaim for the allocation unmaps and flushes too. */
	return phase != NC_FLUSH || call->phase == NC_UNMAP;
}

/* A phase lasts until the next border, so the phases add up to the call. */
static inline void nc_call_enter(struct nc_thread *thread, struct nc_call *call,
				 enum nc_phase phase, u64 now_ns)
{
	nc_call_tick(thread, call, now_ns);
	call->phase = phase;
}

/*
 * Adds a @folio that has moved. False if the call has no room for another route:
 * add it again after nc_call_make_room().
 */
static __always_inline bool nc_call_add_folio(struct nc_call *call, struct nc_tally folio)
{
	struct nc_tally *tally, *end = call->tallies + call->nr_tallies;
	u32 pages = BIT(folio.order);

	for (tally = call->tallies; tally < end; tally++) {
		if (tally->src == folio.src && tally->dst == folio.dst &&
		    tally->order == folio.order) {
			tally->folios++;
			call->seen_pages += pages;
			return true;
		}
	}
	if (unlikely(call->nr_tallies == NC_TALLIES))
		return false;
	call->tallies[call->nr_tallies++] = folio;
	call->seen_pages += pages;
	return true;
}

/* The kernel says that an %NC_CALL_HUGE call moved @pages. Returns the pages that this leaves out. */
static inline u32 nc_call_reconcile(struct nc_call *call, u32 pages)
{
	u32 uncounted = call->seen_pages - min(pages, call->seen_pages);

	call->seen_pages -= uncounted;
	return uncounted;
}

/* The kernel put back what it had already copied. */
static inline void nc_call_undo(struct nc_call *call)
{
	call->nr_tallies = 0;
}

#endif
