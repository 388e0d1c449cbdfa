// SPDX-License-Identifier: GPL-2.0
/*
 * A reader loads the module as transient, with its probes off, and holds them on through
 * open files. Those also pin the module, so of several readers the last one unloads it.
 */
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/child.h"
#include "core/collect/debugfs.h"
#include "core/collect/system.h"
#include "core/subject.h"
#include "loader/loader.h"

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

static pid_t guardian;

static void dismiss_guardian(void)
{
	if (!waitpid(guardian, NULL, WNOHANG) && !kill(guardian, SIGKILL))
		waitpid(guardian, NULL, 0);
}

/*
 * Calls @tidy at exit. Should the reader be killed, a child that waits for just that
 * calls it instead, once the kernel has closed the reader's files. Signals are deferred.
 */
static void at_any_exit(void (*tidy)(void))
{
	pid_t reader = getpid();

	guardian = fork();
	if (guardian) {
		/* The child goes first, as it may not yet have closed its copies of the files. */
		atexit(tidy);
		if (guardian > 0)
			atexit(dismiss_guardian);
		return;
	}
	setsid();
	prctl(PR_SET_NAME, "nc-unloader");
	for (long fd = MIN(sysconf(_SC_OPEN_MAX), 1024); fd--;)
		close((int)fd);
	prctl(PR_SET_PDEATHSIG, SIGCHLD);
	while (getppid() == reader)
		sigwaitinfo(&deferred_signals, NULL);
	tidy();
	_exit(0);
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
		error = probes_hold(groups);
	close(turn);
	if (unloads)
		at_any_exit(unload);
	return error;
}

static struct error *load_and_hold(const char *groups)
{
	char *obstacle __free = NULL;
	struct error *error = module_try(groups, &obstacle);

	return obstacle ? error_new("%s", obstacle) : error;
}

const struct subject loader_subject = { .load_and_hold = load_and_hold };
