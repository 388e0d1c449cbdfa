/* SPDX-License-Identifier: GPL-2.0 */
/* Page tables, and what a move leaves in them. */
#ifndef NC_COMPAT_PAGES_H
#define NC_COMPAT_PAGES_H

#include "compat/folios.h"

/* 4.11 added this level. */
#ifndef NC_HAVE_P4D
#define p4d_t pgd_t
#define p4d_none pgd_none
#define p4d_bad pgd_bad
#define p4d_offset(pgd, address) (pgd)
#endif

/* 5.9 introduced these. Until then, a walk without locks went through its copy of each entry. */
#ifndef pmd_offset_lockless
#define p4d_offset_lockless(pgdp, pgd, address) p4d_offset(&(pgd), address)
#define pud_offset_lockless(p4dp, p4d, address) pud_offset(&(p4d), address)
#define pmd_offset_lockless(pudp, pud, address) pmd_offset(&(pud), address)
#endif

/* 6.7 converted this to folios. */
#ifdef NC_HAVE_FOLIO_CPUPID
#define nc_last_cpupid(page) folio_last_cpupid(page_folio(page))
#else
#define nc_last_cpupid(page) page_cpupid_last(compound_head(page))
#endif

/* Since 6.2 the scanner's mark takes the right to write away, and a move does not give it back. */
#if defined(NC_HAVE_ANON_EXCLUSIVE) && !defined(pte_savedwrite)
#define NC_MOVE_PROTECTS
#endif

/* Until 6.1 a move left the entry old and clean, which many arm64 CPUs mend only in a fault. */
#if defined(CONFIG_ARM64) && !defined(NC_HAVE_MOVE_KEEPS_AGE)
#define NC_MOVE_AGES
#endif

#endif
