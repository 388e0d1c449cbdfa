/* SPDX-License-Identifier: GPL-2.0 */
/* What several probes note of the open fault, while its VMA is locked or as it ends. */
#ifndef NC_CORE_PROBES_FAULTS_H
#define NC_CORE_PROBES_FAULTS_H

#include "core/probes/threads.h"

void nc_note_lost_race(struct nc_thread *thread);
void nc_note_file(struct nc_thread *thread, const struct vm_area_struct *vma);

static __always_inline void nc_note_mapping(struct nc_thread *thread,
					    const struct vm_area_struct *vma)
{
	if (vma->vm_file && !nc_is_marked(thread, NC_MARK_FILE))
		nc_note_file(thread, vma);
}

#endif
