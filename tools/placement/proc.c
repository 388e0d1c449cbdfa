// SPDX-License-Identifier: GPL-2.0
/*
 * Reads a process's files in /proc. numa_maps has lines such as this one, where a path has
 * its blanks and its "=" in octal, so none of it can pass for a field.
 *
 *   ffff8000 bind:0 file=/dev/shm/a\040b dirty=16 mapmax=2 N0=12 N1=4 kernelpagesize_kB=4
 */
#include "cgroups/cgroups.h"
#include "core/collect/system.h"
#include "placement/placement.h"

struct mounts {
	struct mount {
		char *path;	/* with its blanks in octal too */
		bool in_memory;
	} *items;
	size_t count;
};

static struct mounts mounts_of(s64 pid)
{
	FILE *file = fopen(system_path("/proc/%lld/mounts", pid).s, "re");
	struct mounts mounts = {};
	char *path, type[32];

	while (file && fscanf(file, "%*s %ms %31s%*[^\n]", &path, type) == 2)
		*push(mounts.items, mounts.count) =
			(struct mount) { path, list_has("tmpfs,devtmpfs", type) };
	if (file)
		fclose(file);
	return mounts;
}

/* By its name alone, as asking a file system could hang. The kernel's own are on no mount. */
static bool is_shared_memory(const char *path, const struct mounts *mounts)
{
	const struct mount *nearest = NULL;

	if (starts(path, "/dev/zero") || starts(path, "/SYSV") || starts(path, "/memfd:"))
		return true;
	for_each(mount, mounts->items, mounts->count)
		if (path_is_below(path, mount->path, NULL) &&
		    (!nearest || strlen(mount->path) >= strlen(nearest->path)))
			nearest = mount;
	return nearest && nearest->in_memory;
}

/* A private mapping of a file can hold copies too, and is of the kind of most of its pages. */
static const char *kind_of(const char *line, const struct mounts *mounts)
{
	const char *file = strstr(line, " file=");
	u64 copies = number_after(line, " anon=");

	if (strstr(line, " huge "))
		return "hugetlb";
	if (!file || (copies && copies > number_after(line, " mapped=") / 2))
		return "anon";
	return is_shared_memory(file + strlen(" file="), mounts) ? "shmem" : "file";
}

static void add_mapping(struct snapshot *rows, s64 pid, const char *line,
			const struct mounts *mounts)
{
	u64 page_bytes = 1024 * number_after(line, " kernelpagesize_kB=");
	bool bound = !starts(strchrnul(line, ' '), " default") && !strstr(line, "balancing:");
	bool shared = strstr(line, " mapmax=");
	struct placement_row key = { pid }, *row;
	char *end;

	COPY(key.kind, kind_of(line, mounts));
	for (const char *at = line; (at = strstr(at, " N")); at = end) {
		u64 bytes;

		key.node = strtol(at + 2, &end, 10);
		if (*end != '=')
			continue;
		bytes = strtoull(end + 1, &end, 10) * page_bytes;
		row = snapshot_find(rows, TABLE_placement, &key) ?:
		      snapshot_put(rows, TABLE_placement, &key);
		row->bytes += bytes;
		row->bound_bytes += bound * bytes;
		row->shared_bytes += shared * bytes;
	}
}

/* Adds placement rows. False if it could not read all of them by @deadline_ns. */
bool maps_read(struct snapshot *rows, s64 pid, u64 deadline_ns)
{
	char *line __free = NULL;
	FILE *file = fopen(system_path("/proc/%lld/numa_maps", pid).s, "re");
	struct mounts mounts;
	bool whole;

	if (!file)
		return false;
	mounts = mounts_of(pid);
	for (size_t size = 0; now_ns() < deadline_ns && getline(&line, &size, file) > 0;)
		add_mapping(rows, pid, line, &mounts);
	whole = feof(file);
	fclose(file);
	for_each(mount, mounts.items, mounts.count)
		free(mount->path);
	free(mounts.items);
	return whole;
}

/* The fields of the file stat, as proc(5) numbers them. */
enum { STAT_STATE = 3, STAT_UTIME = 14, STAT_STIME, STAT_START = 22, STAT_CPU = 39 };

/* False if it has ended. The name may hold anything, brackets too. */
bool task_read(struct task *task, const char *folder, s64 id)
{
	char *text __free = system_read(phrase("%s/%lld/stat", folder, id).s);
	char *name = text ? strchr(text, '(') : NULL, *rest = name ? strrchr(name, ')') : NULL;
	u64 fields[STAT_CPU + 1] = {};

	if (!rest || !rest[1])
		return false;
	*rest = '\0';
	rest += 2;
	for (int i = STAT_STATE; i <= STAT_CPU && rest; i++)
		fields[i] = strtoull(strsep(&rest, " "), NULL, 10);
	*task = (struct task) {
		.id = id,
		.cpu_ns = (fields[STAT_UTIME] + fields[STAT_STIME]) * (NS_PER_S / sysconf(_SC_CLK_TCK)),
		.start = fields[STAT_START],
		.cpu = (s64)fields[STAT_CPU],
	};
	COPY(task->comm, name + 1);
	return true;
}

/* The processes of /proc, or the threads of /proc/PID/task. The caller frees the items. */
struct tasks tasks_list(const char *folder)
{
	struct tasks tasks = {};
	struct task task;

	for_each_numbered(id, folder, "")
		if (task_read(&task, folder, *id))
			*push(tasks.items, tasks.count) = task;
	return tasks;
}

/* Of a size in its status. One that has ended has none. */
u64 process_bytes(s64 pid, const char *name)
{
	char *kib __free = process_status(pid, name);

	return 1024 * number_after(kib, "");
}
