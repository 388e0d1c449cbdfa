/* SPDX-License-Identifier: GPL-2.0 */
/* What the current process has at an address, for a fault whose VMA no probe has seen. */
#ifndef NC_CORE_PAGES_H
#define NC_CORE_PAGES_H

#include "compat/pages.h"

struct nc_mapped {
	struct page *head;	/* of its folio, to which this is no reference; or NULL */
	bool marked;		/* by the scanner, and not touched since */
	bool absent;		/* it is being moved, or is in swap */
	bool anonymous, shared, file;	/* at most one of these */
	bool huge;
	bool hinted;
	bool moved;
};

struct nc_mapped nc_mapped_at(unsigned long address);

/* Whether a hint fault has met the page since it was allocated. A move keeps that note. */
static __always_inline bool nc_page_is_hinted(struct page *page)
{
	/* Another hint fault may be changing it. */
	return data_race(~nc_last_cpupid(page)) & LAST_CPUPID_MASK;
}

/* Whether an anonymous page was moved after a write: that takes the dirty bit from entry to page. */
static __always_inline bool nc_page_was_moved(struct page *head)
{
	return PageAnon(head) && PageDirty(head) && !folio_test_swapcache((nc_folio_t *)head);
}

#endif
