/* SPDX-License-Identifier: GPL-2.0 */
/* KVM: the functions that a guest's fault passes through. */
#ifndef NC_COMPAT_KVM_H
#define NC_COMPAT_KVM_H

#include <linux/mmu_notifier.h>

#if IS_ENABLED(CONFIG_KVM) && (defined(CONFIG_ARM64) || defined(CONFIG_X86))
#define NC_HAVE_KVM 1
#include <linux/kvm_host.h>
#endif

/* Each of these takes a memory slot and a guest's frame in it. 6.13 renamed the one for x86. */
#if defined(CONFIG_ARM64)
#define NC_SYM_GUEST_SLOT "gfn_to_hva_memslot_prot"
#elif defined(NC_HAVE_FAULTIN_PFN)
#define NC_SYM_GUEST_SLOT "__kvm_faultin_pfn"
#else
#define NC_SYM_GUEST_SLOT "__gfn_to_pfn_memslot"
#endif

/* Until 4.13, migration and reclaim had a notifier of their own: NC_HAVE_INVALIDATE_PAGE. */

/* 5.0 put the mm, start and end that follow a notifier among its arguments into a structure. */
#ifdef NC_HAVE_NOTIFIER_RANGE
#define nc_notified(args, field, index) (((const struct mmu_notifier_range *)(args)[1])->field)
#else
#define nc_notified(args, field, index) ((args)[index])
#endif

#endif
