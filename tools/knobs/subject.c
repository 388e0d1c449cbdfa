// SPDX-License-Identifier: GPL-2.0
/*
 * A setting's old value goes into a journal before it is changed, so that even
 * SIGKILL leaves a trace. The journal is in /run, which a reboot clears along with
 * the settings. Its lock tells a live experiment from a dead one.
 */
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/collect/debugfs.h"
#include "core/collect/system.h"
#include "core/subject.h"
#include "knobs/knobs.h"

#define JOURNAL_DIR "/run/numacost"
#define JOURNAL_NAME "changed"
#define JOURNAL JOURNAL_DIR "/" JOURNAL_NAME

const struct knob knobs[NR_KNOBS] = {
	[KNOB_BALANCING] = { "numa_balancing", PATH_BALANCING, "0,1,2,3", "CONFIG_NUMA_BALANCING" },
	[KNOB_THP] = { "thp", PATH_THP "/enabled", "always,madvise,never",
		       "CONFIG_TRANSPARENT_HUGEPAGE" },
	[KNOB_PROBES] = { "probes", PATH_PROBES },
};

/* The journal, and the values in it that are yet to be restored; empty where there is none. */
static int journal = -1;
static char originals[NR_KNOBS][80];

/* Reads the journal, and lists the settings that differ from it. */
static char *read_journal(void)
{
	char *text __free = system_read(JOURNAL), *lines __free = aprintf("\n%s", text ?: "");
	char *changes = NULL;

	for (int id = 0; id < NR_KNOBS; id++) {
		char *now __free = system_setting(knobs[id].path);
		struct phrase key = phrase("\n%s=", knobs[id].name);
		const char *at = strstr(lines, key.s);

		COPY(originals[id], at ? at + strlen(key.s) : "");
		*strchrnul(originals[id], '\n') = '\0';
		if (*originals[id] && now && !same(now, originals[id]))
			append(&changes, "; ", "%s is %s, and was %s (echo %s > %s)",
			       knobs[id].name, now, originals[id], originals[id], knobs[id].path);
	}
	return changes;
}

/* Whether another process is running an experiment. Any user may ask. */
static bool knobs_in_use(void)
{
	int fd = open(system_path(JOURNAL).s, O_RDONLY | O_CLOEXEC | O_NOFOLLOW);
	struct flock lock = { .l_type = F_RDLCK };
	bool locked = fd >= 0 && !fcntl(fd, F_OFD_GETLK, &lock) && lock.l_type != F_UNLCK;

	if (fd >= 0)
		close(fd);
	return locked && journal < 0;
}

/* What a killed experiment left changed, or NULL. */
char *knobs_left_changed(void)
{
	return knobs_in_use() ? NULL : read_journal();
}

/* Changes a setting for good, with no entry in the journal. If it fails, it sets errno. */
static bool knob_write(enum knob_id id, const char *value)
{
	bool written;
	int fd;

	if (system_setting_is(knobs[id].path, value))
		return true;
	fd = open(system_path("%s", knobs[id].path).s, O_WRONLY | O_CLOEXEC | O_TRUNC);
	if (fd < 0)
		return false;
	written = write(fd, value, strlen(value)) == (ssize_t)strlen(value);
	return !close(fd) && written;
}

void knobs_restore(void)
{
	bool restored = true;

	for (int id = 0; id < NR_KNOBS; id++) {
		/* The module may be gone, and its parameter with it. */
		if (!*originals[id] || knob_write(id, originals[id]) || errno == ENOENT) {
			*originals[id] = '\0';
			continue;
		}
		warn("cannot restore %s to %s: %s", knobs[id].path, originals[id], strerror(errno));
		restored = false;
	}
	if (restored && ftruncate(journal, 0))
		warn("cannot clear " JOURNAL ": %s", strerror(errno));
}

static struct error *open_journal(int dir)
{
	struct flock lock = { .l_type = F_WRLCK };
	struct stat status;

	if (dir < 0 || fstat(dir, &status))
		return error_new("cannot use " JOURNAL_DIR ": %s%s", strerror(errno), geteuid() ?
				 "; changing settings needs root, so try again with sudo" : "");
	if (status.st_uid != geteuid() || status.st_mode & 022)
		return error_new(JOURNAL_DIR " belongs to another user or is open to others; %s",
				 geteuid() ? "try again with sudo" : "remove it");
	journal = openat(dir, JOURNAL_NAME, O_RDWR | O_APPEND | O_CREAT | O_NOFOLLOW | O_CLOEXEC,
			 0644);
	if (journal < 0)
		return error_new("cannot open " JOURNAL ": %s", strerror(errno));
	if (fcntl(journal, F_OFD_SETLK, &lock))
		return error_new("another numacost ab is running; wait for it to end");
	return NULL;
}

/* If this succeeds, every exit restores the settings. */
struct error *knobs_begin(void)
{
	char *changes __free = NULL;
	/* Any user's "check" must be able to read the journal, whatever root's umask is. */
	mode_t mask = umask(022);
	struct error *error;
	int dir;

	mkdir(system_path(JOURNAL_DIR).s, 0755);
	dir = open(system_path(JOURNAL_DIR).s, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
	error = open_journal(dir);
	if (dir >= 0)
		close(dir);
	umask(mask);
	if (error)
		return error;
	changes = read_journal();
	if (changes)
		warn("restoring what a killed numacost ab left changed: %s", changes);
	knobs_restore();
	atexit(knobs_restore);
	return NULL;
}

/* Changes a setting until knobs_restore(). */
struct error *knob_set(enum knob_id id, const char *value)
{
	const struct knob *knob = &knobs[id];

	if (!*originals[id]) {
		char *now __free = system_setting(knob->path);

		if (!now)
			return error_new("cannot read %s: %s", knob->path, strerror(errno));
		COPY(originals[id], now);
		if (dprintf(journal, "%s=%s\n", knob->name, now) < 0)
			return error_new("cannot write " JOURNAL ": %s", strerror(errno));
	}
	if (!knob_write(id, value))
		return error_new("cannot set %s to %s: %s", knob->path, value, strerror(errno));
	return NULL;
}

/*
 * For those who count on "modprobe numacost", which does nothing if a dead reader left
 * the module behind. Returns why the module is not measuring, or that it was not.
 */
struct error *knobs_revive_probes(void)
{
	const char *groups;

	if (!same(probes_now().s, "none"))
		return NULL;
	if (knobs_in_use())
		return error_new("nothing is being measured while numacost ab has the probes off");
	free(read_journal());
	groups = module_is_transient() ? "default" : originals[KNOB_PROBES];
	if (*groups && !same(groups, "none") && knob_write(KNOB_PROBES, groups))
		return error_new("a killed reader had left the probes off; they are on from now");
	return error_new("nothing is being measured, as all probes are off; try: echo default > "
			 PATH_PROBES);
}

/* Keeps other readers from spoiling an experiment's runs. */
static struct error *forbid_probes(void)
{
	if (!knobs_in_use() || !same(probes_now().s, "none"))
		return NULL;
	return error_new("a numacost ab is scoring runs with the probes off, and this would spoil them; wait for it to end");
}

const struct subject knobs_subject = { .forbid_probes = forbid_probes };
