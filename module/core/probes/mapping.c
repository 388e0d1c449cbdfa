// SPDX-License-Identifier: GPL-2.0
/* Copies a mapped file's name, as the file may be gone when the fault ends. */
#include "compat/files.h"
#include "core/probes/faults.h"

/* Preemption is off, which keeps a name that is being replaced from being freed. */
void nc_note_file(struct nc_thread *thread, const struct vm_area_struct *vma)
{
	const char *name = READ_ONCE(vma->vm_file->f_path.dentry->d_name.name);

	/* A name lies in its dentry, or else is longer than the room there. */
	BUILD_BUG_ON(DNAME_INLINE_LEN < NC_FILE_LEN);
	/* A rename may mix two names. */
	data_race(__builtin_memcpy(thread->file, name, NC_FILE_LEN));
	thread->file[NC_FILE_LEN - 1] = '\0';
	nc_mark(thread, NC_MARK_FILE);
	if (nc_is_shared_memory(vma))
		nc_mark(thread, NC_MARK_SHARED);
}
