// SPDX-License-Identifier: GPL-2.0
/*
 * What puts a fault into a class of its own: it allocates a THP, or waits for a migration.
 * The probes run in the faulting thread, with preemption off.
 */
#include "compat/faults.h"
#include "core/probes/threads.h"

/* do_huge_pmd_anonymous_page(vmf), which gives up if the huge page does not fit. */
static void nc_on_thp(const unsigned long *args)
{
	struct vm_fault *vmf = (void *)args[0];
	unsigned long start = vmf->address & PMD_MASK;
	struct nc_thread *thread = nc_thread_find();

	if (start < vmf->vma->vm_start || start + PMD_SIZE > vmf->vma->vm_end)
		return;
	/* A read gets the huge zero page, unless use_zero_page is off. No hook would say so. */
	if (NC_HUGE_ZERO_IS_INLINED && !(vmf->flags & FAULT_FLAG_WRITE))
		return;
	if (nc_fault_is_at(thread, vmf->address, PAGE_SHIFT))
		nc_mark(thread, NC_MARK_THP);
	else if (vmf->flags & FAULT_FLAG_WRITE)
		nc_count(untimed_thp, 1);
}

/* A read was given the huge zero page, so nothing is allocated after all. */
static void nc_on_thp_zero(const unsigned long *args)
{
	struct nc_thread *thread = nc_thread_find();

	if (thread)
		nc_unmark(thread, NC_MARK_THP);
}

#if defined(NC_HAVE_THP_COPY)
/* do_huge_pmd_wp_page(vmf, entry), which allocates unless the THP is the process's alone. */
static void nc_on_thp_cow(const unsigned long *args)
{
	const struct vm_fault *vmf = (void *)args[0];
	struct page *page = pmd_page(__pmd(args[1]));
	struct nc_thread *thread = nc_thread_find();
	bool allocates = !PageAnon(page) || page_mapcount(page) > 1;

	if (nc_fault_is_at(thread, vmf->address, PAGE_SHIFT))
		nc_mark(thread, allocates ? NC_MARK_THP : NC_MARK_KIND(NC_COW));
	else if (allocates)
		nc_count(untimed_thp, 1);
}
#elif defined(NC_SYM_THP_COW)
/* vma_alloc_anon_folio_pmd(vma, address), which also replaces the huge zero page. */
static void nc_on_thp_cow(const unsigned long *args)
{
	struct nc_thread *thread = nc_thread_find();

	if (nc_fault_is_at(thread, args[1], PMD_SHIFT))
		nc_mark(thread, NC_MARK_THP);
}
#endif

static void nc_on_wait(const unsigned long *args)
{
	struct nc_thread *thread = nc_thread_find();

	if (thread)
		nc_mark(thread, NC_MARK_WAIT);
}

struct nc_probe nc_class_probes[] = {
	{
		.name = "thp_zero",
		.lacks = NC_HUGE_ZERO_IS_INLINED ? "a call for its persistent huge zero page" :
						   NC_LACKS(CONFIG_TRANSPARENT_HUGEPAGE),
		.needs = "faults",
		.hook = { NC_ENTRY, NC_SYM_HUGE_ZERO, nc_on_thp_zero },
	}, {
		.name = "thp",
		.lacks = NC_LACKS(CONFIG_TRANSPARENT_HUGEPAGE),
		.needs = NC_HUGE_ZERO_IS_INLINED ? "faults" : "thp_zero",
		.hook = { NC_ENTRY, "do_huge_pmd_anonymous_page", nc_on_thp },
	},
#ifdef NC_SYM_THP_COW
	{
		.name = "thp_cow",
		.lacks = NC_LACKS(CONFIG_TRANSPARENT_HUGEPAGE),
		.needs = "thp",
		.hook = { NC_ENTRY, NC_SYM_THP_COW, nc_on_thp_cow },
	},
#endif
	{
		.name = "wait",
		.lacks = NC_LACKS(CONFIG_MIGRATION),
		.needs = "faults",
		.hook = { NC_ENTRY, "migration_entry_wait", nc_on_wait },
	}, {
		.name = "wait_thp",
		.lacks = NC_LACKS(CONFIG_TRANSPARENT_HUGEPAGE),
		.needs = "faults",
		.hook = { NC_ENTRY, "pmd_migration_entry_wait", nc_on_wait },
	}, {
		.name = "wait_hugetlb",
		.lacks = NC_LACKS(CONFIG_HUGETLB_PAGE),
		.needs = "faults",
		.hook = { NC_ENTRY, "migration_entry_wait_huge", nc_on_wait },
	},
	{}
};
