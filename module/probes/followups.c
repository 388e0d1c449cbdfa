// SPDX-License-Identifier: GPL-2.0
/* The follow-ups that reach no handler of their own. These run in the faulting thread. */
#include "hooks/attach.h"
#include "probes/followups.h"
#include "probes/threads.h"

/* The fault of an entry that is only old or clean meets no probe either, and must have a mark. */
static bool nc_old_entries_are_told(void)
{
#if defined(CONFIG_ARM64) && !defined(NC_MOVE_AGES)
	return !nc_entries_trap();
#else
	return true;
#endif
}

static bool nc_looks_like_a_first_touch(const struct nc_thread *thread)
{
	return !nc_is_marked(thread, NC_MARK_PRESENT) && nc_old_entries_are_told();
}

/*
 * At the end of a fault that met no probe. Another thread may just have dealt with the scanner's
 * mark, if this is a first touch whose page is not new; or with the protection that the mark
 * left, if this is a write that was denied. Only after a hint is a first touch worth the look.
 */
void nc_note_lost_race(struct nc_thread *thread)
{
	bool denied = nc_is_marked(thread, NC_MARK_DENIED);
	struct nc_mapped mapped = {};

	if (READ_ONCE(nc_telling.followups) && nc_kinds_are_told() &&
	    (denied || (thread->hint.address && nc_looks_like_a_first_touch(thread))))
		mapped = nc_mapped_at(thread->fault.address);
	if (denied ? mapped.hinted && mapped.anonymous : mapped.hinted || mapped.absent)
		nc_mark(thread, NC_MARK_FOLLOWUP);
	else if (!nc_is_marked(thread, NC_MARK_PRESENT))
		thread->hint.address = 0;
}

#ifdef NC_MOVE_AGES
/*
 * ptep_set_access_flags(vma, address, ptep, entry, write), with the page table locked. A move
 * takes the dirty bit from the entry to the page. Where there was none to take, only the
 * mover's own next fault is known for a follow-up.
 */
void nc_on_access(const unsigned long *args)
{
	struct nc_thread *thread = nc_thread_find();
	pte_t entry = READ_ONCE(*(pte_t *)args[2]);
	const struct nc_hint *hint;
	struct page *page;

	if (!nc_fault_is_at(thread, args[1], PMD_SHIFT) || nc_is_marked(thread, NC_MARKS_SEEN) ||
	    !pte_present(entry) || (pte_young(entry) && (!(int)args[4] || pte_dirty(entry))))
		return;
	nc_mark(thread, NC_MARK_PRESENT);
	if (pte_special(entry) || pte_dirty(entry) || !pfn_valid(pte_pfn(entry)))
		return;
	page = compound_head(pte_page(entry));
	hint = &thread->hint;
	if ((PageAnon(page) && PageDirty(page) && !PageSwapCache(page)) ||
	    (hint->moved_pages && !((hint->address ^ args[1]) >> (PAGE_SHIFT + hint->order))))
		nc_mark_if_balanced(thread, page);
}
#endif
