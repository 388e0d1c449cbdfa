// SPDX-License-Identifier: GPL-2.0
/*
 * A reader loads the module as transient, with its probes off, and holds them on through
 * open files. Those also pin the module, so of several readers the last one unloads it.
 */
#include <libgen.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "core/base/child.h"
#include "core/collect/debugfs.h"
#include "core/collect/system.h"
#include "core/subject.h"
#include "loader/loader.h"

#define PARAMETERS "probes=none transient=1"

/* While another machine's files are being read, this one's kernel is not to be touched. */
static bool is_this_machine(void)
{
	return same(system_path("/").s, "/");
}

/* The last line that it prints. Its exit status is lost if SIGCHLD is ignored. */
static struct phrase modprobe(const char *arguments)
{
	FILE *output = popen(phrase("/sbin/modprobe --ignore-install %s 2>&1", arguments).s, "re");
	struct phrase line = {};

	if (!output)
		return phrase("/bin/sh: %s", strerror(errno));
	while (fgets(line.s, sizeof(line.s), output))
		*strchrnul(line.s, '\n') = '\0';
	pclose(output);
	return line;
}

/* The file at the top of this program's checkout, or else beside the program; or NULL. */
static char *find_own_file(void)
{
	char *self __free = realpath("/proc/self/exe", NULL), *folder = dirname(self);

	for (int up = same(basename(folder), "tools"); self && up >= 0; up--) {
		char *path __free = aprintf("%s%s/numacost.ko", folder, up ? "/.." : "");

		if (!access(path, R_OK))
			return must(strdup(path));
	}
	return NULL;
}

bool module_is_installed(void)
{
	char *path __free = find_own_file();

	return is_this_machine() &&
	       (path || starts(modprobe("--show-depends numacost").s, "insmod "));
}

/* Keeps one reader's loading and holding apart from another's unloading, until it is closed. */
static int take_turn(void)
{
	int fd = open(system_path(PATH_DEBUGFS).s, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	flock(fd, LOCK_EX);
	return fd;
}

/* Patching the kernel is work on the reader's own thread, which a busy machine would starve. */
static int set_nice(int value)
{
	int old = getpriority(PRIO_PROCESS, 0);

	setpriority(PRIO_PROCESS, 0, value);
	return old;
}

/* It stays if another reader has a file open, or someone has set probes= since. */
static void unload(void)
{
	int turn;

	set_nice(PRIO_MIN);
	probes_release();
	turn = take_turn();
	if (module_is_transient())
		syscall(SYS_delete_module, "numacost", O_NONBLOCK);
	close(turn);
}

static pid_t guardian;

static void dismiss_guardian(void)
{
	if (!waitpid(guardian, NULL, WNOHANG) && !kill(guardian, SIGKILL))
		waitpid(guardian, NULL, 0);
}

/*
 * Should the reader be killed, a child that waits for just that unloads the module in its
 * place, once the kernel has closed the reader's files. Signals are deferred.
 */
static void unload_at_any_exit(void)
{
	pid_t reader = getpid();

	guardian = fork();
	if (guardian) {
		/* The child goes first, as it may not yet have closed its copies of the files. */
		atexit(unload);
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
	unload();
	_exit(0);
}

/* @why is the text of an errno, as that is all that modprobe gives. */
static char *explain(const char *why)
{
	char *lockdown __free = system_setting(PATH_LOCKDOWN);
	bool denied = strstr(why, strerror(EPERM));

	if (denied && geteuid())
		return aprintf("loading the module needs root; try again with sudo");
	if (strstr(why, strerror(EKEYREJECTED)) || strstr(why, strerror(ENOKEY)) ||
	    strstr(why, strerror(EBADMSG)) || (denied && lockdown && !same(lockdown, "none")))
		return aprintf("the kernel rejected the module's signature (Secure Boot or lockdown); sign it and enrol the key, as under SECURE BOOT in 'man numacost'");
	return aprintf("cannot load the module (%s); see dmesg, and rebuild it with 'make' if it does not fit this kernel",
		       why);
}

/* Needs no other program, for a machine without packages. Returns 0 or an errno. */
static int insert_file(const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	int err = fd < 0 || syscall(SYS_finit_module, fd, PARAMETERS, 0) ? errno : 0;

	if (fd >= 0)
		close(fd);
	return err;
}

/* Returns why the module is not to be had, or NULL. */
static char *load(void)
{
	char *path __free = find_own_file();
	struct stat program, file;
	struct phrase why = {};

	/* In a folder such as /tmp, anyone could have put it there. */
	if (path && (stat("/proc/self/exe", &program) || lstat(path, &file) ||
		     (file.st_uid && file.st_uid != program.st_uid)))
		return aprintf("%s belongs to another user than this program does", path);
	if (is_this_machine())
		why = path ? phrase("%s: %s", path, strerror(insert_file(path))) :
			     modprobe("numacost " PARAMETERS);
	if (system_has(PATH_MODULE))
		return NULL;
	if (!module_is_installed())
		return aprintf("the module is not installed for this kernel; try: make && sudo make install, or copy numacost.ko beside this program");
	return explain(why.s);
}

/* For a later start, after module_try(). */
struct error *module_hold(const char *groups)
{
	int old_nice = set_nice(PRIO_MIN);
	struct error *error;

	startup_step("switching the probes on");
	error = probes_hold(groups);
	set_nice(old_nice);
	startup_end(!error);
	return error;
}

/*
 * Loads it if need be, and keeps it loaded and @groups on until this process ends.
 * Sets @obstacle if it is not to be had, which is no error, as a command may do without.
 */
struct error *module_try(const char *groups, char **obstacle)
{
	int turn, old_nice = set_nice(PRIO_MIN);
	struct error *error;
	bool unloads;

	startup_step("waiting for another numacost");
	turn = take_turn();
	startup_step("loading the module");
	*obstacle = system_has(PATH_MODULE) ? NULL : load();
	unloads = is_this_machine() && module_is_transient();
	startup_step("switching the probes on");
	error = *obstacle ? NULL : probes_hold(groups);
	close(turn);
	startup_step("taking the first sample");
	set_nice(old_nice);
	if (error || *obstacle)
		startup_end(false);
	if (unloads)
		unload_at_any_exit();
	return error;
}

static struct error *load_and_hold(const char *groups)
{
	char *obstacle __free = NULL;
	struct error *error = module_try(groups, &obstacle);

	return obstacle ? error_new("%s", obstacle) : error;
}

/* Measuring has begun once there is a sample to subtract. */
static void sample(struct snapshot *now, const struct snapshot *before)
{
	startup_end(true);
}

const struct subject loader_subject = { .load_and_hold = load_and_hold, .sample = sample };
