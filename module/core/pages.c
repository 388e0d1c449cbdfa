// SPDX-License-Identifier: GPL-2.0
/* Walks the current page tables as GUP's fast path does: with interrupts off, and no lock. */
#include "core/pages.h"

/* The page may be freed meanwhile, so only its own flags are read. */
static struct nc_mapped nc_describe(struct page *page, bool huge, bool marked)
{
	struct page *head = compound_head(page);
	bool anonymous = PageAnon(head), cached = !anonymous && head->mapping;

	return (struct nc_mapped) {
		.head = head,
		.marked = marked,
		.anonymous = anonymous,
		.shared = cached && folio_test_swapbacked((nc_folio_t *)head),
		.file = cached && !folio_test_swapbacked((nc_folio_t *)head),
		.huge = huge,
		.hinted = nc_page_is_hinted(head),
		.moved = nc_page_was_moved(head),
	};
}

static struct nc_mapped nc_walk_pmd(pmd_t pmd, unsigned long address)
{
	pte_t pte;

	if (!pmd_present(pmd))
		return (struct nc_mapped) { .absent = !pmd_none(pmd) };
	if (pmd_trans_huge(pmd) && pfn_valid(pmd_pfn(pmd)))
		return nc_describe(pmd_page(pmd), true, pmd_protnone(pmd));
	if (pmd_bad(pmd))
		return (struct nc_mapped) {};
	pte = READ_ONCE(*pte_offset_kernel(&pmd, address));
	if (!pte_present(pte))
		return (struct nc_mapped) { .absent = !pte_none(pte) };
	if (pte_special(pte) || !pfn_valid(pte_pfn(pte)))
		return (struct nc_mapped) { .anonymous = is_zero_pfn(pte_pfn(pte)) };
	return nc_describe(pte_page(pte), false, pte_protnone(pte));
}

static struct nc_mapped nc_walk(struct mm_struct *mm, unsigned long address)
{
	pgd_t *pgdp = pgd_offset(mm, address), pgd = READ_ONCE(*pgdp);
	p4d_t *p4dp, p4d;
	pud_t *pudp, pud;

	if (pgd_none(pgd) || pgd_bad(pgd))
		return (struct nc_mapped) {};
	p4dp = p4d_offset_lockless(pgdp, pgd, address);
	p4d = READ_ONCE(*p4dp);
	if (p4d_none(p4d) || p4d_bad(p4d))
		return (struct nc_mapped) {};
	pudp = pud_offset_lockless(p4dp, p4d, address);
	pud = READ_ONCE(*pudp);
	if (pud_none(pud) || pud_bad(pud))
		return (struct nc_mapped) {};
	return nc_walk_pmd(READ_ONCE(*pmd_offset_lockless(pudp, pud, address)), address);
}

/* All false if there is nothing, or nothing that the kernel manages page by page. */
struct nc_mapped nc_mapped_at(unsigned long address)
{
	struct nc_mapped mapped = {};
	unsigned long flags;

	if (!current->mm || address >= TASK_SIZE)
		return mapped;
	local_irq_save(flags);
	/* Other threads may be changing all of it. */
	mapped = data_race(nc_walk(current->mm, address));
	local_irq_restore(flags);
	return mapped;
}
