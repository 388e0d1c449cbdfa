/* SPDX-License-Identifier: GPL-2.0 */
/* Where a page fault starts, and how it makes and splits huge pages. */
#ifndef NC_COMPAT_FAULTS_H
#define NC_COMPAT_FAULTS_H

#include <linux/uaccess.h>
#include <linux/version.h>

#include "compat/tracing.h"

/*
 * Perf has an event for a fault's start, but arm64 fired it at the end until 4.13. There
 * the start is handle_mm_fault(), by when the fault has its mmap_lock. Later, arm64's abort
 * handler is cheaper than the event, and open to ftrace. x86's is entry code.
 */
#if defined(CONFIG_ARM64) && LINUX_VERSION_CODE < KERNEL_VERSION(4, 13, 0)
#define NC_HAVE_LATE_START 1
#define NC_SYM_FAULT_ENTRY "handle_mm_fault"
#elif defined(CONFIG_ARM64) && defined(NC_FTRACE_PASSES_ARGS)
#define NC_SYM_FAULT_ENTRY "do_mem_abort"
#endif

/*
 * The opposite of faulthandler_disabled(), as far as a probe can tell: it has preemption off
 * itself, by an amount that depends on who else traces. A fault with only preemption off, which
 * is a bug of its caller's, thus passes for handled, and is then seen to be aborted.
 */
#define nc_faults_are_handled() (!pagefault_disabled() && in_task())

/* Before 5.3 arm64 can hang if a kprobe is hit in another's handler, which may well fault. */
#if defined(CONFIG_ARM64) && LINUX_VERSION_CODE < KERNEL_VERSION(5, 3, 0) && !defined(RHEL_MAJOR)
#define NC_LACKS_FIXUP "a safe kprobe on fixup_exception"
#else
#define NC_LACKS_FIXUP NULL
#endif

/* In the status of an arm64 abort, this tells access and permission faults from translation's. */
#define NC_ESR_PRESENT 0x08
/* And of those two, this tells the second. */
#define NC_ESR_DENIED 0x04

/* 6.10 converted the huge zero page to a folio. */
#ifdef NC_HAVE_HUGE_ZERO_FOLIO
#define NC_SYM_HUGE_ZERO "mm_get_huge_zero_folio"
#else
#define NC_SYM_HUGE_ZERO "mm_get_huge_zero_page"
#endif

/* With this option of 6.18, that function keeps its symbol, but is one line and inlined. */
#define NC_HUGE_ZERO_IS_INLINED IS_ENABLED(CONFIG_PERSISTENT_HUGE_ZERO_FOLIO)

/*
 * Until 5.8 a write to a shared THP, or to the huge zero page, allocated a THP: that is
 * NC_HAVE_THP_COPY. 6.13 brought it back for the huge zero page.
 */
#if defined(NC_HAVE_THP_COPY)
#define NC_SYM_THP_COW "do_huge_pmd_wp_page"
#elif LINUX_VERSION_CODE >= KERNEL_VERSION(6, 13, 0)
#define NC_SYM_THP_COW "vma_alloc_anon_folio_pmd"
#endif

/* 5.12 renamed the split of a THP's cgroup charge; 6.15 gave folios a function of their own. */
#define NC_SYM_SPLIT_PAGE "split_page_memcg folio_split_memcg_refs mem_cgroup_split_huge_fixup"

/* 7.x let khugepaged collapse to smaller sizes than a PMD's. */
#ifdef NC_HAVE_COLLAPSE_ORDER
#define NC_COLLAPSE_ARGS int status, unsigned int order
#define nc_collapse_order() order
#else
#define NC_COLLAPSE_ARGS int status
#define nc_collapse_order() (PMD_SHIFT - PAGE_SHIFT)
#endif

#endif
