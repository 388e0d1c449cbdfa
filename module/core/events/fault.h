/* SPDX-License-Identifier: GPL-2.0 */
/* A page fault, from its start to its record. */
#ifndef NC_CORE_EVENTS_FAULT_H
#define NC_CORE_EVENTS_FAULT_H

#include "core/events/hint.h"

void nc_fault_abandon(struct nc_thread *thread);
void nc_fault_finish(struct nc_thread *thread, enum nc_class outcome, u64 now_ns);
void nc_thread_finish(struct nc_thread *thread);

/* nc_fault_start() follows. The clock is read in between, to keep this out of the latency. */
static __always_inline void nc_fault_open(struct nc_thread *thread, unsigned long address, int node,
					  u32 marks)
{
	if (unlikely(thread->fault.start))
		nc_fault_abandon(thread);
	thread->fault.address = address;
	thread->fault.marks = marks;
	thread->fault.node = node;
}

static inline void nc_fault_start(struct nc_thread *thread, u64 cycles)
{
	thread->fault.start = cycles;
}

static inline void nc_fault_close(struct nc_thread *thread)
{
	thread->fault.start = 0;
}

/* A fault that was aborted before it met a handler had no mapping, or no right to it. */
static __always_inline enum nc_kind nc_kind_of(u32 marks, bool aborted)
{
	/* It may be changing. Unlike READ_ONCE(), this load goes where nothing uses it. */
	if (data_race(nc_cause_map.no_kinds))
		return NC_KINDS;
	if (marks >> NC_KIND_SHIFT)
		return __builtin_ctz(marks >> NC_KIND_SHIFT);
	if (aborted)
		return NC_KINDS;
	return marks & NC_MARK_PRESENT ? NC_OTHER : NC_ANON;
}

static __always_inline void nc_describe_hint(struct nc_event *event, const struct nc_hint *hint,
					     u32 marks)
{
	struct nc_fault_record *record = &event->fault;

	record->local = marks & NC_MARK_LOCAL;
	record->migrate_ns = hint->migrate_ns;
	record->moved_pages = hint->moved_pages;
	record->futility = hint->futility;
	record->obstacle = hint->obstacle;
	event->pages = BIT(hint->order);
	event->src = hint->src;
	if (hint->moved_pages || marks & NC_MARK_WANTED) {
		record->class = hint->moved_pages ? NC_HINT_MIGRATED : NC_HINT_FAILED;
		event->dst = hint->dst;
	} else {
		record->class = record->local ? NC_HINT_LOCAL : NC_HINT_REMOTE;
	}
}

/**
 * nc_fault_record() - the record of a thread's fault, sorted into its class
 * @thread: is not changed, so the fast path can still turn back
 * @type: what sort of fault it is
 * @marks: the fault's. The fast path passes a constant, which leaves little of this function
 * @outcome: the kernel's verdict: NC_MINOR, NC_MAJOR or NC_ABORTED
 * @ns: how long it took
 */
static __always_inline struct nc_event nc_fault_record(const struct nc_thread *thread,
						       enum nc_event_type type, u32 marks,
						       enum nc_class outcome, u64 ns)
{
	struct nc_event event = nc_new_event(type, ns, 1);

	event.delays = marks & NC_MARK_DELAYED ? &thread->delays : NULL;
	event.fault = (struct nc_fault_record) {
		.address = thread->fault.address,
		.file = marks & NC_MARK_FILE ? thread->file : NULL,
		.class = outcome,
		.kind = NC_KINDS,
		.node = thread->fault.node,
		.offcpu = marks & NC_MARK_OFFCPU,
		.shared = marks & NC_MARK_SHARED,
		.mapping_seen = marks & NC_MARKS_SEEN,
		.aborted = outcome == NC_ABORTED,
	};
	if (marks & NC_MARK_HINT) {
		nc_describe_hint(&event, &thread->hint, marks);
	} else if (marks & NC_MARK_WAIT) {
		event.fault.class = NC_MIGRATION_WAIT;
	} else if (marks & NC_MARK_FOLLOWUP) {
		event.fault.class = NC_FOLLOWUP;
	} else if (marks & NC_MARK_THP) {
		event.fault.class = NC_THP_ALLOC;
		event.pages = BIT(PMD_SHIFT - PAGE_SHIFT);
	} else {
		event.fault.kind = nc_kind_of(marks, outcome == NC_ABORTED);
	}
	return event;
}

/* Closes the open fault, of the host or of a guest, and makes its record. */
static __always_inline struct nc_event nc_fault_end(struct nc_thread *thread,
						    enum nc_event_type type, enum nc_class outcome,
						    u64 now_ns)
{
	u64 ns = nc_since(nc_cycles_to_ns(thread->fault.start), now_ns);

	nc_fault_close(thread);
	if (nc_is_marked(thread, NC_MARK_HINT))
		nc_hint_settle(thread);
	return nc_fault_record(thread, type, thread->fault.marks, outcome, ns);
}

/* Beside the kinds, the marks that change what is counted. The others only describe single events. */
static inline u32 nc_counted_marks(const struct nc_thread *thread)
{
	return thread->fault.marks & (NC_MARK_HINT | NC_MARK_WAIT | NC_MARK_FOLLOWUP | NC_MARK_THP |
				      NC_MARK_DELAYED | NC_MARK_OFFCPU | NC_MARK_GUEST);
}

#endif
