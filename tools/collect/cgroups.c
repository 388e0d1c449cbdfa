// SPDX-License-Identifier: GPL-2.0
/* A cgroup's id is the inode number of its directory. */
#include <fts.h>
#include <sys/stat.h>

#include "collect/cgroups.h"
#include "collect/system.h"

static void walk(struct snapshot *snapshot, const char *mount)
{
	struct path root = system_path("%s", mount);
	FTS *tree = fts_open((char *[]) { root.s, NULL },
			     FTS_PHYSICAL | FTS_NOCHDIR | FTS_XDEV | FTS_NOSTAT, NULL);
	struct cgroup_row key, *row;
	struct stat status;
	FTSENT *entry;

	while (tree && (entry = fts_read(tree))) {
		if (entry->fts_info != FTS_D || stat(entry->fts_path, &status))
			continue;
		key.id = status.st_ino;
		row = snapshot_find(snapshot, TABLE_cgroup, &key);
		if (row)
			COPY(row->path, entry->fts_level ? entry->fts_path + strlen(root.s) : "/");
	}
	if (tree)
		fts_close(tree);
}

/* Returns whether the cgroup is new. It then has no path yet. */
static bool note(struct snapshot *snapshot, const struct snapshot *previous, u64 id)
{
	const struct cgroup_row *known;
	struct cgroup_row row;

	row.id = id;
	if (snapshot_find(snapshot, TABLE_cgroup, &row))
		return false;
	known = snapshot_find(previous, TABLE_cgroup, &row);
	COPY(row.path, known ? known->path : "");
	snapshot_put(snapshot, TABLE_cgroup, &row);
	return !known;
}

/* Names are kept from @previous: that saves the walk, and outlasts a cgroup's removal. */
void cgroups_name(struct snapshot *snapshot, const struct snapshot *previous)
{
	bool any_new = false, sees_all;
	const char *mount;

	for_each_row(row, snapshot, process)
		any_new |= note(snapshot, previous, row->cgroup_id);
	for_each_row(row, snapshot, evicted)
		any_new |= note(snapshot, previous, row->cgroup_id);
	if (!any_new)
		return;
	mount = system_has("/sys/fs/cgroup/unified/cgroup.procs") ? "/sys/fs/cgroup/unified" :
								    "/sys/fs/cgroup";
	walk(snapshot, mount);
	/* A namespace mounts only a subtree. Every cgroup but the machine's root has a type. */
	sees_all = system_has(phrase("%s/cgroup.procs", mount).s) &&
		   !system_has(phrase("%s/cgroup.type", mount).s);
	for_each_row(row, snapshot, cgroup)
		if (!*row->path)
			COPY(row->path, phrase("(%s %llu)", sees_all ? "removed" : "out of view",
					       row->id).s);
}
