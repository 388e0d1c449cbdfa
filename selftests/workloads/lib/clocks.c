// SPDX-License-Identifier: GPL-2.0
/* Reads the kernel's accounting of a thread, and leaves figures for a shell test. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "clocks.h"
#include "machine.h"

struct clocks clocks_now(void)
{
	long long queued_ns = atoll(strchr(slurp("/proc/thread-self/schedstat"), ' '));
	struct timespec cpu;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &cpu);
	return (struct clocks) { now_ns(), cpu.tv_sec * 1000 * MS + cpu.tv_nsec, queued_ns };
}

/* As a JSON object of its own, in the file "own". */
void tell(const char *name, long long value)
{
	FILE *file = fopen("own", "a");

	if (!file || fprintf(file, "{\"%s\": %lld}\n", name, value) < 0 || fclose(file))
		fatal("own");
}

/* What became of the calling thread's time since @start. */
void tell_clocks(struct clocks start)
{
	struct clocks end = clocks_now();
	long long wall_ns = end.wall_ns - start.wall_ns, queued_ns = end.queued_ns - start.queued_ns;

	tell("wall_ns", wall_ns);
	tell("queued_ns", queued_ns);
	tell("asleep_ns", wall_ns - queued_ns - (end.cpu_ns - start.cpu_ns));
}
