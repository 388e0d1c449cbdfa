// SPDX-License-Identifier: GPL-2.0
/* Cgroups of v2 and v1. An id holds a hierarchy's number and a directory's inode number. */
#include <fts.h>
#include <libgen.h>

#include "cgroups/cgroups.h"
#include "core/collect/system.h"

#define MOUNTS "/sys/fs/cgroup"

/* The module names a process's deepest cgroup in these hierarchies, and of equals the first. */
static const char *const controllers[] = { "memory", "cpuset", "pids", "" };

/* A process's place in the v1 hierarchy of @controller, or for "" in v2. NULL if there is none. */
static char *path_in(s64 pid, const char *controller, u64 *hierarchy)
{
	char *text __free = system_read(phrase("/proc/%lld/cgroup", pid).s), *rest = text, *line;

	while ((line = strsep(&rest, "\n"))) {
		const char *number = strsep(&line, ":"), *list = strsep(&line, ":");

		if (line && (*controller ? list_has(list, controller) : !*list) &&
		    parse_u64(number, hierarchy))
			return must(strdup(line));
	}
	return NULL;
}

bool path_is_below(const char *path, const char *root, bool *is_root)
{
	size_t len = strlen(++root);

	if (*path++ != '/' || strncmp(path, root, len) != 0)
		return false;
	if (is_root)
		*is_root = !path[len];
	return !len || !path[len] || path[len] == '/';
}

size_t path_depth(const char *path)
{
	size_t depth = 0;

	for (; *path; path++)
		depth += *path == '/' && path[1];
	return depth;
}

/* The one that the module would name, or NULL. */
char *cgroups_path_of(s64 pid)
{
	char *deepest = NULL;
	u64 hierarchy;

	for_each_in(controller, controllers) {
		char *path __free = path_in(pid, *controller, &hierarchy);

		if (path && (!deepest || path_depth(path) > path_depth(deepest))) {
			free(deepest);
			deepest = must(strdup(path));
		}
	}
	return deepest;
}

/* Under v1 each hierarchy has a folder of its own, and so has v2's beside them. */
static struct phrase mount_of(const char *controller)
{
	if (*controller)
		return phrase(MOUNTS "/%s", controller);
	return phrase(system_has(MOUNTS "/unified/cgroup.procs") ? MOUNTS "/unified" : MOUNTS);
}

/* Gives @path, of PATH_MAX bytes, the plain form of what a user typed, which may be a folder. */
void cgroups_parse(char *path, const char *text)
{
	char *words __free = must(strdup(text)), *rest = words, *plain __free = NULL, *name;

	if (starts(phrase("%s/", text).s, MOUNTS "/")) {
		rest += strlen(MOUNTS);
		if (*rest && !system_has(MOUNTS "/cgroup.procs") && system_has(MOUNTS "/memory/tasks"))
			rest = strchrnul(rest + 1, '/');
	}
	while ((name = strsep(&rest, "/")))
		if (*name && !same(name, "."))
			append(&plain, "", "/%s", name);
	copy_text(path, PATH_MAX, plain ?: "/");
}

/* Of the cgroups that have this path, with commas between them. Under v1 there may be several. */
struct phrase cgroups_ids_of(const char *path)
{
	char *ids __free = NULL;

	for_each_in(controller, controllers) {
		char *own __free = NULL, *procs __free = NULL;
		struct path folder = system_path("%s%s", mount_of(*controller).s, path);
		struct stat status;
		u64 hierarchy = 0;

		procs = aprintf("%s/cgroup.procs", folder.s);
		own = path_in(getpid(), *controller, &hierarchy);
		if ((own || !**controller) && !access(procs, F_OK) && !stat(folder.s, &status))
			append(&ids, ",", "%llu", hierarchy << NC_HIERARCHY_SHIFT | status.st_ino);
	}
	return phrase("%s", ids ?: "");
}

/* What the reader may take before its cgroup, or a parent, has nothing left to reclaim. */
u64 cgroups_room(void)
{
	static const struct files {
		const char *mount, *limits[2], *anon, *shmem;
	} v1 = { MOUNTS "/memory", { "limit_in_bytes" }, "\ntotal_rss ", "\ntotal_shmem " },
	  v2 = { MOUNTS, { "max", "high" }, "anon ", "\nshmem " };
	char *own __free = NULL;
	u64 room = ~0ULL, hierarchy = 0;
	const struct files *files;

	own = path_in(getpid(), "memory", &hierarchy) ?: path_in(getpid(), "", &hierarchy);
	files = hierarchy ? &v1 : &v2;
	for (char *path = own; path && *path == '/'; path = path[1] ? dirname(path) : NULL) {
		char *stat __free = aprintf("%s%s/memory.stat", files->mount, path);
		u64 used = system_number(stat, files->anon) + system_number(stat, files->shmem);

		for_each_in(name, files->limits) {
			char *file __free = aprintf("%s%s/memory.%s", files->mount, path, *name ?: "");
			u64 limit = system_number(file, "");

			room = limit ? MIN(room, minus(limit, used)) : room;
		}
	}
	return room;
}

static void walk(struct snapshot *snapshot, const char *mount, u64 hierarchy)
{
	struct path root = system_path("%s", mount);
	FTS *tree = fts_open((char *[]) { root.s, NULL },
			     FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR | FTS_XDEV | FTS_NOSTAT,
			     NULL);
	struct cgroup_row key, *row;
	struct stat status;
	FTSENT *entry;

	while (tree && (entry = fts_read(tree))) {
		if (entry->fts_info != FTS_D || stat(entry->fts_path, &status))
			continue;
		key.id = hierarchy << NC_HIERARCHY_SHIFT | status.st_ino;
		row = snapshot_find(snapshot, TABLE_cgroup, &key);
		if (row)
			COPY(row->path, entry->fts_level ? entry->fts_path + strlen(root.s) : "/");
	}
	if (tree)
		fts_close(tree);
}

/* Takes the last id off the first *@len bytes of @list, which has them from the root down. */
bool take_ancestor(const char *list, size_t *len, u64 *id)
{
	const char *comma = memrchr(list, ',', *len);

	if (!*len)
		return false;
	*id = strtoull(comma ? comma + 1 : list, NULL, 10);
	*len = comma ? comma - list : 0;
	return true;
}

/* A search reads only the key, which saves clearing the 4 KiB of a whole row. */
static struct cgroup_row *find_cgroup(const struct snapshot *snapshot, u64 id)
{
	return snapshot_find(snapshot, TABLE_cgroup, &id);
}

/* Gives the cgroup a row. Returns whether it is new, and so has no path yet. */
static bool add_cgroup(struct snapshot *snapshot, const struct snapshot *previous, u64 id)
{
	const struct cgroup_row *known;

	if (find_cgroup(snapshot, id))
		return false;
	known = find_cgroup(previous, id);
	snapshot_put(snapshot, TABLE_cgroup, known ?: &(struct cgroup_row) { id });
	return !known;
}

/* Likewise, for all that a line of the module's names. */
static bool add_ancestors(struct snapshot *snapshot, const struct snapshot *previous,
			  const struct ancestry_row *ancestry)
{
	struct cgroup_row *row = find_cgroup(snapshot, ancestry->cgroup_id);
	bool any_new = false;
	u64 id;

	if (!row || *row->ancestors)
		return false;
	COPY(row->ancestors, ancestry->ids);
	for (size_t len = strlen(ancestry->ids); take_ancestor(ancestry->ids, &len, &id);)
		any_new |= add_cgroup(snapshot, previous, id);
	return any_new;
}

/* The path of the nearest ancestor in @list that has one, or "". */
static const char *nearest_path(const struct snapshot *snapshot, const char *list)
{
	u64 id;

	for (size_t len = strlen(list); take_ancestor(list, &len, &id);) {
		const struct cgroup_row *row = find_cgroup(snapshot, id);

		if (row && *row->path == '/' && !path_is_removed(row->path))
			return row->path;
	}
	return "";
}

static void call_removed(struct cgroup_row *row, const struct snapshot *snapshot)
{
	char *path __free = NULL;
	const char *above = nearest_path(snapshot, row->ancestors);

	path = aprintf("%s%s" REMOVED "%llu)", above, *above && above[1] ? "/" : "", row->id);
	COPY(row->path, path);
}

/* A namespace mounts only a subtree. The machine's root has no type in v2, and an agent in v1. */
static bool sees_all(const char *mount, u64 hierarchy)
{
	if (hierarchy)
		return system_has(phrase("%s/release_agent", mount).s);
	return system_has(phrase("%s/cgroup.procs", mount).s) &&
	       !system_has(phrase("%s/cgroup.type", mount).s);
}

static void name_hierarchy(struct snapshot *snapshot, const char *mount, u64 hierarchy)
{
	bool any_new = false;

	for_each_row(row, snapshot, cgroup)
		any_new |= !*row->path && row->id >> NC_HIERARCHY_SHIFT == hierarchy;
	if (!any_new)
		return;
	walk(snapshot, mount, hierarchy);
	for_each_row(row, snapshot, cgroup)
		if (!*row->path && row->id >> NC_HIERARCHY_SHIFT == hierarchy &&
		    sees_all(mount, hierarchy))
			call_removed(row, snapshot);
}

/* Names are kept from @previous: that saves the walk, and outlasts a cgroup's removal. */
void cgroups_name(struct snapshot *snapshot, const struct snapshot *previous)
{
	bool any_new = false;

	/* The slow log reaches back to cgroups that are long gone. */
	for (enum table_id table = 0; table < nr_tables; table++)
		if (table != TABLE_slow)
			for_each_cgroup_id(id, snapshot, table)
				any_new |= add_cgroup(snapshot, previous, *id);
	for_each_row(row, snapshot, ancestry)
		any_new |= add_ancestors(snapshot, previous, row);
	if (!any_new)
		return;
	for_each_in(controller, controllers) {
		char *own __free = NULL;
		u64 hierarchy = 0;

		own = path_in(getpid(), *controller, &hierarchy);
		if (own || !**controller)
			name_hierarchy(snapshot, mount_of(*controller).s, hierarchy);
	}
	for_each_row(row, snapshot, cgroup)
		if (!*row->path)
			COPY(row->path, phrase("(out of view %llu)", row->id).s);
}
