/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A migration call, from its start to its records. A call can nest in another's
 * allocation, by compaction; its time is then taken out of the outer one's.
 * Everywhere here, a NULL thread is one that has no slot.
 */
#ifndef NC_CORE_EVENTS_MIGRATION_H
#define NC_CORE_EVENTS_MIGRATION_H

#include "core/events/hint.h"

/* What the kernel says of a call when it ends, in base pages and in huge ones. */
struct nc_outcome {
	u32 moved_pages;
	u32 failed_pages;
	u32 thp_failed;
	u32 thp_split;
};

void nc_call_finish(struct nc_thread *thread, unsigned int reason, struct nc_outcome outcome,
		    u64 now_ns);
void nc_call_suspend(struct nc_thread *thread, u64 now_ns);
bool nc_call_add_folio(struct nc_call *call, struct nc_tally folio);
void nc_call_make_room(struct nc_thread *thread, u64 now_ns);
void nc_folio_untimed(struct nc_tally folio);

/* Brings the time of the open call up to @now_ns. */
static inline void nc_call_tick(struct nc_thread *thread, u64 now_ns)
{
	struct nc_call *call = &thread->call;
	u64 ns = nc_since(thread->call_since_ns, now_ns);

	call->phase_ns[call->phase] += ns;
	thread->call_since_ns = now_ns;
	if (unlikely(call->flags & NC_CALL_AT_LARGE))
		nc_subjects_call(large_phase, call, ns);
}

/* Its time up to the last tick. */
static __always_inline u64 nc_call_ns(const struct nc_call *call)
{
	u64 ns = call->phase_ns[0];
	int phase;

#pragma GCC unroll 8
	for (phase = 1; phase < NC_PHASES; phase++)
		ns += call->phase_ns[phase];
	return ns;
}

/* A delay that is under way belongs to one call before this moment, and to another after it. */
static __always_inline void nc_call_border(struct nc_thread *thread, u64 now_ns)
{
	if (unlikely(thread && thread->spans))
		nc_subjects_call(call_border, thread, now_ns);
}

/* Tells a folio from the others of its batch. Its reader sets the lowest bit, to say that it has. */
#define NC_TAG_READ 1
#define nc_folio_tag(folio) ((u16)((unsigned long)(folio) / sizeof(struct page) * 2))
#define nc_one_folio(from, to, size) ((struct nc_tally) { .folios = 1, .src = from, .dst = to, .order = size })
#define nc_tally_pages(tally) ((tally).folios << (tally).order)
#define nc_phased_flag() (nc_subjects_ask(wants_phases) ? NC_CALL_PHASED : 0)

/* For a thread that is in no call or span, or has dealt with those. @flags are of &enum nc_call_flag. */
static __always_inline void nc_call_open(struct nc_thread *thread, unsigned int reason,
					 unsigned int flags, u64 now_ns)
{
	struct nc_call *call = &thread->call;
	int phase;

	/* Field by field, as the compiler would call memset() for the whole. */
#pragma GCC unroll 8
	for (phase = 0; phase < NC_PHASES; phase++)
		call->phase_ns[phase] = 0;
	call->shared_ns = 0;
	call->seen_pages = 0;
	call->flags = flags;
	call->nr_tallies = 0;
	call->reason = min_t(unsigned int, reason, NC_REASON_UNKNOWN);
	call->phase = NC_ALLOCATE;
	thread->call_since_ns = now_ns;
	thread->last_folio = NC_TAG_READ;
}

/* The same for any thread. False if the call cannot be timed. */
static inline bool nc_call_start(struct nc_thread *thread, unsigned int reason, unsigned int flags,
				 u64 now_ns)
{
	nc_call_border(thread, now_ns);
	if (unlikely(nc_open_call(thread)))
		nc_call_suspend(thread, now_ns);
	if (unlikely(!thread || ++thread->depth > NC_NESTING))
		return false;
	nc_call_open(thread, reason, flags, now_ns);
	return true;
}

/* Adds a @folio that has moved. False unless it is the call's first, or is like the one before. */
static __always_inline bool nc_call_add_like(struct nc_call *call, struct nc_tally folio)
{
	struct nc_tally *end = call->tallies + call->nr_tallies;

	if (!call->nr_tallies) {
		call->tallies[0] = folio;
		call->nr_tallies = 1;
	} else if (likely(end[-1].sort == folio.sort)) {
		end[-1].folios++;
	} else {
		return false;
	}
	call->seen_pages += BIT(folio.order);
	return true;
}

/* Takes the folio that was added last out again. */
static inline struct nc_tally nc_call_take_folio(struct nc_call *call)
{
	struct nc_tally *last = &call->tallies[call->nr_tallies - 1], folio = *last;

	call->nr_tallies -= !--last->folios;
	call->seen_pages -= BIT(folio.order);
	folio.folios = 1;
	return folio;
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

static __always_inline struct nc_event nc_route_record(enum nc_event_type type,
						       struct nc_tally tally, u8 reason, u64 ns)
{
	struct nc_event event = nc_new_event(type, ns, nc_tally_pages(tally));

	event.src = tally.src;
	event.dst = tally.dst;
	event.reason = reason;
	event.folios = tally.folios;
	event.owners = tally.owners;
	return event;
}

/* The record of a call, as far as its end alone tells. */
static __always_inline struct nc_event nc_call_record(unsigned int reason, struct nc_outcome outcome)
{
	struct nc_event event = nc_new_event(NC_UNTIMED_MIGRATION, 0, outcome.moved_pages);

	event.reason = min_t(unsigned int, reason, NC_REASON_UNKNOWN);
	event.migration = (struct nc_migration_record) {
		NULL, outcome.failed_pages, outcome.moved_pages, outcome.thp_failed, outcome.thp_split
	};
	return event;
}

/* Completes that from the open @call, which took @ns. The fast path knows its @flags. */
static __always_inline void nc_describe_call(struct nc_event *event, const struct nc_call *call,
					     unsigned int flags, u64 ns)
{
	event->type = NC_MIGRATION;
	event->ns = ns;
	event->migration.sizes = flags / NC_CALL_MOVED_BASE;
	if (unlikely(flags & NC_CALL_DELAYED))
		event->delays = &call->delays;
	if (flags & NC_CALL_PHASED)
		event->migration.phase_ns = call->phase_ns;
}

/* And from its routes. The fast path knows the last two arguments. */
static __always_inline void nc_place_call(struct nc_event *event, const struct nc_call *call,
					  unsigned int nr_tallies, u32 seen_pages)
{
	event->migration.unplaced_pages -= min(event->pages, seen_pages);
	if (nr_tallies) {
		event->src = call->tallies[0].src;
		event->dst = call->tallies[0].dst;
	}
}

#endif
