// SPDX-License-Identifier: GPL-2.0
/* Sorts a fault into its class, and makes its record. */
#include "core/delay.h"
#include "core/fault.h"
#include "core/hint.h"

/* The record of a fault about which there is nothing more to say. */
static __always_inline struct nc_event nc_bare_record(const struct nc_fault *fault,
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
			.mapping_seen = false, .aborted = false, .quick = false,
		},
	};
}

/* A fault that was aborted before it met a handler had no mapping, or no right to it. */
static enum nc_kind nc_kind_of(u32 marks, bool aborted)
{
	if (!nc_kinds_are_told())
		return NC_KINDS;
	if (marks >> NC_KIND_SHIFT)
		return __builtin_ctz(marks >> NC_KIND_SHIFT);
	if (aborted)
		return NC_KINDS;
	return marks & NC_MARK_PRESENT ? NC_OTHER : NC_ANON;
}

static __always_inline void nc_describe_other(struct nc_thread *thread, struct nc_event *event)
{
	struct nc_fault_record *record = &event->fault;
	bool guest = event->origin == NC_GUEST_FAULT;

	if (nc_is_marked(thread, NC_MARK_WAIT)) {
		record->class = NC_MIGRATION_WAIT;
	} else if (nc_is_marked(thread, NC_MARK_FOLLOWUP | (guest ? NC_MARK_TORN : 0))) {
		record->class = NC_FOLLOWUP;
	} else if (nc_is_marked(thread, NC_MARK_THP)) {
		record->class = NC_THP_ALLOC;
		event->pages = BIT(PMD_SHIFT - PAGE_SHIFT);
	} else {
		record->kind = nc_kind_of(thread->fault.marks, record->aborted);
		record->quick = !guest && !event->delays && record->kind != NC_COW_THP;
	}
}

/* The time of the thread's quick faults that nobody has taken yet. Anyone may ask at any time. */
u32 nc_quick_take(struct nc_thread *thread)
{
	u32 taken_ns, ns;

	do {
		/* The time that is read next is then no older than what was taken. */
		taken_ns = smp_load_acquire(&thread->quick_taken_ns);
		ns = READ_ONCE(thread->quick_ns);
	} while (ns != taken_ns && cmpxchg(&thread->quick_taken_ns, taken_ns, ns) != taken_ns);
	return ns - taken_ns;
}

/* Has the process charged with the thread's quick faults, and @more_ns of them. */
noinline void nc_quick_flush(struct nc_thread *thread, enum nc_origin origin, u64 more_ns)
{
	u64 ns = round_down(more_ns, NC_QUICK_BATCH_NS);

	nc_quick_keep(thread, more_ns - ns);
	ns += nc_quick_take(thread);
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
	struct nc_event event = nc_bare_record(fault, origin, plain);

	event.ns = nc_since(fault->start_ns, now_ns);
	event.fault.offcpu = nc_fault_left_cpu(thread, context_switches);
	event.fault.aborted = plain == NC_ABORTED;
	event.fault.mapping_seen = fault->marks & NC_MARKS_SEEN;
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
	} else {
		nc_describe_other(thread, &event);
	}
	nc_emit(&event);
	if (event.fault.quick && nc_is_marked(thread, NC_MARK_LAST))
		nc_quick_flush(thread, NC_LAST_FAULTS, event.ns);
	else if (event.fault.quick)
		nc_quick_add(thread, event.ns);
}

/**
 * nc_fault_finish() - end the open fault, and emit its record
 * @thread: has an open fault
 * @plain: the kernel's verdict, NC_MAJOR, NC_MINOR or NC_ABORTED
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

/* The open fault ended unseen, some time ago. Its start must time no other. */
void nc_fault_abandon(struct nc_thread *thread)
{
	struct nc_event event = nc_bare_record(&thread->fault, NC_UNFINISHED_FAULT, NC_MINOR);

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
