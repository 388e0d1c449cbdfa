// SPDX-License-Identifier: GPL-2.0
/* Starts threads and processes, and says where they may run. */
#include <numa.h>
#include <numaif.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "memory.h"
#include "tasks.h"

void run_on(int node)
{
	if (numa_run_on_node(node))
		fatal("numa_run_on_node");
}

/* To one CPU, or to two if @other_cpu is not negative. */
void confine(pid_t pid, int cpu, int other_cpu)
{
	cpu_set_t cpus = {};

	CPU_SET(cpu, &cpus);
	if (other_cpu >= 0)
		CPU_SET(other_cpu, &cpus);
	if (sched_setaffinity(pid, sizeof(cpus), &cpus))
		fatal("sched_setaffinity");
}

void *stay_idle(void *unused)
{
	for (;;)
		pause();
	return NULL;
}

pthread_t start_thread(void *(*run)(void *), void *data)
{
	pthread_t thread;

	if (pthread_create(&thread, NULL, run, data))
		fatal("pthread_create");
	return thread;
}

void run_in_thread(void *(*run)(void *), void *data)
{
	pthread_join(start_thread(run, data), NULL);
}

/* The scanner skips the local pages of a process that has only one thread. */
void add_idle_thread(void)
{
	start_thread(stay_idle, NULL);
}

/* A process with that command name, which repeats @step until it or its parent is killed. */
pid_t start_child(const char *name, void *(*step)(void *))
{
	pid_t pid = fork();

	if (!pid) {
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		prctl(PR_SET_NAME, name);
		for (;;)
			step(NULL);
	}
	return pid;
}

bool child_succeeded(pid_t pid)
{
	int status;

	return waitpid(pid, &status, 0) == pid && !status;
}

void end_child(pid_t pid)
{
	kill(pid, SIGKILL);
	child_succeeded(pid);
}

/* How often this thread has slept. */
long sleeps(void)
{
	struct rusage usage;

	getrusage(RUSAGE_THREAD, &usage);
	return usage.ru_nvcsw;
}

static int nr_changes, writer_node;

static void *change_mapping(void *page)
{
	run_on(writer_node);
	for (;;) {
		int count = __atomic_add_fetch(&nr_changes, 1, __ATOMIC_RELAXED);

		mprotect(page, page_size, count % 2 ? PROT_READ : PROT_NONE);
		sleep_ms(1);
	}
	return NULL;
}

/* A thread on @node that takes mmap_lock for writing each millisecond. */
void add_mmap_writer(int node)
{
	writer_node = node;
	start_thread(change_mapping, map_pages(1, false).start);
}

int mmap_writes(void)
{
	return __atomic_load_n(&nr_changes, __ATOMIC_RELAXED);
}

static long idlers;

static int fault_and_idle(void *page)
{
	peek((struct region) { page, 1 });
	__atomic_add_fetch(&idlers, 1, __ATOMIC_RELAXED);
	for (;;)
		syscall(SYS_ppoll, NULL, 0, NULL, NULL, 0);
	return 0;
}

/* Threads that have each taken one fault. They are bare ones, as only those are cheap enough. */
void add_idle_crowd(long count)
{
	struct region pages = map_pages(count, false);
	const long stack_size = 512;
	char *stacks = calloc(count, stack_size);

	if (count > atol(slurp("/proc/sys/kernel/threads-max")) / 2)
		set("/proc/sys/kernel/threads-max", text("%ld", 2 * count));
	if (count > atol(slurp("/proc/sys/kernel/pid_max")) / 2)
		set("/proc/sys/kernel/pid_max", text("%ld", 2 * count));
	/* Such a stack has no room for the dynamic linker. */
	syscall(SYS_getpid);
	for (long i = 0; i < count; i++)
		if (clone(fault_and_idle, stacks + (i + 1) * stack_size,
			  CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND | CLONE_THREAD,
			  pages.start + i * page_size) < 0)
			fatal("clone");
	while (__atomic_load_n(&idlers, __ATOMIC_RELAXED) < count)
		sleep_ms(10);
}

static int live_briefly(void *page)
{
	int node, status;

	if (!page)
		return 0;
	node = nodes[node_of(page) == nodes[0]];
	return move_pages(0, 1, &page, &node, &status, MPOL_MF_MOVE) || status != node;
}

/* With @migrate, each moves one page and so earns a row. They share memory, to be quick. */
void churn_processes(long count, bool migrate)
{
	struct region page = place_pages(nodes[0], 1, false);
	static char stack[65536] __attribute__((__aligned__(16)));

	while (count--)
		if (!child_succeeded(clone(live_briefly, stack + sizeof(stack),
					   CLONE_VM | CLONE_VFORK | CLONE_FILES | CLONE_FS | SIGCHLD,
					   migrate ? page.start : NULL)))
			fatal("a short-lived process");
}
