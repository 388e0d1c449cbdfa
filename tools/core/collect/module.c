// SPDX-License-Identifier: GPL-2.0
/*
 * A reader loads the module as transient, with its probes off, and holds them on through
 * open files. Those also pin the module, so of several readers the last one unloads it.
 */
#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <sys/file.h>
#include <unistd.h>

#include "core/base/child.h"
#include "core/collect/debugfs.h"
#include "core/collect/loader.h"
#include "core/collect/module.h"
#include "core/collect/system.h"
#include "core/subject.h"

/* While another machine's files are being read, this one's kernel is not to be touched. */
static bool is_this_machine(void)
{
	return same(system_path("/").s, "/");
}

/* Sets @path to the one built beside this program in a checkout, else to any installed one. */
struct error *module_find(char **path)
{
	char self[PATH_MAX];

	*path = NULL;
	if (!is_this_machine())
		return NULL;
	if (realpath("/proc/self/exe", self) && same(basename(dirname(self)), "tools")) {
		char *beside __free = aprintf("%s/numacost.ko", dirname(self));

		if (!access(beside, R_OK)) {
			*path = must(strdup(beside));
			return NULL;
		}
	}
	return loader_find(path);
}

/* Keeps one reader's loading and holding apart from another's unloading, until it is closed. */
static int take_turn(void)
{
	int fd = open(system_path(PATH_DEBUGFS).s, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	flock(fd, LOCK_EX);
	return fd;
}

bool module_is_transient(void)
{
	return system_setting_is(PATH_PROBES, "none") && system_setting_is(PATH_TRANSIENT, "Y");
}

/* It stays if another reader has a file open, or someone has set probes= since. */
static void unload(void)
{
	int turn;

	probes_release();
	turn = take_turn();
	if (module_is_transient())
		loader_remove();
	close(turn);
}

static char *explain(int err, const char *path)
{
	char *lockdown __free = system_setting(PATH_LOCKDOWN);

	if (err == EPERM && geteuid())
		return aprintf("loading the module needs root; try again with sudo");
	if (err == EKEYREJECTED || err == ENOKEY || err == EBADMSG ||
	    (err == EPERM && lockdown && !same(lockdown, "none")))
		return aprintf("the kernel rejected the module's signature (Secure Boot or lockdown); sign it and enrol the key, as under SECURE BOOT in 'man numacost'");
	if (err == ENOEXEC || err == EINVAL || err == ENOENT)
		return aprintf("%s does not fit this kernel; rebuild it with 'make', and see dmesg",
			       path);
	return aprintf("cannot load %s: %s; see dmesg", path, strerror(err));
}

/* Sets @obstacle if the module is not to be had. */
static struct error *load(char **obstacle)
{
	char *path __free = NULL;
	struct error *error = module_find(&path) ?: path ? loader_open() : NULL;
	int err;

	if (error)
		return error;
	if (!path) {
		*obstacle = aprintf("the module is not installed for this kernel; %s", loader_remedy);
		return NULL;
	}
	err = loader_insert(path, "probes=none transient=1");
	if (err && err != EEXIST)
		*obstacle = explain(err, path);
	return NULL;
}

/*
 * Loads it if need be, and keeps it loaded and @groups on until this process ends.
 * Sets @obstacle if it is not to be had, which is no error, as a command may do without.
 */
struct error *module_try(const char *groups, char **obstacle)
{
	int turn = take_turn();
	struct error *error = system_has(PATH_MODULE) ? NULL : load(obstacle);
	bool unloads = !error && !*obstacle && is_this_machine() && module_is_transient();

	if (unloads) {
		error = loader_open();
		unloads = !error;
	}
	if (!error && !*obstacle)
		error = ask_subjects(forbid_probes) ?: probes_hold(groups);
	close(turn);
	if (unloads)
		at_any_exit(unload);
	return error;
}

/* To patch its code the kernel interrupts every CPU, and for a kprobe arm64 stops them all. */
static void warn_of_patching(void)
{
	char *cpus __free = system_setting("/sys/devices/system/cpu/nohz_full");

	if (cpus && isdigit((unsigned char)*cpus) &&
	    (!system_has(PATH_MODULE) || same(probes_now().s, "none")))
		warn("switching the probes on, and later off, briefly stops the nohz_full CPUs %s; to have that happen only once, keep the module loaded",
		     cpus);
}

/* NULL is the default groups. */
struct error *module_use(const char *groups)
{
	char *obstacle __free = NULL;
	struct error *error;

	warn_of_patching();
	error = module_try(groups ?: "default", &obstacle);
	return obstacle ? error_new("%s", obstacle) : error;
}
