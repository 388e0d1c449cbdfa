// SPDX-License-Identifier: GPL-2.0
/*
 * Times page faults and sorts them into classes. All of it runs in the faulting
 * thread, with preemption off.
 */
#include <linux/perf_event.h>
#include <linux/uaccess.h>

#include "probes/probes.h"
#include "stats/processes.h"
#include "stats/slow.h"

static u32 nc_switches(void)
{
	return current->nvcsw + current->nivcsw;
}

/* The thread's last fault ended in a signal, which has no event. */
void nc_fault_abandon(struct nc_task *task)
{
	nc_add_shared(&nc_this_cpu()->totals.unfinished_faults, 1);
	if (task->fault.marks & NC_MARK_HINT)
		nc_lose(NC_HINT_UNFINISHED);
	task->hint.timed = false;
}

static __always_inline void nc_fault_start(unsigned long address)
{
	struct nc_task *task = nc_task_claim();

	if (unlikely(!task)) {
		nc_lose(NC_FAULT_NO_SLOT);
		return;
	}
	if (unlikely(task->fault.start_ns))
		nc_fault_abandon(task);
	task->fault.address = address;
	task->fault.marks = 0;
	task->fault.node = numa_node_id();
	task->fault.switches = nc_switches();
	task->fault.start_ns = nc_now();
}

/* A large folio can take a follow-up on each of its pages; any other fault ends the run. */
static bool nc_is_followup(struct nc_task *task)
{
	struct nc_moved *moved = &task->moved;
	bool inside = moved->shift && !((task->fault.address ^ moved->address) >> moved->shift) &&
		      (s32)(moved->deadline - (u32)jiffies) >= 0;

	if (!inside || moved->shift == PAGE_SHIFT)
		moved->shift = 0;
	return inside;
}

static enum nc_class nc_classify(struct nc_task *task, enum nc_class plain)
{
	unsigned int marks = task->fault.marks;
	bool followup;

	if (marks & NC_MARK_HINT) {
		if (task->hint.moved_pages)
			return NC_HINT_MIGRATED;
		task->moved.shift = 0;
		if (marks & NC_MARK_WANTED)
			return NC_HINT_FAILED;
		return marks & NC_MARK_LOCAL ? NC_HINT_LOCAL : NC_HINT_REMOTE;
	}
	followup = nc_is_followup(task);
	if (marks & NC_MARK_WAIT)
		return NC_MIGRATION_WAIT;
	if (followup)
		return NC_FOLLOWUP;
	return marks & NC_MARK_THP ? NC_THP_ALLOC : plain;
}

static void nc_charge_fault(struct nc_task *task, enum nc_class class, u64 ns)
{
	struct nc_hint *hint = &task->hint;

	if (class == NC_MIGRATION_WAIT) {
		nc_charge((struct nc_cost) { .wait_ns = ns }, 0, 0);
	} else if (class == NC_FOLLOWUP) {
		nc_charge((struct nc_cost) { .stall_ns = ns }, 0, 0);
	} else {
		if (hint->pending)
			nc_hint_refused(task);
		hint->timed = false;
		nc_charge((struct nc_cost) {
			.stall_ns = ns,
			.migrate_ns = hint->migrate_ns,
			.hint_faults = 1,
			.hint_local = !!(task->fault.marks & NC_MARK_LOCAL),
			.pages_migrated = hint->moved_pages,
		}, hint->src, hint->dst);
	}
}

static noinline void nc_log_fault(struct nc_task *task, enum nc_class class, u64 ns)
{
	bool hint = class < NC_HINT_CLASSES;

	nc_slow_log(&(struct nc_slow_event) {
		.kind = NC_SLOW_FAULT,
		.detail = class,
		.latency_ns = ns,
		.pages = hint ? BIT(task->hint.order) :
			 class == NC_THP_ALLOC ? PMD_SIZE / PAGE_SIZE : 1,
		.src = hint ? task->hint.src : NUMA_NO_NODE,
		.dst = class <= NC_HINT_FAILED ? task->hint.dst : NUMA_NO_NODE,
	});
}

/* The thread may have woken on another node, whose CPUs keep other rows. */
static noinline void nc_record_offcpu(struct nc_task *task, unsigned int index, u64 ns)
{
	struct nc_fault_row *row = &nc_this_cpu()->faults[index];

	if (task->fault.node != numa_node_id())
		row = &nc_nodes[task->fault.node].faults[index];
	nc_hist_add_shared(&row->hist, nc_bucket(ns), ns, 1);
	nc_add_shared(&row->offcpu_count, 1);
	nc_add_shared(&row->offcpu_ns, ns);
}

static noinline void nc_record_fault(struct nc_task *task, enum nc_class plain, u64 ns)
{
	enum nc_class class = nc_classify(task, plain);
	unsigned int index = class < NC_HINT_CLASSES && task->hint.order ? NC_CLASSES + class :
									   class;

	if (task->fault.switches == nc_switches())
		nc_hist_add(&nc_this_cpu()->faults[index].hist, ns);
	else
		nc_record_offcpu(task, index, ns);
	if (class <= NC_FOLLOWUP)
		nc_charge_fault(task, class, ns);
	if (nc_is_slow(ns))
		nc_log_fault(task, class, ns);
}

static __always_inline void nc_fault_end(enum nc_class plain)
{
	struct nc_task *task = nc_task_find();
	u64 ns;

	if (unlikely(!task || !task->fault.start_ns)) {
		nc_add(&nc_this_cpu()->totals.untimed_faults, 1);
		return;
	}
	ns = nc_since(task->fault.start_ns, nc_now());
	task->fault.start_ns = 0;
	/* Most faults need nothing that nc_record_fault() decides. */
	if (likely(!task->fault.marks && !task->moved.shift &&
		   task->fault.switches == nc_switches() && !nc_is_slow(ns)))
		nc_hist_add(&nc_this_cpu()->faults[plain].hist, ns);
	else
		nc_record_fault(task, plain, ns);
}

/* Other perf users' events come here too, some of them in interrupts. */
static __always_inline void nc_on_event(u32 event, unsigned long address)
{
	if (likely(event == PERF_COUNT_SW_PAGE_FAULTS_MIN ||
		   event == PERF_COUNT_SW_PAGE_FAULTS_MAJ))
		nc_fault_end(event == PERF_COUNT_SW_PAGE_FAULTS_MIN ? NC_MINOR : NC_MAJOR);
	else if (event == PERF_COUNT_SW_PAGE_FAULTS && !nc_probe_fault_entry.hook.attached)
		nc_fault_start(address);
}

#ifdef NC_SYM_FAULT_ENTRY
/* do_mem_abort(address, esr, regs): cheaper than perf's start event, and a little earlier. */
static void nc_on_fault_entry(struct ftrace_regs *regs)
{
	unsigned long address = nc_arg(regs, 0);

	/* The others are not handled, and may come in the middle of a fault that is. */
	address = untagged_addr(address);
	if (likely((long)address >= 0 && !pagefault_disabled()))
		nc_fault_start(address);
}

struct nc_probe nc_probe_fault_entry = {
	.name = "fault_entry",
	.groups = NC_GROUP_FAULTS,
	.lacks = NC_LACKS(CONFIG_PERF_EVENTS),
	.hook = { &nc_entry_hook, NC_SYM_FAULT_ENTRY, .on_entry = nc_on_fault_entry },
};
#else
struct nc_probe nc_probe_fault_entry;
#endif

/* __perf_sw_event(event, count, regs, address) */
static void nc_on_perf_sw_event(struct ftrace_regs *regs)
{
	nc_on_event(nc_arg(regs, 0), nc_arg(regs, 3));
}

struct nc_probe nc_probe_faults = {
	.name = "faults",
	.groups = NC_GROUP_FAULTS,
	.hook = { &nc_fault_hook, "__perf_sw_event", .on_entry = nc_on_perf_sw_event,
		  .on_event = nc_on_event, .start = &nc_probe_fault_entry.hook },
};

/* do_huge_pmd_anonymous_page(vmf), which gives up if the huge page does not fit. */
static void nc_on_thp(struct ftrace_regs *regs)
{
	struct vm_fault *vmf = (void *)nc_arg(regs, 0);
	unsigned long start = vmf->address & PMD_MASK;
	struct nc_task *task = nc_task_find();

	if (start < vmf->vma->vm_start || start + PMD_SIZE > vmf->vma->vm_end)
		return;
	if (nc_in_fault(task, vmf->address, PAGE_SHIFT))
		task->fault.marks |= NC_MARK_THP;
	else if (vmf->flags & FAULT_FLAG_WRITE)
		nc_add(&nc_this_cpu()->totals.untimed_thp, 1);
}

/* A read was given the huge zero page, so nothing is allocated after all. */
static void nc_on_thp_zero(struct ftrace_regs *regs)
{
	struct nc_task *task = nc_task_find();

	if (task)
		task->fault.marks &= ~NC_MARK_THP;
}

struct nc_probe nc_probe_thp_zero = {
	.name = "thp_zero",
	.groups = NC_GROUP_FAULTS,
	.lacks = NC_LACKS(CONFIG_TRANSPARENT_HUGEPAGE),
	.needs = &nc_probe_faults,
	.hook = { &nc_entry_hook, NC_SYM_HUGE_ZERO, .on_entry = nc_on_thp_zero },
};

struct nc_probe nc_probe_thp = {
	.name = "thp",
	.groups = NC_GROUP_FAULTS,
	.lacks = NC_LACKS(CONFIG_TRANSPARENT_HUGEPAGE),
	.needs = &nc_probe_thp_zero,
	.hook = { &nc_entry_hook, "do_huge_pmd_anonymous_page", .on_entry = nc_on_thp },
};

#ifdef NC_HAVE_THP_ZERO_COW
/* vma_alloc_anon_folio_pmd(vma, address), which also replaces the huge zero page. */
static void nc_on_thp_cow(struct ftrace_regs *regs)
{
	struct nc_task *task = nc_task_find();

	if (nc_in_fault(task, nc_arg(regs, 1), PMD_SHIFT))
		task->fault.marks |= NC_MARK_THP;
}

struct nc_probe nc_probe_thp_cow = {
	.name = "thp_cow",
	.groups = NC_GROUP_FAULTS,
	.lacks = NC_LACKS(CONFIG_TRANSPARENT_HUGEPAGE),
	.needs = &nc_probe_thp,
	.hook = { &nc_entry_hook, "vma_alloc_anon_folio_pmd", .on_entry = nc_on_thp_cow },
};
#endif

/* Outside a fault the mark is harmless: the next start clears it. */
static void nc_on_wait(struct ftrace_regs *regs)
{
	struct nc_task *task = nc_task_find();

	if (task)
		task->fault.marks |= NC_MARK_WAIT;
}

#define NC_WAIT_PROBE(id, symbol, lacking)					\
	struct nc_probe nc_probe_##id = {					\
		.name = #id,							\
		.groups = NC_GROUP_FAULTS,					\
		.lacks = lacking,						\
		.needs = &nc_probe_faults,					\
		.hook = { &nc_entry_hook, symbol, .on_entry = nc_on_wait },	\
	}

NC_WAIT_PROBE(wait, "migration_entry_wait", NC_LACKS(CONFIG_MIGRATION));
NC_WAIT_PROBE(wait_thp, "pmd_migration_entry_wait", NC_LACKS(CONFIG_TRANSPARENT_HUGEPAGE));
NC_WAIT_PROBE(wait_hugetlb, "migration_entry_wait_huge", NC_LACKS(CONFIG_HUGETLB_PAGE));
