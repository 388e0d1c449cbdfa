// SPDX-License-Identifier: GPL-2.0
/* Copies a mapped file's name, as the file may be gone when the fault ends. */
#include <linux/fs.h>
#include <linux/magic.h>

#include "core/probes/faults.h"

/* Preemption is off, which keeps a name that is being replaced from being freed. */
void nc_note_file(struct nc_thread *thread, const struct vm_area_struct *vma)
{
	const struct dentry *dentry = vma->vm_file->f_path.dentry;
	const char *name = READ_ONCE(dentry->d_name.name);
	unsigned int i;

	/* A rename may mix two names. It always ends in a NUL. */
	for (i = 0; i < NC_FILE_LEN - 1 && (thread->file[i] = READ_ONCE(name[i])); i++)
		;
	thread->file[i] = '\0';
	nc_mark(thread, NC_MARK_FILE);
	if (vma->vm_flags & VM_MAYSHARE && dentry->d_sb->s_magic == TMPFS_MAGIC)
		nc_mark(thread, NC_MARK_SHARED);
}
