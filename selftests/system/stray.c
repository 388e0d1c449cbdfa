// SPDX-License-Identifier: GPL-2.0
/*
 * stray move|swap|stick: a task faults away from the node that it prefers, in
 * the conditions under which the scheduler gives that answer.
 *
 * move   The CPUs where it is are all taken, and its home is idle. A lone task
 *        would not do: without CONFIG_SCHED_MC it is never moved to an idle node.
 * swap   The CPUs of its home are all taken, by threads that may run anywhere.
 * stick  It may not leave.
 */
#include <numa.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>

#include "memory.h"

#define SCAN_PATIENCE_NS (20000 * MS)

static pthread_t crowd[CPU_SETSIZE];
static int crowd_size;

static void *spin(void *unused)
{
	for (;;)
		;
	return NULL;
}

static void allow(pthread_t thread, const cpu_set_t *cpus)
{
	if (pthread_setaffinity_np(thread, sizeof(*cpus), cpus))
		fatal("pthread_setaffinity_np");
}

/* Binds a busy thread to each of the node's CPUs. */
static void occupy(int node, const cpu_set_t *usable)
{
	for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
		cpu_set_t one = {};

		if (!CPU_ISSET(cpu, usable) || numa_node_of_cpu(cpu) != node)
			continue;
		if (pthread_create(&crowd[crowd_size], NULL, spin, NULL))
			fatal("pthread_create");
		CPU_SET(cpu, &one);
		allow(crowd[crowd_size++], &one);
	}
}

/* Scans are paced by CPU time, and a sleeper may wake up elsewhere. */
static void work_for(long long ns)
{
	for (long long until = now_ns() + ns; now_ns() < until;)
		;
}

/*
 * Ends on a spell without faults, because the scheduler ignores a fault that
 * closely follows another. A scan that does not come spoils only this try.
 */
static void await_marks(struct region region, long long since)
{
	long long deadline = now_ns() + SCAN_PATIENCE_NS;
	bool marked;

	do {
		marked = vmstat("numa_pte_updates") - since >= region.pages;
		work_for(100 * MS);
	} while (!marked && now_ns() < deadline);
	if (!marked)
		fputs("# stray: the scanner did not mark the pages\n", stderr);
}

int main(int argc, char **argv)
{
	const char *kind = argc == 2 ? argv[1] : "";
	bool swap = !strcmp(kind, "swap"), stick = !strcmp(kind, "stick");
	int home = nodes[0], away = nodes[1];
	struct region region;
	cpu_set_t usable;
	long long marks;

	if (!swap && !stick && strcmp(kind, "move")) {
		fputs("usage: stray move|swap|stick\n", stderr);
		return 2;
	}
	if (sched_getaffinity(0, sizeof(usable), &usable))
		fatal("sched_getaffinity");

	/* Local hint faults make this the preferred node. */
	add_idle_thread();
	marks = vmstat("numa_pte_updates");
	region = place_pages(home, 251, false);
	await_marks(region, marks);
	marks = vmstat("numa_pte_updates");
	peek(region);

	run_on(away);
	if (!stick)
		occupy(swap ? home : away, &usable);
	await_marks(region, marks);

	/* Only now, or the load balancer would act before the fault. */
	for (int i = 0; swap && i < crowd_size; i++)
		allow(crowd[i], &usable);
	if (!stick)
		allow(pthread_self(), &usable);

	/* Slowly, to outlast the scheduler's pause after any fault in the calls above. */
	for (long i = 0; i < region.pages; i++) {
		peek((struct region) { region.start + i * page_size, 1 });
		work_for(MS);
	}
	return 0;
}
