/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A follow-up is a fault that balancing causes beside its hint faults. It may come at any time
 * and in any thread, so it is told by the state in which it finds its page.
 */
#ifndef NC_PROBES_FOLLOWUPS_H
#define NC_PROBES_FOLLOWUPS_H

#include "core/thread.h"
#include "pages.h"
#include "sinks/tiers.h"

void nc_note_lost_race(struct nc_thread *thread);
void nc_on_access(const unsigned long *args);

/* A promotion wipes the note of the hint fault. */
static __always_inline void nc_mark_if_balanced(struct nc_thread *thread, struct page *page)
{
	if (READ_ONCE(nc_telling.followups) && (nc_may_have_tiers() || nc_page_is_hinted(page)))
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
	/* In a private mapping, only an anonymous page has a dirty entry. */
	if (vma->vm_flags & VM_MAYSHARE ? pte_write(__pte(pgprot_val(vma->vm_page_prot))) :
	    pte_dirty(entry) && test_bit(PG_anon_exclusive, (unsigned long *)&page->flags))
		nc_mark_if_balanced(thread, page);
#endif
}

#endif
