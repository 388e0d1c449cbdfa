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

/*
 * At the end of a fault that met no probe. Another thread had just dealt with the scanner's mark
 * if this looks like a first touch, and its page is not new; or with the protection that the mark
 * left, if this is a write that was denied. That also wipes the page's note of its hint fault,
 * so there the thread's own past must tell.
 *
 * A first touch comes here once in each batch, and always after a hint fault or a lost race.
 */
void nc_note_lost_race(struct nc_thread *thread)
{
	bool present = nc_is_marked(thread, NC_MARK_PRESENT), lost;
	struct nc_hint *hint = &thread->hint;
	struct nc_mapped mapped = {};

	if (present && !(nc_is_marked(thread, NC_MARK_DENIED) && hint->address))
		return;
	if (READ_ONCE(nc_telling.followups) && nc_kinds_are_told() && nc_old_entries_are_told())
		mapped = nc_mapped_at(thread->fault.address);
	lost = mapped.absent || (present ? mapped.anonymous : mapped.hinted);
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
	if (pte_special(entry) || pte_sw_dirty(entry) || !pfn_valid(pte_pfn(entry)))
		return;
	page = compound_head(pte_page(entry));
	hint = &thread->hint;
	if ((PageAnon(page) && PageDirty(page) && !PageSwapCache(page)) ||
	    (hint->moved_pages && !((hint->address ^ args[1]) >> (PAGE_SHIFT + hint->order))))
		nc_mark_if_balanced(thread, page);
}
#endif
