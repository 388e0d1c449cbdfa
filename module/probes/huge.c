// SPDX-License-Identifier: GPL-2.0
/*
 * Transparent huge pages that are made from base pages, and that are split. The
 * probes run in the thread that does it, with preemption off.
 */
#include <asm/syscall.h>
#include <linux/compat.h>
#include <linux/unistd.h>

#include "compat/faults.h"
#include "compat/tasks.h"
#include "core/chores.h"
#include "hooks/clock.h"
#include "probes/probe.h"
#include "probes/threads.h"

#ifdef CONFIG_TRANSPARENT_HUGEPAGE
#include <trace/events/huge_memory.h>

/* Of khugepaged.c's own enum. */
#define NC_SCAN_SUCCEED 1

/* collapse_huge_page(mm, ...), for khugepaged or MADV_COLLAPSE. */
static void nc_on_collapse(const unsigned long *args)
{
	struct nc_thread *thread = nc_thread_claim();

	if (thread)
		nc_collapse_start(thread, (void *)args[0], nc_now());
}

static void nc_on_collapse_end(void *hook, struct mm_struct *mm, int isolated, NC_COLLAPSE_ARGS)
{
	check_trace_callback_type_mm_collapse_huge_page(nc_on_collapse_end);
	if (nc_hook_enter(hook)) {
		nc_collapse_finish(nc_thread_find(),
				   status == NC_SCAN_SUCCEED ? BIT(nc_collapse_order()) : 0,
				   nc_now());
		nc_hook_exit();
	}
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
	nc_thp_split(thread, nc_syscall(), false);
}

/* split_huge_pmd_locked(), by which a walk of a folio's mappings goes round that function. */
static void __maybe_unused nc_on_split_in_walk(unsigned long caller)
{
	if (!nc_address_is_in(caller, "split_huge_pmd"))
		nc_thp_split(nc_thread_find(), nc_syscall(), false);
}

/* The split of a page's cgroup charge: past the last point at which its own can fail. */
static void nc_on_split_page(const unsigned long *args)
{
	struct page *page = (void *)args[0];

	if (PageHead(page) && compound_order(page) == HPAGE_PMD_ORDER)
		nc_thp_split(nc_thread_find(), nc_syscall(), true);
}
#else
#define nc_on_collapse NULL
#define nc_on_collapse_end NULL
#define nc_on_split_pmd NULL
#define nc_on_split_page NULL
#endif

struct nc_probe nc_huge_probes[] = {
	{
		.name = "collapse_end",
		.groups = NC_GROUP_CAUSES | NC_GROUP_FATES,
		.lacks = NC_LACKS(CONFIG_TRANSPARENT_HUGEPAGE),
		.hook = { NC_TRACEPOINT, "mm_collapse_huge_page", .on_trace = nc_on_collapse_end },
	}, {
		.name = "collapse",
		.groups = NC_GROUP_CAUSES | NC_GROUP_FATES,
		.lacks = NC_LACKS(CONFIG_TRANSPARENT_HUGEPAGE),
		.needs = "collapse_end",
		.hook = { NC_ENTRY, "collapse_huge_page", nc_on_collapse },
	}, {
		.name = "split_pmd",
		.groups = NC_GROUP_CAUSES,
		.lacks = NC_LACKS(CONFIG_TRANSPARENT_HUGEPAGE),
		.tells = NC_TELLS_WITH(CONFIG_TRANSPARENT_HUGEPAGE, NC_TELLS_KINDS),
		.hook = { NC_ENTRY, "__split_huge_pmd", nc_on_split_pmd },
	}, {
#if defined(NC_HAVE_SPLIT_IN_WALK) && defined(CONFIG_TRANSPARENT_HUGEPAGE)
		.name = "split_walk",
		.groups = NC_GROUP_CAUSES,
		.needs = "split_pmd",
		.hook = { NC_ENTRY, "split_huge_pmd_locked", .on_caller = nc_on_split_in_walk },
	}, {
#endif
		.name = "split_page",
		.groups = NC_GROUP_CAUSES,
		.lacks = NC_LACKS(CONFIG_TRANSPARENT_HUGEPAGE),
		.needs = "split_pmd",
		.hook = { NC_ENTRY, NC_SYM_SPLIT_PAGE, nc_on_split_page },
	},
	{}
};
