// SPDX-License-Identifier: GPL-2.0
/* Reads the machine's description, and turns cgroup ids into paths. */
#include <fts.h>
#include <glob.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "collect/system.h"
#include "model/summary.h"

/* NUMACOST_ROOT names a copy of another machine's /proc, /sys and /boot. */
const char *system_path(const char *path)
{
	const char *root = secure_getenv("NUMACOST_ROOT");

	return fmt("%s%s", root ? root : "", path);
}

/* A small file's text, without its last line end; NULL, with errno, if unreadable. */
const char *system_read(const char *path)
{
	FILE *file = fopen(system_path(path), "re");
	char text[16384];
	size_t len;

	if (!file)
		return NULL;
	len = fread(text, 1, sizeof(text), file);
	fclose(file);
	return fmt("%.*s", (int)(len - (len && text[len - 1] == '\n')), text);
}

/* Of a file that lists choices, the one in brackets. */
const char *system_setting(const char *path)
{
	const char *text = system_read(path), *choice = text ? strchr(text, '[') : NULL;

	return choice ? fmt("%.*s", (int)strcspn(choice + 1, "]"), choice + 1) : text;
}

static const char *setting_or(const char *path, const char *otherwise)
{
	const char *text = system_setting(path);

	return text ? text : otherwise;
}

static u64 number_after(const char *text, const char *label)
{
	const char *at = text ? strstr(text, label) : NULL;

	return at ? strtoull(at + strlen(label), NULL, 10) : 0;
}

u64 system_vmstat(const char *name)
{
	return number_after(system_read("/proc/vmstat"), fmt("\n%s ", name));
}

static void describe_nodes(struct snapshot *snapshot)
{
	struct node_row node = {};
	glob_t found;

	if (glob(system_path("/sys/devices/system/node/node[0-9]*"), 0, NULL, &found)) {
		/* A kernel without CONFIG_NUMA. */
		COPY(node.cpus, setting_or("/sys/devices/system/cpu/online", ""));
		node.memory_bytes = number_after(system_read("/proc/meminfo"), "MemTotal:") * 1024;
		snapshot_put(snapshot, TABLE_node, &node);
		return;
	}
	for (size_t i = 0; i < found.gl_pathc; i++) {
		const char *dir = found.gl_pathv[i] + strlen(system_path(""));

		node.id = strtoll(strrchr(dir, '/') + strlen("/node"), NULL, 10);
		COPY(node.cpus, setting_or(fmt("%s/cpulist", dir), ""));
		COPY(node.distances, setting_or(fmt("%s/distance", dir), ""));
		node.memory_bytes = number_after(system_read(fmt("%s/meminfo", dir)),
						 "MemTotal:") * 1024;
		snapshot_put(snapshot, TABLE_node, &node);
	}
	globfree(&found);
}

void system_describe(struct snapshot *snapshot)
{
	const char *balancing = system_read(PATH_BALANCING);
	struct machine_row machine = {
		.page_size = sysconf(_SC_PAGESIZE),
		.nr_cpus = sysconf(_SC_NPROCESSORS_CONF),
		.balancing = balancing ? strtoll(balancing, NULL, 10) : BALANCING_NOT_BUILT,
		.thp_size = number_after(system_read(PATH_THP "/hpage_pmd_size"), ""),
	};
	struct utsname name;

	uname(&name);
	COPY(machine.kernel, setting_or("/proc/sys/kernel/osrelease", name.release));
	COPY(machine.arch, same(name.machine, "aarch64") ? "arm64" : name.machine);
	COPY(machine.thp, setting_or(PATH_THP "/enabled", "not built"));
	COPY(machine.thp_defrag, setting_or(PATH_THP "/defrag", "not built"));
	snapshot_put(snapshot, TABLE_machine, &machine);
	describe_nodes(snapshot);
}

/* A cgroup's id is its directory's inode number. */
static void walk_cgroups(struct snapshot *snapshot)
{
	bool hybrid = !access(system_path("/sys/fs/cgroup/unified/cgroup.procs"), F_OK);
	char *root =
		must(strdup(system_path(hybrid ? "/sys/fs/cgroup/unified" : "/sys/fs/cgroup")));
	FTS *tree = fts_open((char *[]) { root, NULL },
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
			COPY(row->path, entry->fts_level ? entry->fts_path + strlen(root) : "/");
	}
	if (tree)
		fts_close(tree);
	free(root);
}

/* Names are kept from @previous: that saves the walk, and outlasts a cgroup's removal. */
void system_name_cgroups(struct snapshot *snapshot, const struct snapshot *previous)
{
	bool unknown = false;

	for_each_row(process, snapshot, process) {
		struct cgroup_row row;
		const void *known;

		row.id = process->cgroup_id;
		if (snapshot_find(snapshot, TABLE_cgroup, &row))
			continue;
		known = snapshot_find(previous, TABLE_cgroup, &row);
		COPY(row.path, fmt("(removed %llu)", row.id));
		snapshot_put(snapshot, TABLE_cgroup, known ? known : &row);
		unknown |= !known;
	}
	if (unknown)
		walk_cgroups(snapshot);
}
