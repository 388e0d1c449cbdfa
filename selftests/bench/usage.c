// SPDX-License-Identifier: GPL-2.0
/*
 * usage COMMAND...: prints the command's CPU time in ns, its peak memory in KiB, and the longest
 * that it kept its CPU from a real-time thread, in ns. It runs on the last CPU.
 */
#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "machine.h"
#include "tasks.h"

#define NAP_NS 100000

static long long ns_of(struct timeval time)
{
	return time.tv_sec * 1000 * MS + time.tv_usec * 1000;
}

/* Once the command has run, it lingers as a zombie. */
static bool has_ended(pid_t pid)
{
	siginfo_t info = {};

	return waitid(P_PID, pid, &info, WEXITED | WNOHANG | WNOWAIT) || info.si_pid;
}

int main(int argc, char **argv)
{
	long long longest_ns = 0;
	struct rusage usage;
	int status;
	pid_t pid;

	if (argc < 2)
		give_up("usage: usage COMMAND...");
	confine(0, sysconf(_SC_NPROCESSORS_ONLN) - 1, -1);
	if (sched_setscheduler(0, SCHED_FIFO | SCHED_RESET_ON_FORK, &(struct sched_param) { 1 }))
		fatal("sched_setscheduler");
	pid = fork();
	if (!pid) {
		dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
		execvp(argv[1], argv + 1);
		fatal(argv[1]);
	}
	while (!has_ended(pid)) {
		long long due_ns = now_ns() + NAP_NS;

		nanosleep(&(struct timespec) { 0, NAP_NS }, NULL);
		due_ns = now_ns() - due_ns;
		longest_ns = MAX(longest_ns, due_ns);
	}
	/* 1 is numacost's status for a finding. */
	if (wait4(pid, &status, 0, &usage) != pid || !WIFEXITED(status) || WEXITSTATUS(status) > 1)
		give_up("%s failed", argv[1]);
	printf("%lld %ld %lld\n", ns_of(usage.ru_utime) + ns_of(usage.ru_stime), usage.ru_maxrss,
	       longest_ns);
	return 0;
}
