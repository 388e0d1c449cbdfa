/* SPDX-License-Identifier: GPL-2.0 */
/* Files, and how much a thread has read of them. */
#ifndef NC_COMPAT_FILES_H
#define NC_COMPAT_FILES_H

#include <linux/fs.h>
#include <linux/magic.h>
#include <linux/mm.h>
#include <linux/task_io_accounting_ops.h>

/* 6.7 hid an inode's times. */
#ifndef NC_HAVE_GET_MTIME
#define inode_get_mtime(inode) ((inode)->i_mtime)
#endif
#define nc_mtime_ns(inode) (inode_get_mtime(inode).tv_sec * NSEC_PER_SEC + inode_get_mtime(inode).tv_nsec)

/* For a @vma that has a file. */
static inline bool nc_is_shared_memory(const struct vm_area_struct *vma)
{
	unsigned long magic = file_inode(vma->vm_file)->i_sb->s_magic;

	return vma->vm_flags & VM_MAYSHARE && (magic == TMPFS_MAGIC || magic == HUGETLBFS_MAGIC);
}

/* All that the current thread has asked of storage. It stays 0 without CONFIG_TASK_IO_ACCOUNTING. */
#define nc_sectors_read() ((u32)task_io_get_inblock(current))

#endif
