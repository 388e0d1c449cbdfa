// SPDX-License-Identifier: GPL-2.0
/*
 * What a fault did, and in which mapping. A first touch of anonymous memory meets
 * none of these. The probes run in the faulting thread, with preemption off.
 */
#include "causes/probes.h"
#include "compat/files.h"
#include "core/probes/faults.h"

/* GUP and khugepaged come here too, for other addresses. */
static __always_inline void nc_kind(struct nc_thread *thread, enum nc_kind kind,
				    const struct vm_area_struct *vma, unsigned long address)
{
	if (!nc_fault_is_at(thread, address, PAGE_SHIFT))
		return;
	if (!nc_is_marked(thread, NC_MARK_MAY_READ))
		thread->sectors_read = nc_sectors_read();
	nc_mark(thread, NC_MARK_KIND(kind) | NC_MARK_MAY_READ);
	nc_note_mapping(thread, vma);
}

/* All but hugetlb_fault() get the vm_fault first. */
static void nc_on_fault_of(enum nc_kind kind, const unsigned long *args)
{
	const struct vm_fault *vmf = (void *)args[0];

	nc_kind(nc_thread_find(), kind, vmf->vma, vmf->address);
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

struct nc_probe nc_kind_probes[] = {
	NC_KIND_PROBE("file", "faults", MMU, "__do_fault", nc_on_file),
	NC_KIND_PROBE("file_around", "faults", MMU, "filemap_map_pages", nc_on_file),
	NC_KIND_PROBE("swap", "faults", MMU, "do_swap_page", nc_on_swap),
	NC_KIND_PROBE("userfault", "faults", USERFAULTFD, "handle_userfault", nc_on_userfault),
	NC_KIND_PROBE("hugetlb", "faults", HUGETLB_PAGE, "hugetlb_fault", nc_on_hugetlb),
	{}
};
