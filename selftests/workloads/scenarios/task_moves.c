// SPDX-License-Identifier: GPL-2.0
/*
 * A task takes hint faults away from the node that it prefers, and the scheduler must
 * answer with a stick, a swap and a move: see task_numa_compare() in the kernel.
 *
 * stick  The task may not leave its CPU.
 * swap   Its home CPU runs a rival, which prefers no node.
 * move   The rival prefers that node too, so a swap would gain less.
 *
 * Both are real-time tasks. So the load balancer leaves them alone, and the scheduler
 * finds nothing else running on the home CPU. Behind them waits ballast that makes
 * the home node busy, yet by far the lighter one. Until the load averages show that,
 * the answer is a stick, which changes nothing.
 */
#include <numa.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "scenario.h"

#define AUTOGROUP "/proc/sys/kernel/sched_autogroup_enabled"
#define PAGES 503
#define STACK_SIZE (64 << 10)

/* The scheduler looks again after a sixteenth of the scan period, here at most 200 ms. */
#define PAUSE_MS 20

enum { HEAVY = -20, MIDDLING = -10, LIGHT = 19 };
enum { RIVAL_PRIORITY = 1, OWN_PRIORITY };

static int home, home_cpu, away_cpu;
static struct region region;
static long pages_used;
static pid_t self, ballast[2 * CPU_SETSIZE];
static int nr_ballast;

static int first_cpu(int node)
{
	run_on(node);
	return sched_getcpu();
}

static long own_statistic(const char *name)
{
	const char *at = strstr(slurp("/proc/self/sched"), name);

	if (!at)
		give_up("/proc/self/sched has no %s", name);
	return atol(strchr(at, ':') + 1);
}

/* Each pass of the scanner adds the faults since the last one to the task's statistics. */
static void prefer_home(void)
{
	long long deadline = now_ns() + PATIENCE_NS;
	long node, faults;

	/* Were another thread's faults to count, the two would share a preference that drifts. */
	opt_out_of_balancing(true);
	add_idle_thread();
	region = place_pages(home, PAGES, false);
	do {
		await_marks(region.pages);
		peek(region);
		node = own_statistic("numa_preferred_nid");
		faults = own_statistic("total_numa_faults");
		if (now_ns() > deadline)
			give_up("expected node %d after %d faults, saw node %ld after %ld", home,
				PAGES / 2, node, faults);
	} while (node != home || faults < PAGES / 2);
	await_marks(region.pages);
}

static void make_real_time(pid_t pid, int priority)
{
	if (sched_setscheduler(pid, SCHED_FIFO | SCHED_RESET_ON_FORK,
			       &(struct sched_param) { priority }))
		fatal("sched_setscheduler");
}

static int spin(void *running)
{
	/* A real-time one would keep the idle thread of a parent that gives up from ending. */
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	while (getppid() == self)
		if (running)
			*(atomic_bool *)running = true;
	return 0;
}

/* It starts behind us on our CPU. With CLONE_VM it inherits our preference. */
static pid_t start_spinner(int flags, int nice, atomic_bool *running)
{
	static char stack[STACK_SIZE] __attribute__((__aligned__(16)));
	pid_t pid = clone(spin, stack + sizeof(stack), flags | SIGCHLD, running);

	if (pid < 0 || setpriority(PRIO_PROCESS, pid, nice))
		fatal("a spinner");
	return pid;
}

static void add_ballast(int cpu, int nice)
{
	for (int i = 0; i < 2; i++) {
		ballast[nr_ballast] = start_spinner(0, nice, NULL);
		confine(ballast[nr_ballast++], cpu, -1);
	}
}

static void take_hint_fault(void)
{
	if (pages_used == region.pages)
		give_up("expected to be on CPU %d after %ld hint faults, saw CPU %d", home_cpu,
			pages_used, sched_getcpu());
	spin_ticks(PAUSE_MS);
	peek(page_of(region, pages_used++));
}

static void go_home_past_rival(int flags)
{
	atomic_bool *running = mmap(NULL, page_size, PROT_READ | PROT_WRITE,
				    MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	pid_t rival;

	if (running == MAP_FAILED)
		fatal("mmap");
	/* A swap must not add load to the heavier node, so the rival is lighter than we are. */
	rival = start_spinner(flags, LIGHT, running);
	/* After a swap, a CPU that got a lesser task would pull us back before we have run. */
	make_real_time(rival, flags & CLONE_VM ? RIVAL_PRIORITY : OWN_PRIORITY);
	confine(rival, home_cpu, -1);
	while (!*running)
		;
	confine(rival, home_cpu, away_cpu);
	confine(0, home_cpu, away_cpu);
	while (sched_getcpu() != home_cpu)
		take_hint_fault();
	end_child(rival);
	confine(0, away_cpu, -1);
}

static void stick_swap_and_move(void)
{
	self = getpid();
	home = nodes[0];
	away_cpu = first_cpu(nodes[1]);
	home_cpu = first_cpu(home);
	/* On old kernels, a rival that has never run keeps the load of nice 0. Ours must be more. */
	if (setpriority(PRIO_PROCESS, 0, MIDDLING))
		fatal("setpriority");
	prefer_home();
	/* A real-time task keeps the load that it had until it changes CPU, so it swaps first. */
	confine(0, away_cpu, -1);
	make_real_time(0, OWN_PRIORITY);

	/* The stick. */
	take_hint_fault();

	add_ballast(away_cpu, HEAVY);
	for (int cpu = 0; cpu < numa_num_configured_cpus(); cpu++)
		if (numa_node_of_cpu(cpu) == home)
			add_ballast(cpu, LIGHT);
	go_home_past_rival(0);
	go_home_past_rival(CLONE_VM);

	/* All at once, as a light one would otherwise wait for the others' turns. */
	for (int i = 0; i < nr_ballast; i++)
		kill(ballast[i], SIGKILL);
	while (nr_ballast)
		end_child(ballast[--nr_ballast]);
}

SCENARIO(task_moves)
{
	pid_t pid;

	/* A task's load is its share of its group's. Only new tasks heed this setting. */
	if (exists(AUTOGROUP))
		set(AUTOGROUP, "0");
	pid = fork();
	if (!pid) {
		stick_swap_and_move();
		exit(0);
	}
	if (!child_succeeded(pid))
		exit(1);
}
