/* SPDX-License-Identifier: GPL-2.0 */
/* Notes which file a fault is in, from a probe that runs while its VMA is locked. */
#ifndef NC_PROBES_MAPPING_H
#define NC_PROBES_MAPPING_H

#include "core/thread.h"

void nc_note_file(struct nc_thread *thread, const struct vm_area_struct *vma);

static __always_inline void nc_note_mapping(struct nc_thread *thread,
					    const struct vm_area_struct *vma)
{
	if (vma->vm_file && !nc_is_marked(thread, NC_MARK_FILE))
		nc_note_file(thread, vma);
}

#endif
