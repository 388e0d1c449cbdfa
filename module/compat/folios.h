/* SPDX-License-Identifier: GPL-2.0 */
/* Folios, and what can be asked of one. */
#ifndef NC_COMPAT_FOLIOS_H
#define NC_COMPAT_FOLIOS_H

#include <linux/hugetlb.h>
#include <linux/mm.h>
#include <linux/mm_inline.h>

/* 5.16 introduced folios. Before that, the head of a compound page stood for all of it. */
#ifdef NC_HAVE_FOLIO
typedef struct folio nc_folio_t;
#else
typedef struct page nc_folio_t;
#define folio_nid page_to_nid
#define folio_pfn page_to_pfn
#define folio_order compound_order
#define folio_mapped page_mapped
#define folio_ref_count page_ref_count
#define folio_test_anon PageAnon
#define folio_test_dirty PageDirty
#define folio_test_swapcache PageSwapCache
#define folio_test_swapbacked PageSwapBacked
#define folio_test_hugetlb PageHuge
#define folio_test_lru PageLRU
#define folio_test_waiters PageWaiters
/* 5.7 renamed this. */
#ifdef NC_HAVE_FILE_LRU
#define folio_is_file_lru page_is_file_lru
#else
#define folio_is_file_lru page_is_file_cache
#endif
#endif

/* 6.11 removed page_mapcount(); folio_mapcount() was not always exported. */
#ifdef NC_HAVE_PAGE_MAPCOUNT
#define nc_folio_mapcount(f) page_mapcount((struct page *)(f))
#else
#define nc_folio_mapcount(f) folio_mapcount(f)
#endif

/* How many PMDs map it. 5.18 renamed this. */
#ifndef NC_HAVE_ENTIRE_MAPCOUNT
#define folio_entire_mapcount(f) compound_mapcount((struct page *)(f))
#endif

/* 5.7 told pins from other references, and 5.18 converted that to folios. */
#if !defined(NC_HAVE_FOLIO_PINNED) && defined(NC_HAVE_PAGE_PINNED)
#define folio_maybe_dma_pinned(f) page_maybe_dma_pinned((struct page *)(f))
#elif !defined(NC_HAVE_FOLIO_PINNED)
#define folio_maybe_dma_pinned(f) false
#endif

/* 6.10 gave the guess that several processes map a folio a name, which 6.15 changed. */
#if defined(NC_HAVE_MAYBE_SHARED)
#define nc_folio_is_shared(f) folio_maybe_mapped_shared(f)
#elif defined(NC_HAVE_LIKELY_SHARED)
#define nc_folio_is_shared(f) folio_likely_mapped_shared(f)
#else
#define nc_folio_is_shared(f) (nc_folio_mapcount(f) > 1)
#endif

#endif
