// SPDX-License-Identifier: GPL-2.0
/*
 * Remembers where mapped files are, for a reader that comes after their processes have gone. A path
 * starts at the root of its file system, and so holds in any mount namespace. No file is pinned.
 */
#include "compat/files.h"
#include "sites/sites.h"

#define NC_PATH_SETS 64
#define NC_PATH_LEN 240

struct nc_path {
	u64 id;			/* 0 if it is empty */
	unsigned long used;	/* in jiffies */
	u64 inode;
	u64 mtime_ns;		/* of code, which a new build may overwrite; else 0 */
	dev_t device;
	u8 from;		/* the text is built from its end, and starts here */
	char text[NC_PATH_LEN];
};

static struct nc_path_set {
	raw_spinlock_t lock;
	struct nc_path paths[NC_WAYS];
} *nc_path_sets __read_mostly;

int nc_paths_init(void)
{
	return nc_sets_alloc(&nc_tables, nc_path_sets, NC_PATH_SETS);
}

/*
 * The kernel's own functions for this may take rename_lock. Preemption is off, so a rename can only
 * mix two names, each of which ends in a NUL. A path that is too long keeps its end, and no slash leads it.
 */
static void nc_write_path(struct nc_path *path, const struct dentry *dentry)
{
	char *at = path->text + NC_PATH_LEN - 1;
	const struct dentry *parent;

	do {
		const char *name = READ_ONCE(dentry->d_name.name);
		size_t len = 0, room = at - path->text;

		while (len < room && READ_ONCE(name[len]))
			len++;
		at -= len;
		/* Likewise, a rename may be under way. */
		data_race(memcpy(at, name, len));
		if (len < room)
			*--at = '/';
		parent = READ_ONCE(dentry->d_parent);
		dentry = parent == dentry ? NULL : parent;
	} while (dentry && READ_ONCE(dentry->d_parent) != dentry && at > path->text);
	path->from = at - path->text;
}

/* Of the file of a @vma that is locked. Under an overlay it is the real one, which outlasts a container. */
u64 nc_file_id(const struct vm_area_struct *vma)
{
	const struct inode *inode = file_inode(vma->vm_file);
	/* A write may be changing it. */
	u64 mtime_ns = vma->vm_flags & VM_EXEC ? data_race(nc_mtime_ns(inode)) : 0;
	u64 place = nc_mix(inode->i_ino) + ((u64)inode->i_sb->s_dev << 32 | inode->i_generation);
	u64 id = nc_mix(nc_mix(place) + mtime_ns) >> 12 ?: 1;
	struct nc_path_set *set = &nc_path_sets[id % NC_PATH_SETS];
	struct nc_path *path, *stalest = set->paths, *end = set->paths + NC_WAYS;

	raw_spin_lock(&set->lock);
	for (path = set->paths; path < end && path->id != id; path++)
		if (!path->id || (stalest->id && time_before(path->used, stalest->used)))
			stalest = path;
	if (path == end) {
		path = stalest;
		*path = (struct nc_path) { id, 0, inode->i_ino, mtime_ns, inode->i_sb->s_dev };
		nc_write_path(path, file_dentry(vma->vm_file));
	}
	path->used = jiffies;
	raw_spin_unlock(&set->lock);
	return id;
}

void nc_put_paths(struct seq_file *file)
{
	struct nc_path path;
	unsigned int i;

	for (i = 0; i < NC_PATH_SETS * NC_WAYS; i++) {
		struct nc_path_set *set = &nc_path_sets[i / NC_WAYS];

		raw_spin_lock(&set->lock);
		path = set->paths[i % NC_WAYS];
		raw_spin_unlock(&set->lock);
		if (!path.id)
			continue;
		seq_printf(file, "file id=%llu major=%u minor=%u inode=%llu mtime_ns=%llu", path.id,
			   MAJOR(path.device), MINOR(path.device), path.inode, path.mtime_ns);
		nc_put_text(file, "path", path.text + path.from, NC_PATH_LEN);
		seq_putc(file, '\n');
		cond_resched();
	}
}
