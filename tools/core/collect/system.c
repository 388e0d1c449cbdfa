// SPDX-License-Identifier: GPL-2.0
/* Reads the machine's description. */
#include <dirent.h>
#include <sys/utsname.h>

#include "core/collect/system.h"
#include "core/model/machine.h"
#include "core/subject.h"

/* NUMACOST_ROOT names a copy of another machine's /proc, /sys and /boot. */
struct path system_path(const char *format, ...)
{
	char *rest __free = format_arguments(format);
	struct path path;

	snprintf(path.s, sizeof(path.s), "%s%s", secure_getenv("NUMACOST_ROOT") ?: "", rest);
	return path;
}

bool system_has(const char *path)
{
	return !access(system_path("%s", path).s, F_OK);
}

/* See for_each_numbered(). They end with -1. */
s64 *system_numbered(const char *folder, const char *prefix)
{
	struct dirent **entries __free = NULL;
	int count = scandir(system_path("%s", folder).s, &entries, NULL, versionsort);
	s64 *numbers = must(calloc(MAX(count, 0) + 1, sizeof(*numbers))), *next = numbers;

	for_each(entry, entries, count) {
		const char *name = (*entry)->d_name;

		if (starts(name, prefix) && isdigit((unsigned char)name[strlen(prefix)]))
			*next++ = strtoll(name + strlen(prefix), NULL, 10);
		free(*entry);
	}
	*next = -1;
	return numbers;
}

/* A file's text, without its last line ends; NULL, with errno, if unreadable. */
char *system_read(const char *path)
{
	char *text __free = NULL;
	FILE *file = fopen(system_path("%s", path).s, "re");
	ssize_t len;

	if (!file)
		return NULL;
	len = getdelim(&text, &(size_t) { 0 }, '\0', file);
	fclose(file);
	/* Old kernels add one to that of a module's parameter. */
	while (len > 0 && text[len - 1] == '\n')
		len--;
	return must(len > 0 ? strndup(text, len) : strdup(""));
}

/* Writes one @line to a file that exists. If it fails, it sets errno. */
bool system_write(const char *path, const char *line)
{
	int fd = open(system_path("%s", path).s, O_WRONLY | O_CLOEXEC | O_TRUNC);
	bool written;

	if (fd < 0)
		return false;
	written = dprintf(fd, "%s\n", line) >= 0;
	return !close(fd) && written;
}

/* Of a file that lists choices, the one in brackets. */
char *system_setting(const char *path)
{
	char *text __free = system_read(path);
	const char *choice = text ? strchr(text, '[') : NULL;

	if (choice)
		return must(strndup(choice + 1, strcspn(choice + 1, "]")));
	return text ? must(strdup(text)) : NULL;
}

bool system_setting_is(const char *path, const char *value)
{
	char *setting __free = system_setting(path);

	return setting && same(setting, value);
}

u64 system_number(const char *path, const char *label)
{
	char *text __free = system_read(path);

	return number_after(text, label);
}

/* The value of a line in /proc/PID/status, or NULL. */
char *process_status(s64 pid, const char *name)
{
	char *text __free = system_read(phrase("/proc/%lld/status", pid).s), *rest = text, *line;
	struct phrase label = phrase("%s:\t", name);

	while ((line = strsep(&rest, "\n")))
		if (starts(line, label.s))
			return must(strdup(line + strlen(label.s)));
	return NULL;
}

static void describe_nodes(struct snapshot *snapshot)
{
	struct node_row node = {};

	for_each_numbered(id, PATH_NODES, "node") {
		node.id = *id;
		COPY_SETTING(node.cpus, phrase(PATH_NODES "/node%lld/cpulist", *id).s, "");
		COPY_SETTING(node.distances, phrase(PATH_NODES "/node%lld/distance", *id).s, "");
		node.memory_bytes = system_number(phrase(PATH_NODES "/node%lld/meminfo", *id).s, "MemTotal:") * 1024;
		snapshot_put(snapshot, TABLE_node, &node);
	}
	if (ROWS(snapshot, node))
		return;
	/* A kernel without CONFIG_NUMA. */
	COPY_SETTING(node.cpus, "/sys/devices/system/cpu/online", "");
	node.memory_bytes = system_number("/proc/meminfo", "MemTotal:") * 1024;
	snapshot_put(snapshot, TABLE_node, &node);
}

static void describe_date(struct snapshot *snapshot)
{
	struct timespec now;
	struct tm local;

	clock_gettime(CLOCK_REALTIME, &now);
	localtime_r(&now.tv_sec, &local);
	snapshot_put(snapshot, TABLE_date,
		     &(struct date_row) { now.tv_sec * NS_PER_S + now.tv_nsec, local.tm_gmtoff });
}

void system_describe(struct snapshot *snapshot)
{
	char *balancing __free = system_read(PATH_BALANCING);
	struct machine_row machine = {
		.page_size = sysconf(_SC_PAGESIZE),
		.nr_cpus = sysconf(_SC_NPROCESSORS_CONF),
		.balancing = balancing ? strtoll(balancing, NULL, 10) : BALANCING_NOT_BUILT,
		.thp_size = system_number(PATH_THP "/hpage_pmd_size", ""),
	};
	struct utsname name;

	describe_date(snapshot);
	uname(&name);
	COPY_SETTING(machine.kernel, "/proc/sys/kernel/osrelease", name.release);
	COPY(machine.arch, same(name.machine, "aarch64") ? "arm64" : name.machine);
	COPY_SETTING(machine.thp, PATH_THP "/enabled", THP_NOT_BUILT);
	COPY_SETTING(machine.thp_defrag, PATH_THP "/defrag", THP_NOT_BUILT);
	if (system_has(PATH_DEMOTION))
		COPY(machine.demotion, system_setting_is(PATH_DEMOTION, "true") ? "on" : "off");
	/* The modes are a little older than this setting, but only a write would show that. */
	if (system_has(PATH_BALANCING "_promote_rate_limit_MBps"))
		COPY(machine.balancing_modes, "0,1,2,3");
	COPY_SETTING(machine.zone_reclaim_mode, "/proc/sys/vm/zone_reclaim_mode", "");
	snapshot_put(snapshot, TABLE_machine, &machine);
	describe_nodes(snapshot);
	call_subjects(describe, snapshot);
}
