// SPDX-License-Identifier: GPL-2.0
/* Reads the kernel's accounting of a thread, and leaves figures for a shell test. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#include "figures.h"
#include "machine.h"

long count_sleeps(void)
{
	struct rusage usage;

	getrusage(RUSAGE_THREAD, &usage);
	return usage.ru_nvcsw;
}

struct clocks clocks_now(void)
{
	long long queued_ns = atoll(strchr(slurp("/proc/thread-self/schedstat"), ' '));
	struct timespec cpu;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &cpu);
	return (struct clocks) { now_ns(), cpu.tv_sec * 1000 * MS + cpu.tv_nsec, queued_ns, count_sleeps() };
}

/* As a JSON object of its own, in the file "own". */
void write_figure(const char *name, long long value)
{
	FILE *file = fopen("own", "a");

	if (!file || fprintf(file, "{\"%s\": %lld}\n", name, value) < 0 || fclose(file))
		fatal("own");
}

void begin_figures(void)
{
	unlink("own");
	write_figure("pid", getpid());
}

/* What became of the calling thread's time since @start. */
void write_clocks(struct clocks start)
{
	struct clocks end = clocks_now();
	long long wall_ns = end.wall_ns - start.wall_ns, queued_ns = end.queued_ns - start.queued_ns;

	write_figure("wall_ns", wall_ns);
	write_figure("queued_ns", queued_ns);
	write_figure("asleep_ns", wall_ns - queued_ns - (end.cpu_ns - start.cpu_ns));
	write_figure("sleeps", end.sleeps - start.sleeps);
}

/*
 * The kernel's account of its cgroup's waits for memory, which it keeps from 4.20. It drops what
 * falls between two readings that are less than a tick apart, so a workload reads it only once.
 */
static long long pressure_us(void)
{
	const char *path = "/sys/fs/cgroup/numacost-test/memory.pressure";

	return exists(path) ? atoll(strstr(slurp(path), "total=") + 6) : 0;
}

/* Reading code back in would count as such a wait. */
void open_pressure_account(void)
{
	if (mlockall(MCL_CURRENT))
		fatal("mlockall");
	write_figure("pressure_before_us", pressure_us());
}
