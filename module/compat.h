/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Every difference between the supported kernels. Kbuild sets NC_HAVE_* from
 * the headers; a version number decides only what no header shows.
 */
#ifndef NC_COMPAT_H
#define NC_COMPAT_H

#include <linux/ftrace.h>
#include <linux/hugetlb.h>
#include <linux/kprobes.h>
#include <linux/mempolicy.h>
#include <linux/migrate.h>
#include <linux/mm.h>
#include <linux/mm_inline.h>
#include <linux/sched/numa_balancing.h>
#include <linux/version.h>

/* arm64's abort handler is open to ftrace, unlike do_page_fault(). x86's is entry code. */
#ifdef CONFIG_ARM64
#define NC_SYM_FAULT_ENTRY "do_mem_abort"
/* In its status code, this tells access and permission faults from those of translation. */
#define NC_ESR_PRESENT 0x08
#endif

/*
 * 5.16 introduced folios, and renamed the function that copies their flags.
 * Before that, the head page of a compound page stood for all of it.
 */
#ifdef NC_HAVE_FOLIO
#define NC_SYM_MIGRATE_FLAGS "folio_migrate_flags"
typedef struct folio nc_folio_t;
#else
#define NC_SYM_MIGRATE_FLAGS "migrate_page_states"
typedef struct page nc_folio_t;
#define folio_nid page_to_nid
#define folio_pfn page_to_pfn
#define folio_order compound_order
#define folio_is_file_lru page_is_file_lru
#define folio_ref_count page_ref_count
#define folio_test_anon PageAnon
#define folio_test_dirty PageDirty
#define folio_test_swapcache PageSwapCache
#define folio_test_hugetlb PageHuge
#endif

/* 6.11 removed page_mapcount(); folio_mapcount() was not always exported. */
#ifdef NC_HAVE_PAGE_MAPCOUNT
#define nc_folio_mapcount(f) page_mapcount((struct page *)(f))
#else
#define nc_folio_mapcount(f) folio_mapcount(f)
#endif

/* 6.7 converted the balancer to folios; 6.11 split off the step that may refuse. */
#if defined(NC_HAVE_MISPLACED_PREPARE)
#define NC_SYM_MISPLACED "migrate_misplaced_folio_prepare"
#elif defined(NC_HAVE_MISPLACED_FOLIO)
#define NC_SYM_MISPLACED "migrate_misplaced_folio"
#else
#define NC_SYM_MISPLACED "migrate_misplaced_page"
#endif

/* Since that split, the hint fault no longer holds a reference of its own at that step. */
#define NC_MISPLACED_REFS (!__is_defined(NC_HAVE_MISPLACED_PREPARE))

/* 6.10 gave mpol_misplaced() the fault in place of its VMA. */
#ifdef NC_HAVE_MISPLACED_VMF
#define nc_misplaced_vma(arg) (((struct vm_fault *)(arg))->vma)
#else
#define nc_misplaced_vma(arg) ((struct vm_area_struct *)(arg))
#endif

/* 5.12 let a bound policy be balanced, and 5.14 took a policy's nodes out of a union. */
#if LINUX_VERSION_CODE >= KERNEL_VERSION(5, 14, 0)
#define nc_policy_nodes(policy) (&(policy)->nodes)
#else
#define nc_policy_nodes(policy) (&(policy)->v.nodes)
#endif

/* 6.15 gave the split of a folio's cgroup charge a function of its own. */
#define NC_SYM_SPLIT_PAGE "split_page_memcg folio_split_memcg_refs"

/* 5.18 told sched_switch the state of the task that leaves; 5.14 renamed that field. */
#ifdef NC_HAVE_SWITCH_STATE
#define NC_SWITCH_ARGS struct task_struct *prev, struct task_struct *next, unsigned int prev_state
#define nc_switch_state(prev) prev_state
#else
#define NC_SWITCH_ARGS struct task_struct *prev, struct task_struct *next
#ifdef task_is_running
#define nc_switch_state(prev) READ_ONCE((prev)->__state)
#else
#define nc_switch_state(prev) READ_ONCE((prev)->state)
#endif
#endif

/* 6.16 told sched_process_exit whether the thread is its process's last. */
#ifdef NC_HAVE_EXIT_GROUP_DEAD
#define NC_EXIT_ARGS struct task_struct *task, bool group_dead
#else
#define NC_EXIT_ARGS struct task_struct *task
#endif

/* 7.x added the cgroup to reclaim's tracepoints. */
#ifdef NC_HAVE_RECLAIM_MEMCG
#define NC_RECLAIM_BEGIN_ARGS gfp_t gfp, int order, struct mem_cgroup *memcg
#define NC_RECLAIM_END_ARGS unsigned long reclaimed, struct mem_cgroup *memcg
#else
#define NC_RECLAIM_BEGIN_ARGS int order, gfp_t gfp
#define NC_RECLAIM_END_ARGS unsigned long reclaimed
#endif

/* 5.18 passed compaction's tracepoints its control structure. */
#ifdef NC_HAVE_COMPACT_CONTROL
struct compact_control;
#define NC_COMPACTION_ARGS struct compact_control *control, unsigned long start, unsigned long end
#else
#define NC_COMPACTION_ARGS \
	unsigned long start, unsigned long migrate_pfn, unsigned long free_pfn, unsigned long end
#endif

/* 7.x let khugepaged collapse to smaller sizes than a PMD's. */
#ifdef NC_HAVE_COLLAPSE_ORDER
#define NC_COLLAPSE_ARGS int status, unsigned int order
#define nc_collapse_order() order
#else
#define NC_COLLAPSE_ARGS int status
#define nc_collapse_order() (PMD_SHIFT - PAGE_SHIFT)
#endif

/* 6.10 converted the huge zero page to a folio. */
#ifdef NC_HAVE_HUGE_ZERO_FOLIO
#define NC_SYM_HUGE_ZERO "mm_get_huge_zero_folio"
#else
#define NC_SYM_HUGE_ZERO "mm_get_huge_zero_page"
#endif

/* 5.14 split migration off try_to_unmap(), and stopped giving THP a path of its own. */
#ifdef NC_HAVE_THP_OWN_PATH
#define NC_SYM_UNMAP "try_to_unmap"
#define NC_SYM_COPY "migrate_page_copy copy_highpage"
#else
#define NC_SYM_UNMAP "try_to_migrate"
#define NC_SYM_COPY "folio_copy folio_mc_copy"
#endif

/* The allocators that callers hand to migrate_pages(), under all their names. */
#define NC_SYM_ALLOCATE \
	"alloc_migration_target compaction_alloc alloc_misplaced_dst_folio " \
	"alloc_misplaced_dst_page alloc_migration_target_by_mpol new_page"

/* 6.3 batched migration's TLB flushes. */
#define NC_BATCHED_FLUSH (LINUX_VERSION_CODE >= KERNEL_VERSION(6, 3, 0))

/* 5.17 made vmstat count a migrated hugetlb page as its base pages, not as one. */
#define NC_HUGETLB_COUNTS_ONE (LINUX_VERSION_CODE < KERNEL_VERSION(5, 17, 0))

/* 6.9 let the balancer move a THP that several processes map. */
#define NC_SHARED_THP_STAYS (LINUX_VERSION_CODE < KERNEL_VERSION(6, 9, 0))

/* 6.13 made a write to the huge zero page allocate a THP. */
#if LINUX_VERSION_CODE >= KERNEL_VERSION(6, 13, 0)
#define NC_HAVE_THP_ZERO_COW
#endif

/* 6.7 gave mm_migrate_pages one more count; 7.x made its reason an enum. */
#ifdef NC_HAVE_LARGE_FOLIO_SPLIT
#define NC_SPLIT_ARGS unsigned long thp_split, unsigned long large_folio_split
#else
#define NC_SPLIT_ARGS unsigned long thp_split
#endif
#ifdef NC_HAVE_REASON_ENUM
#define NC_REASON_ARG enum migrate_reason reason
#else
#define NC_REASON_ARG int reason
#endif

/* 5.11 wrapped ftrace's registers; 6.2 gave access to arguments without saving all. */
#ifndef NC_HAVE_FTRACE_REGS
#define ftrace_regs pt_regs
#define ftrace_get_regs(fregs) (fregs)
#endif
#if defined(NC_HAVE_FTRACE_ARGS) && defined(CONFIG_DYNAMIC_FTRACE_WITH_ARGS)
#define NC_FTRACE_SAVE_ARGS 0
#define nc_ftrace_arg(fregs, n) ftrace_regs_get_argument(fregs, n)
/* 6.13 made struct ftrace_regs opaque. */
#ifdef arch_ftrace_regs
#define nc_ftrace_saved(fregs) arch_ftrace_regs(fregs)
#else
#define nc_ftrace_saved(fregs) (fregs)
#endif
#else
#define NC_FTRACE_SAVE_ARGS FTRACE_OPS_FL_SAVE_REGS
#define nc_ftrace_arg(fregs, n) regs_get_kernel_argument(ftrace_get_regs(fregs), n)
#define nc_ftrace_saved(fregs) ftrace_get_regs(fregs)
#endif

/*
 * Declares @name, the hooked function's arguments. arm64 has saved them in order.
 * Only the THP path that 5.14 removed has a seventh, which may be on the stack.
 */
#ifdef CONFIG_ARM64
#define NC_FTRACE_ARGS(name, fregs) \
	const unsigned long *name = (const unsigned long *)nc_ftrace_saved(fregs)->regs
#else
#define NC_FTRACE_ARGS(name, fregs)							\
	const unsigned long name[] = {							\
		nc_ftrace_arg(fregs, 0), nc_ftrace_arg(fregs, 1), nc_ftrace_arg(fregs, 2),	\
		nc_ftrace_arg(fregs, 3), nc_ftrace_arg(fregs, 4), nc_ftrace_arg(fregs, 5),	\
		__is_defined(NC_HAVE_THP_OWN_PATH) ? nc_ftrace_arg(fregs, 6) : 0,	\
	}
#endif

/* 5.11 reversed the flag that asks for recursion protection; we need none. */
#ifdef NC_HAVE_FTRACE_RECURSION_SAFE
#define NC_FTRACE_NO_GUARD FTRACE_OPS_FL_RECURSION_SAFE
#else
#define NC_FTRACE_NO_GUARD 0
#endif

/* 6.2 exported ftrace_free_filter(). An emptied filter holds no memory either. */
#ifdef NC_HAVE_FREE_FILTER
#define nc_ftrace_free_filter(ops) ftrace_free_filter(ops)
#else
#define nc_ftrace_free_filter(ops) ftrace_set_filter(ops, NULL, 0, 1)
#endif

/* 5.11 hid an instance's kretprobe behind an accessor. */
#ifndef NC_HAVE_GET_KRETPROBE
#define get_kretprobe(instance) ((instance)->rp)
#endif

#endif
