// SPDX-License-Identifier: GPL-2.0
/*
 * A setting's old value goes into a journal before it is changed, so that even
 * SIGKILL leaves a trace. The journal is in /run, which a reboot clears along with
 * the settings. Its lock tells a live experiment from a dead one.
 */
#include "core/collect/debugfs.h"
#include "core/collect/system.h"
#include "core/subject.h"
#include "knobs/knobs.h"

#define JOURNAL_DIR "/run/numacost"
#define JOURNAL_NAME "changed"
#define JOURNAL JOURNAL_DIR "/" JOURNAL_NAME

/* The journal, and the values in it that are yet to be restored. */
static int journal = -1;
static struct original {
	struct knob knob;
	char value[256];
} originals[8];
static size_t nr_originals;

static const char *original_of(const char *path)
{
	for_each(each, originals, nr_originals)
		if (same(each->knob.path, path))
			return each->value;
	return NULL;
}

/* Reads the journal, and lists the settings that differ from it. */
static char *read_journal(void)
{
	char *text __free = system_read(JOURNAL), *rest = text, *value, *changes = NULL;

	nr_originals = 0;
	while ((value = strsep(&rest, "\n")) && nr_originals < ARRAY_SIZE(originals)) {
		char *now __free = NULL;
		struct original *old = &originals[nr_originals];
		const char *name = strsep(&value, "=");

		if (!value || !knob_find(&old->knob, name))
			continue;
		nr_originals++;
		COPY(old->value, value);
		now = knob_read(&old->knob);
		if (now && !same(now, value))
			append(&changes, "; ", "%s is %s, and was %s (echo %s > %s)", name, now, value,
			       value, old->knob.path);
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
static bool knob_write(const struct knob *knob, const char *value)
{
	char *now __free = knob_read(knob);

	return (now && same(now, value)) || system_write(knob->path, value);
}

void knobs_restore(void)
{
	size_t left = nr_originals;

	/* The last first, as two names may stand for one setting. */
	for (size_t i = left; i--;) {
		struct original *old = &originals[i];

		/* The module may be gone, and its parameter with it. */
		if (knob_write(&old->knob, old->value) || errno == ENOENT)
			memmove(old, old + 1, (--left - i) * sizeof(*old));
		else
			warn("cannot restore %s to %s: %s", old->knob.path, old->value, strerror(errno));
	}
	nr_originals = left;
	if (!left && ftruncate(journal, 0))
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

/* Of each pair, the kernel keeps only the one that was written last, and the other reads 0. */
static const char *const twins[] = {
	"vm.dirty_ratio", "vm.dirty_bytes", "vm.dirty_background_ratio", "vm.dirty_background_bytes",
	"vm.overcommit_ratio", "vm.overcommit_kbytes",
};

/* False if @knob is in no such pair. */
static bool find_twin(struct knob *twin, const struct knob *knob)
{
	for (size_t i = 0; i < ARRAY_SIZE(twins); i++)
		if (knob_find(twin, twins[i]) && same(twin->path, knob->path))
			return knob_find(twin, twins[i ^ 1]);
	return false;
}

static struct error *remember(const struct knob *knob)
{
	char *now __free = knob_read(knob);

	if (!now)
		return error_new("cannot read %s: %s", knob->path, strerror(errno));
	if (strchr(now, '\n') || strlen(now) >= sizeof(originals->value) ||
	    nr_originals == ARRAY_SIZE(originals))
		return error_new("%s holds too much to be restored afterwards", knob->path);
	if (dprintf(journal, "%s=%s\n", knob->name, now) < 0)
		return error_new("cannot write " JOURNAL ": %s", strerror(errno));
	originals[nr_originals].knob = *knob;
	COPY(originals[nr_originals].value, now);
	nr_originals++;
	return NULL;
}

/* Changes a setting until knobs_restore(). */
struct error *knob_set(const char *name, const char *value)
{
	struct error *error = NULL;
	struct knob knob, twin;
	bool paired;

	if (!knob_find(&knob, name))
		return error_new("the setting %s has gone", name);
	paired = find_twin(&twin, &knob);
	if (!original_of(knob.path) && !(paired && original_of(twin.path)))
		error = remember(paired && !system_setting_is(twin.path, "0") ? &twin : &knob);
	if (!error && !knob_write(&knob, value))
		return error_new("cannot set %s to %s: %s", knob.path, value, strerror(errno));
	return error;
}

/*
 * For those who count on "modprobe numacost", which does nothing if a dead reader left
 * the module behind. Returns why the module is not measuring, or that it was not.
 */
struct error *knobs_revive_probes(void)
{
	const char *groups;
	struct knob probes;

	if (!same(probes_now().s, "none"))
		return NULL;
	if (knobs_in_use())
		return error_new("nothing is being measured while numacost ab has the probes off");
	free(read_journal());
	groups = module_is_transient() ? "default" : original_of(PATH_PROBES);
	if (groups && !same(groups, "none") && knob_find(&probes, "probes") && knob_write(&probes, groups))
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
