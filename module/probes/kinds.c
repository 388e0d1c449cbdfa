// SPDX-License-Identifier: GPL-2.0
/*
 * What a fault did, and in which mapping. A first touch of anonymous memory meets
 * none of these. The probes run in the faulting thread, with preemption off.
 */
#include "probes/followups.h"
#include "probes/mapping.h"
#include "probes/probe.h"
#include "probes/threads.h"

/* GUP and khugepaged come here too, for other addresses. */
static __always_inline void nc_kind(struct nc_thread *thread, enum nc_kind kind,
				    const struct vm_area_struct *vma, unsigned long address)
{
	if (!nc_fault_is_at(thread, address, PAGE_SHIFT))
		return;
	nc_mark(thread, NC_MARK_KIND(kind));
	nc_note_mapping(thread, vma);
}

/* All but hugetlb_fault() get the vm_fault first. */
static void nc_on_fault_of(enum nc_kind kind, const unsigned long *args)
{
	const struct vm_fault *vmf = (void *)args[0];

	nc_kind(nc_thread_find(), kind, vmf->vma, vmf->address);
}

/* In a shared mapping nothing is copied: the write only tells the file system. */
static __always_inline void nc_write_to(struct nc_thread *thread, const struct vm_fault *vmf,
					bool huge)
{
	const struct vm_area_struct *vma = vmf->vma;

	if (!nc_fault_is_at(thread, vmf->address, PAGE_SHIFT))
		return;
	nc_mark(thread, NC_MARK_KIND(vma->vm_flags & VM_MAYSHARE ? NC_FILE : NC_COW));
	/* Wherever the entry counts, a huge one is in the same place. */
	nc_note_write(thread, vma, vmf->orig_pte, huge);
	nc_note_mapping(thread, vma);
}

static __always_inline void nc_write(struct nc_thread *thread, const unsigned long *args)
{
	nc_write_to(thread, (void *)args[0], false);
}

NC_FREQUENT(nc_on_write, nc_write, nc_thread_find)

static void __maybe_unused nc_on_huge_write(const unsigned long *args)
{
	nc_write_to(nc_thread_find(), (void *)args[0], true);
}

static void nc_on_file(const unsigned long *args)
{
	nc_on_fault_of(NC_FILE, args);
}

static void nc_on_swap(const unsigned long *args)
{
	nc_on_fault_of(NC_SWAP, args);
}

/* A huge page's address is rounded. */
static void nc_on_userfault(const unsigned long *args)
{
	const struct vm_fault *vmf = (void *)args[0];
	struct nc_thread *thread = nc_thread_find();

	if (nc_fault_is_at(thread, vmf->address, PMD_SHIFT))
		nc_kind(thread, NC_USERFAULT, vmf->vma, thread->fault.address);
}

/* hugetlb_fault(mm, vma, address, flags) */
static void nc_on_hugetlb(const unsigned long *args)
{
	nc_kind(nc_thread_find(), NC_HUGETLB, (void *)args[1], args[2]);
}

#define NC_PROBE_IN(groups_, name_, option, symbol, callback) {		\
	.name = name_,							\
	.groups = groups_,						\
	.lacks = IS_ENABLED(CONFIG_##option) ? NULL : "CONFIG_" #option,	\
	.needs = (groups_) == NC_GROUP_CAUSES ? "faults" : NULL,	\
	.tells = IS_ENABLED(CONFIG_##option) ? NC_TELLS_KINDS : 0,	\
	.hook = { NC_ENTRY, symbol, callback },				\
}

#define NC_KIND_PROBE(...) NC_PROBE_IN(NC_GROUP_CAUSES, __VA_ARGS__)
/* These find the follow-ups too. While no fault is timed, they do nothing. */
#define NC_FOLLOWUP_PROBE(...) \
	NC_PROBE_IN(NC_GROUP_CAUSES | NC_GROUP_HINTS | NC_GROUP_FATES, __VA_ARGS__)

struct nc_probe nc_kind_probes[] = {
	NC_FOLLOWUP_PROBE("cow", MMU, "do_wp_page", nc_on_write),
#ifndef NC_HAVE_THP_COPY	/* there "thp_cow" has this function */
	NC_FOLLOWUP_PROBE("cow_huge", TRANSPARENT_HUGEPAGE, "do_huge_pmd_wp_page", nc_on_huge_write),
#endif
#ifdef NC_MOVE_AGES
	NC_FOLLOWUP_PROBE("access", MMU, "ptep_set_access_flags", nc_on_access),
#endif
	NC_KIND_PROBE("file", MMU, "__do_fault", nc_on_file),
	NC_KIND_PROBE("file_around", MMU, "filemap_map_pages", nc_on_file),
	NC_KIND_PROBE("swap", MMU, "do_swap_page", nc_on_swap),
	NC_KIND_PROBE("userfault", USERFAULTFD, "handle_userfault", nc_on_userfault),
	NC_KIND_PROBE("hugetlb", HUGETLB_PAGE, "hugetlb_fault", nc_on_hugetlb),
	{}
};
