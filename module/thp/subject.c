// SPDX-License-Identifier: GPL-2.0
/* The probes run in the thread that collapses or splits, with preemption off. */
#include <asm/syscall.h>
#include <linux/compat.h>
#include <linux/unistd.h>

#include "compat/faults.h"
#include "compat/tasks.h"
#include "core/debugfs/files.h"
#include "core/events/nonfault.h"
#include "core/probes/threads.h"
#include "core/stats/emit.h"
#include "hooks/clock.h"

#ifdef CONFIG_TRANSPARENT_HUGEPAGE
#include <trace/events/huge_memory.h>

/* Of khugepaged.c's own enum. */
#define NC_SCAN_SUCCEED 1

/* collapse_huge_page(mm, ...), for khugepaged or MADV_COLLAPSE. */
static void nc_on_collapse(const unsigned long *args)
{
	struct nc_thread *thread = nc_thread_claim();

	if (thread)
		nc_nonfault_start(thread, NC_COLLAPSE, (void *)args[0], nc_now());
}

static void nc_end_collapse(u32 pages)
{
	struct nc_event event = nc_nonfault_end(nc_thread_find(), NC_COLLAPSE, nc_now());
	struct nc_cpu *cpu;

	event.pages = pages;
	nc_count(thp.collapses, 1);
	nc_count(thp.collapsed_pages, pages);
	nc_for_each_own_part(cpu)
		nc_causes_add(cpu->totals.thp.collapse_ns, &event);
	nc_emit(&event);
}

static void nc_on_collapse_end(void *hook, struct mm_struct *mm, int isolated, NC_COLLAPSE_ARGS)
{
	check_trace_callback_type_mm_collapse_huge_page(nc_on_collapse_end);
	nc_gated(hook, nc_end_collapse(status == NC_SCAN_SUCCEED ? BIT(nc_collapse_order()) : 0));
}

static enum nc_trigger nc_syscall(void)
{
	if (current->flags & PF_KTHREAD || in_compat_syscall())
		return NC_IN_OTHER;
	switch (syscall_get_nr(current, task_pt_regs(current))) {
	case __NR_mbind:
		return NC_IN_MBIND;
	case __NR_mprotect:
		return NC_IN_MPROTECT;
	case __NR_munmap:
		return NC_IN_MUNMAP;
	case __NR_madvise:
		return NC_IN_MADVISE;
	case __NR_mremap:
		return NC_IN_MREMAP;
	default:
		return NC_IN_OTHER;
	}
}

static enum nc_trigger nc_trigger_of(const struct nc_thread *thread)
{
	enum nc_trigger syscall = nc_syscall();

	if (thread && thread->spans & BIT(NC_RECLAIM))
		return NC_IN_RECLAIM;
	if (!thread || syscall != NC_IN_OTHER)
		return syscall;
	if (thread->depth)
		return NC_IN_MIGRATION;
	return nc_fault_is_open(thread) ? NC_IN_FAULT : NC_IN_OTHER;
}

/* Either the @page itself was split, or only its mapping. */
static void nc_count_split(const struct nc_thread *thread, bool page)
{
	enum nc_trigger trigger = nc_trigger_of(thread);

	nc_count(thp.splits[trigger][page], 1);
	if (trigger != NC_IN_FAULT)
		nc_charge_own(thp.splits, 1, 0);
}

/* __split_huge_pmd(vma, pmd, address, ...), which does nothing unless the entry is huge. */
static void nc_on_split_pmd(const unsigned long *args)
{
	pmd_t pmd = READ_ONCE(*(pmd_t *)args[1]);
	struct nc_thread *thread;

	if (pmd_none(pmd) || (pmd_present(pmd) && !pmd_trans_huge(pmd)))
		return;
	thread = nc_thread_find();
	if (nc_fault_is_at(thread, args[2], PMD_SHIFT) &&
	    nc_is_marked(thread, NC_MARK_KIND(NC_COW)) && pmd_present(pmd) &&
	    /* The huge zero page is split for a write too. The page table is not locked yet. */
	    data_race(PageAnon(pmd_page(pmd))))
		nc_mark(thread, NC_MARK_KIND(NC_COW_THP));
	nc_count_split(thread, false);
}

/* split_huge_pmd_locked(), by which a walk of a folio's mappings goes round that function. */
static void __maybe_unused nc_on_split_in_walk(unsigned long caller)
{
	static struct nc_callers counted = { "split_huge_pmd" };

	if (!nc_is_among(&counted, caller))
		nc_count_split(nc_thread_find(), false);
}

/* The split of a page's cgroup charge: past the last point at which its own can fail. */
static void nc_on_split_page(const unsigned long *args)
{
	struct page *page = (void *)args[0];

	if (PageHead(page) && compound_order(page) == HPAGE_PMD_ORDER)
		nc_count_split(nc_thread_find(), true);
}
#else
#define nc_on_collapse NULL
#define nc_on_collapse_end NULL
#define nc_on_split_pmd NULL
#define nc_on_split_page NULL
#endif

static struct nc_probe nc_thp_probes[] = {
	{
		.name = "collapse_end",
		.ends = BIT(NC_COLLAPSE),
		.groups = NC_GROUP_CAUSES | NC_GROUP_FATES,
		.hook = { NC_TRACEPOINT, "mm_collapse_huge_page", .on_trace = nc_on_collapse_end },
	}, {
		.name = "collapse",
		.groups = NC_GROUP_CAUSES | NC_GROUP_FATES,
		.needs = "collapse_end",
		.hook = { NC_ENTRY, "collapse_huge_page", nc_on_collapse },
	}, {
		.name = "split_pmd",
		.provides = IS_ENABLED(CONFIG_TRANSPARENT_HUGEPAGE) ? NC_PROVIDES_KINDS : 0,
		.hook = { NC_ENTRY, "__split_huge_pmd", nc_on_split_pmd },
	}, {
#if defined(NC_HAVE_SPLIT_IN_WALK) && defined(CONFIG_TRANSPARENT_HUGEPAGE)
		.name = "split_walk",
		.needs = "split_pmd",
		.hook = { NC_ENTRY, "split_huge_pmd_locked", .on_caller = nc_on_split_in_walk },
	}, {
#endif
		.name = "split_page",
		.needs = "split_pmd",
		.hook = { NC_ENTRY, NC_SYM_SPLIT_PAGE, nc_on_split_page },
	},
	{}
};

int nc_thp_init(void)
{
	nc_probes_add(nc_thp_probes, NC_GROUP_CAUSES, NC_LACKS(CONFIG_TRANSPARENT_HUGEPAGE));
	return 0;
}

void nc_thp_record(const struct nc_event *event)
{
	nc_charge_own(thp.cow, 1, nc_event_cost(event));
}

void nc_thp_show_faults(struct seq_file *file, struct nc_scratch *scratch)
{
	static const char *const names[] = { NC_TRIGGER_LIST(NC_NAME) };
	const struct nc_thp_totals *totals = &scratch->totals.thp;
	unsigned int i;

	nc_put_timed(file, "collapse", totals->collapses, totals->collapse_ns);
	seq_printf(file, " pages=%llu\n", totals->collapsed_pages);
	for (i = 0; i < NC_TRIGGERS; i++)
		if (totals->splits[i][false] || totals->splits[i][true])
			seq_printf(file, "thp_split trigger=%s mappings=%llu folios=%llu\n", names[i],
				   totals->splits[i][false], totals->splits[i][true]);
}

void nc_thp_put_process(struct seq_file *file, const struct nc_process *row)
{
	nc_put_amount(file, "cow_thp", &row->thp.cow);
	nc_put_amount(file, "split", &row->thp.splits);
}
