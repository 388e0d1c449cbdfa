// SPDX-License-Identifier: GPL-2.0
/*
 * A follow-up is a fault that balancing causes beside its hint faults. It may come at any time
 * and in any thread, so it is told by the state in which it finds its page. The probes run in
 * the faulting thread, with preemption off.
 */
#include "compat/faults.h"
#include "core/nodes.h"
#include "core/pages.h"
#include "core/probes/faults.h"
#include "hooks/attach.h"

/* A promotion wipes the note of the hint fault. */
static __always_inline void nc_mark_if_balanced(struct nc_thread *thread, struct page *page)
{
	if (READ_ONCE(nc_cause_map.followups) && (nc_may_have_tiers() || nc_page_is_hinted(page)))
		nc_mark(thread, NC_MARK_FOLLOWUP);
}

/*
 * For a write to @entry, which is protected. A fork, KSM, a read from swap, the file system,
 * userfaultfd and soft-dirty tracking each have a reason to protect one, and each leaves
 * a sign of it. Without any, the protection is what remains of the scanner's mark.
 */
static __always_inline void nc_note_write(struct nc_thread *thread, const struct vm_area_struct *vma,
					  pte_t entry, bool huge)
{
#ifdef NC_MOVE_PROTECTS
	struct page *page = huge ? pmd_page(__pmd(pte_val(entry))) : pte_page(entry);

	if (vma->vm_flags & VM_UFFD_WP || pte_special(entry) ||
	    (IS_ENABLED(CONFIG_MEM_SOFT_DIRTY) && !(vma->vm_flags & VM_SOFTDIRTY) &&
	     !pte_soft_dirty(entry)))
		return;
	/*
	 * In a private mapping, only an anonymous page has a dirty entry. A move leaves it clean
	 * without CONFIG_SWAP, and where swap entries have no bit to spare, as on CPUs with L1TF.
	 */
	if (vma->vm_flags & VM_MAYSHARE ? pte_write(__pte(pgprot_val(vma->vm_page_prot))) :
	    test_bit(PG_anon_exclusive, (unsigned long *)&page->flags) &&
	    (pte_dirty(entry) || nc_page_was_moved(compound_head(page))))
		nc_mark_if_balanced(thread, page);
#endif
}

/* In a shared mapping nothing is copied: the write only tells the file system. */
static __always_inline void nc_write_to(struct nc_thread *thread, const struct vm_fault *vmf,
					bool huge)
{
	const struct vm_area_struct *vma = vmf->vma;

	if (!nc_fault_is_at(thread, vmf->address, PAGE_SHIFT))
		return;
	nc_mark(thread, NC_MARK_KIND(vma->vm_flags & VM_MAYSHARE ? NC_FILE : NC_COW));
	/* Wherever the entry counts, a huge one is in the same place. */
	nc_note_write(thread, vma, vmf->orig_pte, huge);
	nc_note_mapping(thread, vma);
}

static __always_inline void nc_write(struct nc_thread *thread, const unsigned long *args)
{
	nc_write_to(thread, (void *)args[0], false);
}

NC_FREQUENT(nc_on_write, nc_write)

static void __maybe_unused nc_on_huge_write(const unsigned long *args)
{
	nc_write_to(nc_thread_find(), (void *)args[0], true);
}

/* The fault of an entry that is only old or clean meets no probe either, and must have a mark. */
static bool nc_old_entries_are_marked(void)
{
#if defined(CONFIG_ARM64) && !defined(NC_MOVE_AGES)
	return !nc_entries_trap();
#else
	return true;
#endif
}

/*
 * At the end of a fault that met no probe. Another thread had just dealt with the scanner's mark
 * if this looks like a first touch, and its page is not new; or with the protection that the mark
 * left, if this is a write that was denied. Lifting that protection wipes the page's note of its
 * hint fault, however long this thread stood still meanwhile, so then its own past must tell.
 *
 * A first touch comes here only if it misses the fast path: when it opens or fills a batch, and
 * always after a hint fault or a lost race.
 */
void nc_note_lost_race(struct nc_thread *thread)
{
	bool present = nc_is_marked(thread, NC_MARK_PRESENT), lost;
	struct nc_hint *hint = &thread->hint;
	struct nc_mapped mapped = {};

	if (present && !(nc_is_marked(thread, NC_MARK_DENIED) && hint->address))
		return;
	if (READ_ONCE(nc_cause_map.followups) && nc_kinds_are_known() && nc_old_entries_are_marked())
		mapped = nc_mapped_at(thread->fault.address);
	lost = mapped.absent || (present ? mapped.anonymous : mapped.hinted) ||
	       (mapped.moved && hint->address);
	if (lost)
		nc_mark(thread, NC_MARK_FOLLOWUP);
	if (!present)
		hint->address = lost ? hint->address ?: thread->fault.address : 0;
}

#ifdef NC_MOVE_AGES
/*
 * ptep_set_access_flags(vma, address, ptep, entry, write), with the page table locked. A move
 * takes software's dirty bit from the entry to the page. Where there was none to take, only
 * the mover's own next fault is known for a follow-up.
 */
static void nc_on_access(const unsigned long *args)
{
	struct nc_thread *thread = nc_thread_find();
	pte_t entry = READ_ONCE(*(pte_t *)args[2]);
	const struct nc_hint *hint;
	struct page *page;

	if (!nc_fault_is_at(thread, args[1], PMD_SHIFT) || nc_is_marked(thread, NC_MARKS_SEEN) ||
	    !pte_present(entry) || (pte_young(entry) && (!(int)args[4] || pte_dirty(entry))))
		return;
	nc_mark(thread, NC_MARK_PRESENT);
	if (pte_special(entry) || pte_sw_dirty(entry) || !pfn_valid(pte_pfn(entry)))
		return;
	page = compound_head(pte_page(entry));
	hint = &thread->hint;
	if (nc_page_was_moved(page) ||
	    (hint->moved_pages && !((hint->address ^ args[1]) >> (PAGE_SHIFT + hint->order))))
		nc_mark_if_balanced(thread, page);
}
#endif

/* These also tell a fault's kind. While no fault is timed, they do nothing. */
struct nc_probe nc_followup_probes[] = {
	NC_KIND_PROBE("cow", NULL, MMU, "do_wp_page", nc_on_write),
#ifndef NC_HAVE_THP_COPY	/* there "thp_cow" has this function */
	NC_KIND_PROBE("cow_huge", NULL, TRANSPARENT_HUGEPAGE, "do_huge_pmd_wp_page", nc_on_huge_write),
#endif
#ifdef NC_MOVE_AGES
	NC_KIND_PROBE("access", NULL, MMU, "ptep_set_access_flags", nc_on_access),
#endif
	{}
};
