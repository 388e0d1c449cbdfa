// SPDX-License-Identifier: GPL-2.0
/* Reads the files stat and status; proc(5) numbers the fields. */
#include <dirent.h>
#include <unistd.h>

#include "core/collect/system.h"
#include "placement/placement.h"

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

static int by_id(const void *a, const void *b)
{
	return COMPARE(((const struct task *)a)->id, ((const struct task *)b)->id);
}

/* The processes of /proc, or the threads of /proc/PID/task. The caller frees the items. */
struct tasks tasks_list(const char *folder)
{
	DIR *dir = opendir(system_path("%s", folder).s);
	const struct dirent *entry;
	struct tasks tasks = {};
	struct task task;
	u64 id;

	if (!dir)
		return tasks;
	while ((entry = readdir(dir)))
		if (parse_u64(entry->d_name, &id) && task_read(&task, folder, (s64)id))
			*push(tasks.items, tasks.count) = task;
	closedir(dir);
	if (tasks.count)
		qsort(tasks.items, tasks.count, sizeof(task), by_id);
	return tasks;
}

const struct task *tasks_find(const struct tasks *tasks, s64 id)
{
	struct task key = { id };

	return tasks->count ? bsearch(&key, tasks->items, tasks->count, sizeof(key), by_id) : NULL;
}

/* Of a size in its status. One that has ended has none. */
u64 process_bytes(s64 pid, const char *name)
{
	char *kib __free = process_status(pid, name);

	return 1024 * number_after(kib, "");
}
