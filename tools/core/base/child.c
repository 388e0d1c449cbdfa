// SPDX-License-Identifier: GPL-2.0
/* Signals stay blocked, and are taken only while waiting. */
#include <linux/mempolicy.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "core/base/child.h"

int stop_signal;
sigset_t deferred_signals;
static sigset_t original;
static bool policy_was_default, thp_was_allowed;

/* A command inherits both, and so gets them as the reader did. */
static void hide(bool hidden)
{
	if (policy_was_default)
		syscall(SYS_set_mempolicy, hidden ? MPOL_LOCAL : MPOL_DEFAULT, NULL, 0);
	if (thp_was_allowed)
		prctl(PR_SET_THP_DISABLE, hidden, 0, 0, 0);
}

/* The balancer passes over a process with a memory policy, which keeps the reader out of it. */
void hide_from_balancer(void)
{
	int policy;

	policy_was_default = !syscall(SYS_get_mempolicy, &policy, NULL, 0, NULL, 0) &&
			     policy == MPOL_DEFAULT;
	hide(true);
}

/* khugepaged would hold up a reader that measures, and the report would be about that. */
void hide_from_khugepaged(void)
{
	thp_was_allowed |= !prctl(PR_GET_THP_DISABLE, 0, 0, 0, 0);
	hide(true);
}

void signals_defer(void)
{
	static const int harmless[] = {
		SIGTSTP, SIGTTIN, SIGTTOU, SIGCONT, SIGWINCH, SIGURG, SIGPIPE,
	};
	struct sigaction action;

	sigfillset(&deferred_signals);
	for_each_in(number, harmless)
		sigdelset(&deferred_signals, *number);
	/* nohup's choice stands. */
	if (!sigaction(SIGHUP, NULL, &action) && action.sa_handler == SIG_IGN)
		sigdelset(&deferred_signals, SIGHUP);
	signal(SIGCHLD, SIG_DFL);
	sigprocmask(SIG_BLOCK, &deferred_signals, &original);
}

/* The signal's number, or 0 at the deadline. */
static int take_signal(u64 deadline_ns, siginfo_t *info)
{
	int number;

	do {
		u64 ns = MIN(minus(deadline_ns, now_ns()), 3600 * NS_PER_S);

		number = sigtimedwait(&deferred_signals, info,
				      &(struct timespec) { ns / NS_PER_S, ns % NS_PER_S });
	} while (number < 0 && now_ns() < deadline_ns);
	if (number > 0 && number != SIGCHLD && !stop_signal)
		stop_signal = number;
	return MAX(number, 0);
}

/* False if the reader has been asked to stop. */
bool sleep_until(u64 deadline_ns)
{
	siginfo_t info;

	while (!stop_signal && take_signal(deadline_ns, &info))
		;
	return !stop_signal;
}

/* Keeps the beat, but does not race to catch up after a stall. */
u64 next_tick(u64 *tick_ns, u64 interval_ns)
{
	*tick_ns = (*tick_ns + interval_ns > now_ns() ? *tick_ns : now_ns()) + interval_ns;
	return *tick_ns;
}

/*
 * The command writes to the files @out and @errors. A @detached one reads nothing, and gets its
 * own process group. No shell is involved.
 */
bool child_start(struct child *child, char *const *argv, int out, int errors, bool detached)
{
	posix_spawn_file_actions_t files;
	posix_spawnattr_t attributes;
	sigset_t defaults;
	int err;

	sigemptyset(&defaults);
	sigaddset(&defaults, SIGPIPE);
	sigaddset(&defaults, SIGXFSZ);
	posix_spawnattr_init(&attributes);
	posix_spawnattr_setsigmask(&attributes, &original);
	posix_spawnattr_setsigdefault(&attributes, &defaults);
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF |
					      (detached ? POSIX_SPAWN_SETPGROUP : 0));
	posix_spawn_file_actions_init(&files);
	posix_spawn_file_actions_adddup2(&files, out, STDOUT_FILENO);
	posix_spawn_file_actions_adddup2(&files, errors, STDERR_FILENO);
	if (detached)
		posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
	*child = (struct child) { .own_group = detached };
	hide(false);
	err = posix_spawnp(&child->pid, argv[0], &files, &attributes, argv, environ);
	hide(true);
	posix_spawn_file_actions_destroy(&files);
	posix_spawnattr_destroy(&attributes);
	if (err) {
		warn("cannot run %s: %s", argv[0], strerror(err));
		child->status = err == ENOENT ? 127 : 126;
	}
	return !err;
}

/* True once the command has ended. Signals are passed on to it. */
bool child_wait(struct child *child, u64 deadline_ns)
{
	for (;;) {
		siginfo_t info;
		int status, number;
		pid_t pid;

		/* A subreaper also inherits its command's orphans. */
		while ((pid = waitpid(-1, &status, WNOHANG)) > 0) {
			if (pid != child->pid)
				continue;
			child->status = WIFEXITED(status) ? WEXITSTATUS(status) :
							    128 + WTERMSIG(status);
			return true;
		}
		number = take_signal(deadline_ns, &info);
		if (!number)
			return false;
		if (number == SIGCHLD)
			continue;
		/* A terminal's signal has reached the command already, if it is in our group. */
		if (child->own_group)
			kill(-child->pid, SIGKILL);
		else if (info.si_code != SI_KERNEL)
			kill(child->pid, number);
	}
}
