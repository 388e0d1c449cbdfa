/* SPDX-License-Identifier: GPL-2.0 */
/* NUMA balancing: its functions, and the rules by which it leaves a page where it is. */
#ifndef NC_COMPAT_BALANCER_H
#define NC_COMPAT_BALANCER_H

#include <linux/mempolicy.h>
#include <linux/version.h>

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

/* That conversion let it move a THP that several processes map. */
#define NC_SHARED_THP_STAYS (!__is_defined(NC_HAVE_MISPLACED_FOLIO))

/* 4.17 made it refuse a file's dirty pages at once. */
#define NC_DIRTY_STAYS (LINUX_VERSION_CODE >= KERNEL_VERSION(4, 17, 0))

/* 5.5 made it respect a low zone's reserve. RHEL 8 has that too. */
#if LINUX_VERSION_CODE >= KERNEL_VERSION(5, 5, 0) || defined(RHEL_MAJOR)
#define NC_RESERVE_ZONE ZONE_MOVABLE
#else
#define NC_RESERVE_ZONE 0
#endif

/* 6.12 let it count free CMA pages as room. */
#define NC_CMA_IS_ROOM (LINUX_VERSION_CODE >= KERNEL_VERSION(6, 12, 0))

/* 6.10 gave mpol_misplaced() the fault in place of its VMA. */
#ifdef NC_HAVE_MISPLACED_VMF
#define nc_misplaced_vma(arg) (((struct vm_fault *)(arg))->vma)
#else
#define nc_misplaced_vma(arg) ((struct vm_area_struct *)(arg))
#endif

/* 5.14 took a policy's nodes out of a union, and made the local policy a mode of its own. */
#ifdef NC_HAVE_POLICY_NODES
#define nc_policy_nodes(policy) (&(policy)->nodes)
#define nc_policy_mode(policy) ((policy)->mode)
#define nc_preferred_node(policy) first_node((policy)->nodes)
#else
#define nc_policy_nodes(policy) (&(policy)->v.nodes)
#define nc_policy_mode(policy) ((policy)->flags & MPOL_F_LOCAL ? MPOL_LOCAL : (policy)->mode)
#define nc_preferred_node(policy) ((policy)->v.preferred_node)
#endif

/* 5.7 told sched_stick_numa the task that was to be swapped with. */
#ifdef NC_HAVE_STICK_PAIR
#define NC_STICK_ARGS struct task_struct *task, int src_cpu, struct task_struct *other, int dst_cpu
#else
#define NC_STICK_ARGS struct task_struct *task, int src_cpu, int dst_cpu
#endif

#endif
