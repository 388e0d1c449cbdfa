// SPDX-License-Identifier: GPL-2.0
/*
 * Finds the files that the module names, and writes their paths and symbols into a window. The module
 * gives a path within a file system, so any mount of that will do, in any namespace. Nothing that is
 * read here takes a process's mmap_lock, as its maps would.
 */
#include "core/collect/system.h"
#include "sites/sites.h"
#include "sites/symbols.h"

#define READER 0

/* For as long as the module remembers it. */
static struct known_file {
	struct file_row row;
	char *path;		/* as the reader or its process sees it */
	bool opened;
	bool missing;		/* in this sample */
	struct symbols symbols;
} *files;
static size_t nr_files;

/* These are gathered anew for each sample, and only as far as they are needed. */
static struct mount {
	s64 pid;		/* that sees it */
	u64 major, minor;
	char *root, *point;
} *mounts;
static size_t nr_mounts;
static ino_t *namespaces;
static size_t nr_namespaces;
static bool all_gathered;

static struct phrase proc_of(s64 pid)
{
	return pid == READER ? phrase("/proc/self") : phrase("/proc/%lld", pid);
}

/* The next word of a line of mountinfo, as a path that is empty for the root. */
static char *take_path(char **line)
{
	const char *from = strsep(line, " ") ?: "";
	char *path = must(calloc(strlen(from) + 1, 1));

	for (char *to = path; *from && (from[1] || to > path); to++) {
		bool octal = *from == '\\' && strspn(from + 1, "01234567") >= 3;

		*to = (char)(octal ? (from[1] & 7) << 6 | (from[2] & 7) << 3 | (from[3] & 7) : *from);
		from += octal ? 4 : 1;
	}
	return path;
}

static void gather_mounts(s64 pid)
{
	char *text __free = NULL, *rest, *line;
	struct stat status;

	if (stat(system_path("%s/ns/mnt", proc_of(pid).s).s, &status))
		return;
	for_each(known, namespaces, nr_namespaces)
		if (*known == status.st_ino)
			return;
	*push(namespaces, nr_namespaces) = status.st_ino;
	text = system_read(phrase("%s/mountinfo", proc_of(pid).s).s);
	for (rest = text; (line = strsep(&rest, "\n"));) {
		struct mount *mount;

		if (!strsep(&line, " ") || !strsep(&line, " ") || !line || !strchr(line, ':'))
			continue;
		mount = push(mounts, nr_mounts);
		*mount = (struct mount) { pid, strtoull(strsep(&line, ":"), NULL, 10) };
		mount->minor = strtoull(strsep(&line, " "), NULL, 10);
		mount->root = take_path(&line);
		mount->point = take_path(&line);
	}
}

/* The path of the @file for the process that sees @mount, or NULL if that does not have it. */
static char *path_through(const struct mount *mount, const struct file_row *file)
{
	size_t len = strlen(mount->root);

	if (mount->major != file->major || mount->minor != file->minor || !starts(file->path, mount->root) ||
	    (file->path[len] && file->path[len] != '/'))
		return NULL;
	return aprintf("%s%s", mount->point, file->path + len);
}

static struct known_file *find_file(const struct snapshot *now, u64 id, s64 pid)
{
	const struct file_row *row = id ? snapshot_find(now, TABLE_file, &id) : NULL;
	struct known_file *file;

	if (!row)
		return NULL;
	for_each(known, files, nr_files)
		if (known->row.id == id)
			return known;
	file = push(files, nr_files);
	*file = (struct known_file) { *row };
	gather_mounts(READER);
	gather_mounts(pid);
	for_each(mount, mounts, nr_mounts)
		file->path = file->path ?: path_through(mount, row);
	file->path = file->path ?: aprintf("%s", row->path);
	return file;
}

/* Loads its symbols from @path, as @pid sees that, if it is the very file that ran. */
static void try_path(struct known_file *file, s64 pid, const char *path)
{
	struct stat status;
	int fd = file->opened ? -1 : open_regular(system_path("%s/%s", proc_of(pid).s, path).s, &status);

	if (fd < 0)
		return;
	file->opened = status.st_ino == file->row.inode &&
		       status.st_mtim.tv_sec * NS_PER_S + status.st_mtim.tv_nsec == file->row.mtime_ns;
	if (file->opened)
		symbols_load(&file->symbols, fd, phrase("%s/root", proc_of(pid).s).s);
	close(fd);
}

static void try_mounts(struct known_file *file)
{
	for_each(mount, mounts, nr_mounts) {
		char *path __free = path_through(mount, &file->row);
		char *rooted __free = path ? aprintf("root%s", path) : NULL;

		if (path)
			try_path(file, mount->pid, rooted);
	}
}

/* The process itself comes first, as it may have debug symbols that the reader lacks. */
static void open_file(struct known_file *file, s64 pid)
{
	/* A layer of an overlay may be mounted nowhere, and a program may have been deleted. */
	for (const char *end = strchr(file->row.path, '/'); end; end = strchr(end + 1, '/'))
		try_path(file, pid, phrase("root%s", end).s);
	try_path(file, pid, "exe");
	if (file->opened)
		return;
	gather_mounts(READER);
	gather_mounts(pid);
	try_mounts(file);
	if (file->opened)
		return;
	/* A process that has ended may have left others in its container. */
	if (!all_gathered)
		for_each_numbered(other, "/proc", "")
			gather_mounts(*other);
	all_gathered = true;
	try_mounts(file);
	file->missing = !file->opened;
}

static const struct known_file *find_code(const struct snapshot *now, u64 id, s64 pid, bool with_symbols)
{
	struct known_file *file = find_file(now, id, pid);

	if (file && with_symbols && !file->opened && !file->missing)
		open_file(file, pid);
	return file;
}

/* Without its file, an offset would pass for an address. */
#define NAME_CODE(row, now, with_symbols) ({							\
	const struct known_file *code_ = find_code(now, (row)->code_file_id, (row)->pid, with_symbols);	\
												\
	if (code_) {										\
		COPY((row)->code_file, code_->path);						\
		COPY((row)->symbol, symbols_find(&code_->symbols, (row)->code_offset).s);	\
	} else if ((row)->code_file_id) {							\
		(row)->code_offset = 0;								\
	}											\
	(row)->code_file_id = 0;								\
})

static void forget(const struct snapshot *now)
{
	size_t kept = 0;

	for_each(file, files, nr_files) {
		file->missing = false;
		if (snapshot_find(now, TABLE_file, &file->row)) {
			files[kept++] = *file;
			continue;
		}
		symbols_free(&file->symbols);
		free(file->path);
	}
	nr_files = kept;
	for_each(mount, mounts, nr_mounts) {
		free(mount->root);
		free(mount->point);
	}
	nr_mounts = 0;
	nr_namespaces = 0;
	all_gathered = false;
}

static void name_files(struct site_row *row, const struct snapshot *now, bool with_symbols)
{
	const struct known_file *file = find_file(now, row->file_id, row->pid);

	if (file) {
		COPY(row->path, file->path);
		row->executable = file->row.mtime_ns != 0;
	}
	NAME_CODE(row, now, with_symbols);
}

/* The @window ends with the sample @now. */
void sites_resolve(struct snapshot *window, const struct snapshot *now, bool with_symbols)
{
	for (enum table_id table = 0; table < nr_tables; table++)
		if (has_sites(table))
			for_each_row_as(struct site_row, row, window, table)
				name_files(row, now, with_symbols);
	for_each_row(row, window, slow)
		NAME_CODE(row, now, with_symbols);
	forget(now);
}
