// SPDX-License-Identifier: GPL-2.0
/* Takes snapshots from the module's files, and holds its probes on. */
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "collect/module.h"
#include "collect/rows.h"
#include "collect/system.h"

static int holds[16];
static size_t nr_holds;

static _Noreturn void explain(const char *name, int err)
{
	const char *lockdown = system_setting("/sys/kernel/security/lockdown");

	if (!module_is_loaded())
		die("the module is not loaded; try: sudo modprobe numacost, or: sudo numacost run -- COMMAND");
	if ((err == EACCES || err == EPERM) && geteuid())
		die("no permission to read " PATH_DEBUGFS "/numacost; try again with sudo");
	if (err == EPERM && lockdown && same(lockdown, "confidentiality"))
		die("lockdown=confidentiality forbids tracing; boot with lockdown=integrity");
	if (access(system_path(PATH_DEBUGFS "/numacost"), F_OK))
		die("debugfs is not mounted; try: mount -t debugfs none " PATH_DEBUGFS);
	if (starts(name, "hold/") && err == ENOENT)
		die("no probe group is called '%s'; choose from default, all, faults, hints, migrations, scanner, tasks, phases",
		    name + strlen("hold/"));
	die("cannot open " PATH_DEBUGFS "/numacost/%s: %s", name, strerror(err));
}

static int open_file(const char *name)
{
	int fd = open(system_path(fmt(PATH_DEBUGFS "/numacost/%s", name)), O_RDONLY | O_CLOEXEC);

	if (fd < 0)
		explain(name, errno);
	return fd;
}

void module_hold(const char *groups)
{
	do {
		int len = (int)strcspn(groups, ",");

		if (!len || strcspn(groups, "./") < (size_t)len || nr_holds == ARRAY_SIZE(holds))
			die("--probes takes group names with commas between them");
		holds[nr_holds++] = open_file(fmt("hold/%.*s", len, groups));
		groups += len;
	} while (*groups++);
}

void module_release(void)
{
	while (nr_holds)
		close(holds[--nr_holds]);
}

static void read_file(struct snapshot *snapshot, const char *name)
{
	struct lines *lines = lines_from_fd(open_file(name), name);

	if (!rows_read_debugfs(lines, snapshot))
		die(PATH_DEBUGFS "/numacost/%s", lines->error);
	lines_close(lines);
}

static void take_snapshot(struct snapshot *snapshot, const struct snapshot *previous)
{
	static const char *const files[] = {
		"hints", "scanner", "faults", "migrations", "task_moves", "processes", "vmstat",
		"slow", "health", "info",
	};
	/* An open file pins the module, so all that follows is from one load. */
	int pin = open_file("info");
	struct snapshot first = {};

	/* vmstat is read on both sides of the counts, to learn how much was in flight. */
	read_file(&first, "vmstat");
	for (size_t i = 0; i < ARRAY_SIZE(files); i++)
		read_file(snapshot, files[i]);
	close(pin);
	for_each_row(row, snapshot, vmstat) {
		const struct vmstat_row *earlier = snapshot_get(&first, TABLE_vmstat, row);

		row->moving = minus(row->events, earlier->events);
	}
	snapshot_free(&first);
	system_describe(snapshot);
	system_name_cgroups(snapshot, previous);
}

/* The window since the last call. It lasts until the next. */
const struct snapshot *sampler_next(struct sampler *sampler)
{
	struct snapshot now = {};

	take_snapshot(&now, &sampler->last);
	snapshot_window(&sampler->window, &sampler->last, &now);
	snapshot_free(&sampler->last);
	sampler->last = now;
	return &sampler->window;
}

void sampler_free(struct sampler *sampler)
{
	snapshot_free(&sampler->last);
	snapshot_free(&sampler->window);
}
