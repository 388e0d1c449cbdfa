// SPDX-License-Identifier: GPL-2.0
/*
 * The start and end of a page fault. The probes run in the faulting thread, with
 * preemption off. Whatever is rare is a call in last place, so that the usual way
 * needs no stack frame.
 */
#include <linux/perf_event.h>

#include "compat/faults.h"
#include "core/plain.h"
#include "hooks/clock.h"
#include "probes/followups.h"
#include "probes/guests.h"
#include "probes/probe.h"
#include "probes/threads.h"
#include "sinks/plain.h"

static noinline void nc_start_slowly(unsigned long address, u32 marks)
{
	struct nc_thread *thread = nc_thread_claim();

	if (unlikely(!thread)) {
		nc_lose(NC_FAULT_NO_SLOT);
		return;
	}
	nc_end_guest_fault(thread);
	/* After running out of memory, the thread tries again with no sign in between. */
	if (nc_fault_is_at(thread, address, PAGE_SHIFT) && READ_ONCE(nc_telling.aborts))
		nc_fault_finish(thread, NC_ABORTED, nc_now(), nc_context_switches(thread));
	if (current->flags & PF_EXITING) {
		nc_thread_retire(thread);
		marks |= NC_MARK_LAST;
	}
	nc_open_fault(thread, address, numa_node_id(), marks);
	nc_fault_start(thread, nc_now());
}

static __always_inline void nc_on_start(unsigned long address, u32 marks)
{
	struct nc_cpu *cpu = nc_this_cpu();
	struct nc_thread *thread;
	u64 now_ns;

	if (nc_thread_at_hand(cpu, &thread) && likely(!nc_fault_is_open(thread))) {
		nc_open_fault(thread, address, cpu->node, marks);
		if (nc_now_inline(&now_ns)) {
			nc_fault_start(thread, now_ns);
			return;
		}
	}
	nc_start_slowly(address, marks);
}

static noinline void nc_end_with_record(struct nc_thread *thread, u64 now_ns, enum nc_class plain)
{
	if (unlikely(!nc_fault_is_open(thread))) {
		nc_add(&nc_this_totals()->untimed_faults, 1);
		return;
	}
	if (!nc_is_marked(thread, NC_MARKS_SEEN))
		nc_note_lost_race(thread);
	nc_fault_finish(thread, plain, now_ns, nc_context_switches(thread));
}

static void nc_end_marked(struct nc_thread *thread, u64 now_ns, u64 ns, struct nc_cpu *cpu);

/* Makes the two calls that a plain fault can need, after which it needs none. */
static noinline void nc_prepare_and_end(struct nc_thread *thread, u64 now_ns, u64 ns,
					struct nc_cpu *cpu)
{
	bool hint = nc_in_hint_fault(thread);

	if (hint)
		nc_hint_settle(thread);
	if (!nc_tab_is_open(&cpu->tab, hint))
		nc_tab_open();
	nc_end_marked(thread, now_ns, ns, cpu);
}

static __always_inline void nc_end_plain(struct nc_thread *thread, bool hint, u64 now_ns, u64 ns,
					 struct nc_cpu *cpu)
{
	if (likely(nc_tab_is_open(&cpu->tab, hint) && !(hint && thread->move_pending)))
		nc_emit_plain_fault(cpu, nc_plain_fault(thread, hint, ns));
	else
		nc_prepare_and_end(thread, now_ns, ns, cpu);
}

static noinline void nc_end_marked(struct nc_thread *thread, u64 now_ns, u64 ns, struct nc_cpu *cpu)
{
	if (nc_followup_is_plain(thread))
		nc_end_plain(thread, false, now_ns, ns, cpu);
	else if (nc_hint_is_plain(thread) && !trace_numa_hint_fault_enabled())
		nc_end_plain(thread, true, now_ns, ns, cpu);
	else
		nc_end_with_record(thread, now_ns, NC_MINOR);
}

/* If no fault is open, or the clock has stepped back, the difference is too large to be quick. */
static __always_inline void nc_end_minor(struct nc_thread *thread, u64 now_ns, struct nc_cpu *cpu)
{
	u64 ns = now_ns - thread->fault.start_ns;

	if (unlikely(!nc_fault_is_unwanted(ns) ||
		     (!nc_switches_are_hooked() && nc_fault_left_cpu(thread, nc_count_switches())))) {
		nc_end_with_record(thread, now_ns, NC_MINOR);
	} else if (likely(nc_fault_is_ordinary(thread) && nc_quick_fits(thread, ns))) {
		nc_quick_keep(thread, ns);
		nc_fault_close(thread);
		nc_emit_ordinary(cpu, ns);
	} else {
		nc_end_marked(thread, now_ns, ns, cpu);
	}
}

static noinline void nc_end_slowly(enum nc_class plain, unsigned long address)
{
	struct nc_thread *thread = nc_thread_find();

	/* A late start has seen only the page. */
	if (__is_defined(NC_HAVE_LATE_START) && thread)
		thread->fault.address = address;
	if (thread && plain == NC_MINOR)
		nc_end_minor(thread, nc_now(), nc_this_cpu());
	else
		nc_end_with_record(thread, nc_now(), plain);
}

static __always_inline void nc_on_end(enum nc_class plain, const unsigned long *args)
{
	struct nc_cpu *cpu = nc_this_cpu();
	struct nc_thread *thread;
	u64 now_ns;

	if (plain == NC_MINOR && nc_thread_at_hand(cpu, &thread) && nc_now_inline(&now_ns))
		nc_end_minor(thread, now_ns, cpu);
	else
		nc_end_slowly(plain, args[3]);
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
		.groups = NC_GROUP_FAULTS,
		.lacks = NC_LACKS(CONFIG_PERF_EVENTS),
		.hook = { NC_ENTRY, NC_SYM_FAULT_ENTRY, nc_on_fault_entry },
	},
#endif
	{
		.name = "faults",
		.groups = NC_GROUP_FAULTS,
		.needs = __is_defined(NC_HAVE_LATE_START) ? "fault_entry" : NULL,
		.hook = { NC_FAULT_EVENTS, "__perf_sw_event", nc_on_perf_event,
			  .start = NC_START_HOOK },
	},
	{}
};
