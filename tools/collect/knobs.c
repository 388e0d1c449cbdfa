// SPDX-License-Identifier: GPL-2.0
/*
 * A setting's old value goes into a journal before it is changed, so that even
 * SIGKILL leaves a trace. The journal is in /run, which a reboot clears along with
 * the settings. Its lock tells a live experiment from a dead one.
 */
#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "collect/knobs.h"
#include "collect/module.h"
#include "collect/system.h"

#define JOURNAL_DIR "/run/numacost"
#define JOURNAL_NAME "changed"
#define JOURNAL JOURNAL_DIR "/" JOURNAL_NAME

const struct knob knobs[NR_KNOBS] = {
	[KNOB_BALANCING] = { "numa_balancing", PATH_BALANCING, "0,1,2,3", "CONFIG_NUMA_BALANCING" },
	[KNOB_THP] = { "thp", PATH_THP "/enabled", "always,madvise,never",
		       "CONFIG_TRANSPARENT_HUGEPAGE" },
	[KNOB_PROBES] = { "probes", PATH_PROBES },
};

static char originals[NR_KNOBS][80];
static int journal = -1;

static void read_journal(void)
{
	const char *text = system_read(JOURNAL);

	for (int id = 0; id < NR_KNOBS; id++) {
		const char *key = fmt("\n%s=", knobs[id].name);
		const char *at = text ? strstr(fmt("\n%s", text), key) : NULL;

		at = at ? at + strlen(key) : "";
		COPY(originals[id], fmt("%.*s", (int)strcspn(at, "\n"), at));
	}
}

static const char *list_changes(void)
{
	const char *list = NULL;

	for (int id = 0; id < NR_KNOBS; id++) {
		const char *now = system_setting(knobs[id].path);

		if (*originals[id] && now && !same(now, originals[id]))
			list = fmt("%s%s is %s, and was %s (echo %s > %s)",
				   list ? fmt("%s; ", list) : "", knobs[id].name, now,
				   originals[id], originals[id], knobs[id].path);
	}
	return list;
}

/* What a killed experiment left changed, or NULL. Any user may ask. */
const char *knobs_left_changed(void)
{
	int fd = open(system_path(JOURNAL), O_RDONLY | O_CLOEXEC | O_NOFOLLOW);
	struct flock lock = { .l_type = F_RDLCK };
	bool dead = fd >= 0 && !fcntl(fd, F_OFD_GETLK, &lock) && lock.l_type == F_UNLCK;

	if (fd >= 0)
		close(fd);
	if (!dead)
		return NULL;
	read_journal();
	return list_changes();
}

static bool write_setting(enum knob_id id, const char *value)
{
	const char *now = system_setting(knobs[id].path);
	bool written;
	int fd;

	if (now && same(now, value))
		return true;
	fd = open(system_path(knobs[id].path), O_WRONLY | O_CLOEXEC | O_TRUNC);
	if (fd < 0)
		return false;
	written = write(fd, value, strlen(value)) == (ssize_t)strlen(value);
	return !close(fd) && written;
}

void knobs_restore(void)
{
	bool restored = true;

	for (int id = 0; id < NR_KNOBS; id++) {
		if (!*originals[id])
			continue;
		/* The module may be gone, and its parameter with it. */
		if (write_setting(id, originals[id]) || errno == ENOENT) {
			*originals[id] = '\0';
			continue;
		}
		warn("cannot restore %s to %s: %s", knobs[id].path, originals[id], strerror(errno));
		restored = false;
	}
	if (restored && ftruncate(journal, 0))
		warn("cannot clear " JOURNAL ": %s", strerror(errno));
}

static int open_journal(void)
{
	/* Any user's "check" must be able to read it, whatever root's umask is. */
	mode_t mask = umask(022);
	struct stat status;
	int dir, fd;

	mkdir(system_path(JOURNAL_DIR), 0755);
	dir = open(system_path(JOURNAL_DIR), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
	if (dir < 0 || fstat(dir, &status))
		die("cannot use " JOURNAL_DIR ": %s%s", strerror(errno),
		    geteuid() ? "; changing settings needs root, so try again with sudo" : "");
	if (status.st_uid != geteuid() || status.st_mode & 022)
		die(JOURNAL_DIR " belongs to another user or is open to others; %s",
		    geteuid() ? "try again with sudo" : "remove it");
	fd = openat(dir, JOURNAL_NAME, O_RDWR | O_APPEND | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0644);
	if (fd < 0)
		die("cannot open " JOURNAL ": %s", strerror(errno));
	close(dir);
	umask(mask);
	return fd;
}

/* From here on, every exit restores the settings. */
void knobs_begin(void)
{
	struct flock lock = { .l_type = F_WRLCK };
	const char *changes;

	journal = open_journal();
	if (fcntl(journal, F_OFD_SETLK, &lock))
		die("another numacost ab is running; wait for it to end");
	read_journal();
	changes = list_changes();
	if (changes)
		warn("restoring what a killed numacost ab left changed: %s", changes);
	knobs_restore();
	atexit(knobs_restore);
}

void knob_set(enum knob_id id, const char *value)
{
	const struct knob *knob = &knobs[id];

	if (!*originals[id]) {
		const char *now = system_setting(knob->path);

		if (!now)
			die("cannot read %s: %s", knob->path, strerror(errno));
		COPY(originals[id], now);
		if (dprintf(journal, "%s=%s\n", knob->name, now) < 0)
			die("cannot write " JOURNAL ": %s", strerror(errno));
	}
	if (!write_setting(id, value))
		die("cannot set %s to %s: %s", knob->path, value, strerror(errno));
}
