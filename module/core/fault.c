// SPDX-License-Identifier: GPL-2.0
/* Sorts a fault into its class, and makes its record. */
#include "core/delay.h"
#include "core/fault.h"
#include "core/hint.h"

static __always_inline void nc_describe_hint(const struct nc_thread *thread, struct nc_event *event)
{
	const struct nc_hint *hint = &thread->hint;
	struct nc_fault_record *record = &event->fault;

	record->local = thread->fault.marks & NC_MARK_LOCAL;
	record->migrate_ns = hint->migrate_ns;
	record->moved_pages = hint->moved_pages;
	record->futility = hint->futility;
	record->obstacle = hint->obstacle;
	event->pages = BIT(hint->order);
	event->src = hint->src;
	if (hint->moved_pages || thread->fault.marks & NC_MARK_WANTED) {
		record->class = hint->moved_pages ? NC_HINT_MIGRATED : NC_HINT_FAILED;
		event->dst = hint->dst;
	} else {
		record->class = record->local ? NC_HINT_LOCAL : NC_HINT_REMOTE;
	}
}

/* A large folio can take a follow-up on each of its pages; any other fault ends the run. */
static bool nc_take_followup(struct nc_thread *thread, u64 now_ns)
{
	struct nc_moved *moved = &thread->moved;
	bool due = moved->shift && !((thread->fault.address ^ moved->address) >> moved->shift) &&
		   (s32)(moved->deadline - nc_coarse(now_ns)) >= 0;

	if (!due || moved->shift == PAGE_SHIFT)
		moved->shift = 0;
	return due;
}

/* The record of a fault about which there is nothing more to say. */
static __always_inline struct nc_event nc_plain_record(const struct nc_fault *fault,
						       enum nc_origin origin, enum nc_class class)
{
	/* With a member left out, the compiler would call memset() for the whole. */
	return (struct nc_event) {
		.origin = origin, .pages = 1, .src = NUMA_NO_NODE, .dst = NUMA_NO_NODE,
		.ns = 0, .delays = NULL, .lock_wait = NULL, .reason = 0, .caller = 0,
		.fault = {
			.address = fault->address, .class = class, .kind = NC_KINDS,
			.node = fault->node,
			.file = NULL, .migrate_ns = 0, .moved_pages = 0, .futility = 0, .obstacle = 0,
			.local = false, .offcpu = false, .shared = false, .at_limit = false,
			.quick = false,
		},
	};
}

static enum nc_kind nc_kind_of(u32 marks)
{
	if (nc_telling.plain_kind == NC_KINDS)
		return NC_KINDS;
	if (marks >> NC_KIND_SHIFT)
		return __builtin_ctz(marks >> NC_KIND_SHIFT);
	return marks & NC_MARK_PRESENT ? NC_OTHER : NC_ANON;
}

static __always_inline void nc_describe_other(struct nc_thread *thread, struct nc_event *event,
					      u64 now_ns)
{
	struct nc_fault_record *record = &event->fault;
	bool guest = event->origin == NC_GUEST_FAULT;
	bool followup = nc_take_followup(thread, now_ns) ||
			(guest && nc_is_marked(thread, NC_MARK_TORN));

	if (nc_is_marked(thread, NC_MARK_WAIT)) {
		record->class = NC_MIGRATION_WAIT;
	} else if (followup) {
		record->class = NC_FOLLOWUP;
	} else if (nc_is_marked(thread, NC_MARK_THP)) {
		record->class = NC_THP_ALLOC;
		event->pages = BIT(PMD_SHIFT - PAGE_SHIFT);
	} else {
		record->kind = nc_kind_of(thread->fault.marks);
		record->quick = !guest && !event->delays && record->kind != NC_COW_THP;
	}
}

/* Has the process charged with the thread's quick faults, and @more_ns of them. */
noinline void nc_quick_flush(struct nc_thread *thread, enum nc_origin origin, u64 more_ns)
{
	u64 ns = thread->quick_ns + more_ns;

	thread->quick_ns = 0;
	if (ns)
		nc_emit(&(struct nc_event) {
			.origin = origin == NC_LAST_FAULTS ? NC_LAST_FAULTS : NC_QUICK_FAULTS,
			.ns = ns,
		});
}

static __always_inline void nc_finish(struct nc_thread *thread, enum nc_origin origin,
				      enum nc_class plain, u64 now_ns, u16 context_switches)
{
	const struct nc_fault *fault = &thread->fault;
	struct nc_event event = nc_plain_record(fault, origin, plain);

	event.ns = nc_since(fault->start_ns, now_ns);
	event.fault.offcpu = fault->context_switches != context_switches;
	nc_fault_close(thread);
	if (unlikely(fault->marks & (NC_MARK_DELAYED | NC_MARK_FILE))) {
		if (fault->marks & NC_MARK_DELAYED)
			nc_describe_delays(thread, &thread->delays, &event);
		event.fault.file = fault->marks & NC_MARK_FILE ? thread->file : NULL;
		event.fault.shared = fault->marks & NC_MARK_SHARED;
		event.fault.at_limit = fault->marks & NC_MARK_LIMIT;
	}

	if (fault->marks & NC_MARK_HINT) {
		nc_hint_settle(thread);
		nc_describe_hint(thread, &event);
		if (!thread->hint.moved_pages)
			thread->moved.shift = 0;
	} else {
		nc_describe_other(thread, &event, now_ns);
	}
	nc_emit(&event);
	if (event.fault.quick)
		nc_quick_add(thread, event.ns);
}

/**
 * nc_fault_finish() - end the open fault, and emit its record
 * @thread: has an open fault
 * @plain: the kernel's verdict, NC_MAJOR or NC_MINOR
 * @now_ns: the time
 * @context_switches: the thread's count
 */
void nc_fault_finish(struct nc_thread *thread, enum nc_class plain, u64 now_ns,
		     u16 context_switches)
{
	nc_finish(thread, NC_FAULT, plain, now_ns, context_switches);
}

/*
 * Likewise. KVM gets a page through GUP, which takes a fault on the host unless the page
 * is at hand. Without one, KVM has only filled in its own tables.
 */
void nc_guest_fault_finish(struct nc_thread *thread, u8 host_faults, u64 now_ns,
			   u16 context_switches)
{
	u8 grown = host_faults ^ thread->fault.host_faults;

	if (grown)
		nc_unmark(thread, NC_MARK_TORN | NC_MARK_PRESENT);
	else
		nc_mark(thread, NC_MARK_PRESENT);
	nc_finish(thread, NC_GUEST_FAULT, grown >> 4 ? NC_MAJOR : NC_MINOR, now_ns,
		  context_switches);
}

/* The open fault ended in a signal some time ago. Its start must time no other. */
void nc_fault_abandon(struct nc_thread *thread)
{
	struct nc_event event = nc_plain_record(&thread->fault, NC_UNFINISHED_FAULT, NC_MINOR);

	nc_fault_close(thread);
	if (thread->fault.marks & NC_MARK_HINT)
		nc_describe_hint(thread, &event);
	nc_emit(&event);
}

/* The thread is gone, so what is still open will never end. */
void nc_thread_finish(struct nc_thread *thread)
{
	if (nc_fault_is_open(thread))
		nc_fault_abandon(thread);
	nc_hint_settle(thread);
}
