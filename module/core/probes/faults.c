// SPDX-License-Identifier: GPL-2.0
/*
 * The start and end of a page fault. The probes run in the faulting thread, with
 * preemption off. Whatever is rare is reached by a tail call, so that the fast path
 * needs no stack frame.
 */
#include <linux/perf_event.h>

#include "compat/faults.h"
#include "core/probes/faults.h"
#include "core/stats/emit.h"
#include "hooks/clock.h"

static noinline void nc_start_slowly(unsigned long address, u32 marks)
{
	struct nc_thread *thread = nc_thread_claim();

	if (unlikely(!thread)) {
		nc_lose(NC_FAULT_NO_SLOT);
		return;
	}
	nc_subjects_call(thread_moves_on, thread);
	/* After running out of memory, the thread tries again with no sign in between. */
	if (nc_fault_is_at(thread, address, PAGE_SHIFT) && READ_ONCE(nc_cause_map.aborts)) {
		nc_note_switches(thread);
		nc_fault_finish(thread, NC_ABORTED, nc_now());
	}
	nc_open_fault(thread, address, numa_node_id(), marks);
	nc_fault_start(thread, nc_cycles());
}

static __always_inline void nc_on_start(unsigned long address, u32 marks)
{
	struct nc_cpu *cpu = nc_this_cpu();
	struct nc_thread *thread;
	u64 now;

	if (nc_thread_is_cached(cpu, &thread) && likely(!nc_fault_is_open(thread))) {
		nc_open_fault(thread, address, cpu->node, marks);
		if (nc_cycles_inline(&now)) {
			nc_fault_start(thread, now);
			return;
		}
	}
	nc_start_slowly(address, marks);
}

/*
 * To find that this CPU's batch is its process's, a thread reads a dozen words. Faults are too
 * frequent for that, so the thread remembers this key instead. It holds until the batch changes
 * hands, or the thread its cgroups. Its lowest bit is left for %NC_MAY_RACE.
 */
static __always_inline u64 nc_batch_key(const struct nc_batch *batch)
{
	return batch->id << 1 ^ nc_cgroups_of(current);
}

/* The general path, which can end any fault. Here and below, @now is in cycles. */
static noinline void nc_end_any(struct nc_thread *thread, u64 now, enum nc_class outcome)
{
	const struct nc_batch *batch = &nc_this_cpu()->batch;
	u64 key;

	if (unlikely(!nc_fault_is_open(thread))) {
		nc_count(untimed_faults, 1);
		return;
	}
	if (!nc_is_marked(thread, NC_MARKS_SEEN))
		nc_note_lost_race(thread);
	nc_fault_finish(thread, outcome, nc_cycles_to_ns(now));
	/* The key comes first, as the cgroups may change. Only a first touch shows that a race is over. */
	key = nc_batch_key(batch);
	if (thread->hint.address || (thread->fault.marks && thread->batch_key != key))
		key |= NC_MAY_RACE;
	thread->batch_key = nc_batch_is_own(batch) ? key : 0;
}

/* The fast path has counted this fault of @ns for the machine. Most have no @marks. */
static noinline void nc_end_in_scopes(struct nc_thread *thread, u64 ns, u32 marks)
{
	struct nc_event event;

	if (likely(!marks)) {
		event = nc_fault_record(thread, NC_FAULT, 0, NC_MINOR, ns);
		nc_emit_in_scopes(&event);
	} else {
		event = nc_fault_record(thread, NC_FAULT, marks, NC_MINOR, ns);
		nc_emit_in_scopes(&event);
	}
}

/*
 * The fast path, for a minor fault whose @marks the compiler knows. For a first touch with
 * @all_known, it knows the cause map too. If no fault is open, or the clock has stepped back,
 * the difference is so large that the fault counts as slow.
 */
static __always_inline void nc_end_fast(struct nc_thread *thread, u64 now, struct nc_cpu *cpu,
					u32 marks, bool all_known)
{
	u64 ns = nc_cycles_to_ns(now - thread->fault.start);
	struct nc_event event = nc_fault_record(thread, NC_FAULT, marks, NC_MINOR, ns);

	/* The hint was for a base page. */
	event.pages = 1;
	if (all_known) {
		event.own_cause = NC_RUNNING;
		event.fault.kind = NC_ANON;
	}
	if (!nc_try_emit_fault(cpu, &event)) {
		nc_end_any(thread, now, NC_MINOR);
		return;
	}
	nc_fault_close(thread);
	if (nc_subjects_ask(may_be_scoped))
		nc_end_in_scopes(thread, ns, marks);
}

static noinline void nc_end_marked(struct nc_thread *thread, u64 now, struct nc_cpu *cpu)
{
	u32 marks = nc_counted_marks(thread), all = thread->fault.marks;

	if (unlikely((thread->batch_key ^ nc_batch_key(&cpu->batch)) > NC_MAY_RACE))
		nc_end_any(thread, now, NC_MINOR);
	else if (marks == NC_MARK_FOLLOWUP)
		nc_end_fast(thread, now, cpu, NC_MARK_FOLLOWUP, false);
	else if (!marks && all & NC_MARKS_KINDS)
		nc_end_fast(thread, now, cpu, all & NC_MARKS_KINDS, false);
	else if (unlikely(marks != NC_MARK_HINT || thread->hint.order || thread->move_pending))
		nc_end_any(thread, now, NC_MINOR);
	else if (thread->hint.moved_pages)
		nc_end_fast(thread, now, cpu, NC_MARK_HINT | (all & NC_MARK_LOCAL), false);
	else
		nc_end_fast(thread, now, cpu, NC_MARK_HINT | (all & (NC_MARK_LOCAL | NC_MARK_WANTED)), false);
}

/* A fault without a mark is a first touch of anonymous memory, as far as the probes can tell. */
static __always_inline void __nc_end_minor(struct nc_thread *thread, u64 now, struct nc_cpu *cpu,
					   bool all_known)
{
	if (likely(!thread->fault.marks && thread->batch_key == nc_batch_key(&cpu->batch)))
		nc_end_fast(thread, now, cpu, 0, all_known);
	else
		nc_end_marked(thread, now, cpu);
}

static __always_inline void nc_end_minor(struct nc_thread *thread, u64 now, struct nc_cpu *cpu)
{
	if (static_branch_likely(&nc_all_known_key)) {
		__nc_end_minor(thread, now, cpu, true);
	} else {
		nc_note_switches(thread);
		__nc_end_minor(thread, now, cpu, false);
	}
}

static noinline void nc_end_slowly(enum nc_class outcome, unsigned long address)
{
	struct nc_thread *thread = nc_thread_find();

	/* A late start has seen only the page. */
	if (__is_defined(NC_HAVE_LATE_START) && thread)
		thread->fault.address = address;
	if (thread && outcome == NC_MINOR) {
		nc_end_minor(thread, nc_cycles(), nc_this_cpu());
		return;
	}
	if (thread)
		nc_note_switches(thread);
	nc_end_any(thread, nc_cycles(), outcome);
}

static __always_inline void nc_on_end(enum nc_class outcome, const unsigned long *args)
{
	struct nc_cpu *cpu = nc_this_cpu();
	struct nc_thread *thread;
	u64 now;

	if (outcome == NC_MINOR && nc_thread_is_cached(cpu, &thread) && nc_cycles_inline(&now))
		nc_end_minor(thread, now, cpu);
	else
		nc_end_slowly(outcome, args[3]);
}

#ifdef NC_SYM_FAULT_ENTRY
#define NC_START_HOOK (&nc_fault_probes[0].hook)
#else
#define NC_START_HOOK NULL
#endif

#if defined(NC_HAVE_LATE_START)
/* handle_mm_fault(vma, address, flags). Only a fault's first try has both flags; GUP has not. */
static void nc_on_fault_entry(const unsigned long *args)
{
	const unsigned int first_try = FAULT_FLAG_ALLOW_RETRY | FAULT_FLAG_KILLABLE;

	if ((args[2] & first_try) == first_try)
		nc_on_start(args[1], 0);
}
#elif defined(NC_SYM_FAULT_ENTRY)
/* do_mem_abort(address, esr, regs): cheaper than perf's start event, and a little earlier. */
static void nc_on_fault_entry(const unsigned long *args)
{
	unsigned long address = untagged_addr(args[0]);

	/* The others are not handled, and may come in the middle of a fault that is. */
	if (unlikely((long)address < 0 || !nc_faults_are_handled()))
		return;
	if (args[1] & NC_ESR_PRESENT)
		nc_on_start(address, NC_MARK_PRESENT | (args[1] & NC_ESR_DENIED ? NC_MARK_DENIED : 0));
	else
		nc_on_start(address, 0);
}
#endif

/*
 * __perf_sw_event(event, count, regs, address). Other perf users' events come here
 * too, some of them in interrupts.
 */
static void nc_on_perf_event(const unsigned long *args)
{
	const struct nc_hook *start = NC_START_HOOK;
	u32 event = args[0];

	if (likely(event == PERF_COUNT_SW_PAGE_FAULTS_MIN))
		nc_on_end(NC_MINOR, args);
	else if (event == PERF_COUNT_SW_PAGE_FAULTS_MAJ)
		nc_on_end(NC_MAJOR, args);
	else if (event == PERF_COUNT_SW_PAGE_FAULTS && !(start && start->attached))
		nc_on_start(args[3], 0);
}

struct nc_probe nc_fault_probes[] = {
#ifdef NC_SYM_FAULT_ENTRY
	{
		.name = "fault_entry",
		.lacks = NC_LACKS(CONFIG_PERF_EVENTS),
		.hook = { NC_ENTRY, NC_SYM_FAULT_ENTRY, nc_on_fault_entry },
	},
#endif
	{
		.name = "faults",
		.ends = BIT(NC_FAULT),
		.needs = __is_defined(NC_HAVE_LATE_START) ? "fault_entry" : NULL,
		.hook = { NC_FAULT_EVENTS, "__perf_sw_event", nc_on_perf_event,
			  .start = NC_START_HOOK },
	},
	{}
};
