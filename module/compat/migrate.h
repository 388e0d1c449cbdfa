/* SPDX-License-Identifier: GPL-2.0 */
/* migrate_pages(): the functions that it passes through, and how it counts. */
#ifndef NC_COMPAT_MIGRATE_H
#define NC_COMPAT_MIGRATE_H

#include <linux/migrate.h>
#include <linux/version.h>

#include "compat/folios.h"

/* 4.14 split the copy of a page's flags from that of its contents; 5.16 renamed both. */
#if defined(NC_HAVE_FOLIO)
#define NC_SYM_MIGRATE_FLAGS "folio_migrate_flags"
#define NC_SYM_COPY "folio_copy folio_mc_copy"
#elif defined(NC_HAVE_PAGE_STATES)
#define NC_SYM_MIGRATE_FLAGS "migrate_page_states"
#define NC_SYM_COPY "migrate_page_copy copy_highpage"
#else
#define NC_SYM_MIGRATE_FLAGS "migrate_page_copy"
#define NC_SYM_COPY "migrate_page_copy"
#endif
#define NC_COPY_IS_APART (__is_defined(NC_HAVE_FOLIO) || __is_defined(NC_HAVE_PAGE_STATES))

/* The allocators that callers hand to migrate_pages(). They were renamed one by one. */
#ifdef NC_HAVE_FOLIO
#define NC_SYM_ALLOCATE \
	"alloc_migration_target compaction_alloc alloc_misplaced_dst_folio " \
	"alloc_misplaced_dst_page alloc_migration_target_by_mpol new_page new_folio"
#else
#define NC_SYM_ALLOCATE \
	"alloc_migration_target compaction_alloc alloc_misplaced_dst_page new_page " \
	"alloc_misplaced_dst_page_thp new_node_page alloc_new_node_page new_page_node"
#endif

/*
 * 5.14 split migration off try_to_unmap(), and took away the path of its own on which the
 * balancer moved a THP. Since then, each page that it moves passes all of these functions.
 */
#ifdef NC_HAVE_THP_OWN_PATH
#define NC_SYM_UNMAP "try_to_unmap"
#define NC_MOVE_VMSTAT NULL
#else
#define NC_SYM_UNMAP "try_to_migrate"
#define NC_MOVE_VMSTAT "numa_pages_migrated"
#endif

/* 6.3 batched the TLB flushes. RHEL 9.5 took that along with 6.5's new_folio_t. */
#define NC_BATCHED_FLUSH \
	(__is_defined(NC_HAVE_NEW_FOLIO) || LINUX_VERSION_CODE >= KERNEL_VERSION(6, 3, 0))

/*
 * vmstat counted a THP as one page until 5.9, and a hugetlb page until 5.17. No header
 * shows the second change, so where it may be missing, each call's own count decides.
 */
#define NC_MAY_COUNT_FOLIOS (!__is_defined(NC_HAVE_NEW_FOLIO))
#define nc_may_count_as_one(folio) (!__is_defined(NC_HAVE_THP_COUNTS) || folio_test_hugetlb(folio))

/* 5.9 gave mm_migrate_pages three counts of THPs, and 6.7 one more. */
#if defined(NC_HAVE_LARGE_FOLIO_SPLIT)
#define NC_HUGE_ARGS unsigned long thp_succeeded, unsigned long thp_failed, \
	unsigned long thp_split, unsigned long large_folio_split, enum migrate_mode mode
#elif defined(NC_HAVE_THP_COUNTS)
#define NC_HUGE_ARGS unsigned long thp_succeeded, unsigned long thp_failed, \
	unsigned long thp_split, enum migrate_mode mode
#else
#define NC_HUGE_ARGS enum migrate_mode mode
#endif
#ifdef NC_HAVE_THP_COUNTS
#define nc_thp_count(arg) (arg)
#else
#define nc_thp_count(arg) 0
#endif

/* 7.x made the reason an enum. */
#ifdef NC_HAVE_REASON_ENUM
#define NC_REASON_ARG enum migrate_reason reason
#else
#define NC_REASON_ARG int reason
#endif

#endif
