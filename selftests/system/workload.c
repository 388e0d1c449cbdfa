// SPDX-License-Identifier: GPL-2.0
/* Staged situations for the shell tests: workload NAME [NUMBER [TEXT]]. */
#include <numaif.h>
#include <numa.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "memory.h"

static long number;
static const char *argument;

static void work(struct region region, long ms)
{
	for (long long until = now_ns() + ms * MS; now_ns() < until;)
		touch(region);
}

/* NUMBER pages with move_pages(), under the command name TEXT. */
static void move(void)
{
	if (argument)
		prctl(PR_SET_NAME, argument);
	if (move_to(place_pages(nodes[0], number, false), nodes[1]) != number)
		fatal("not all pages moved");
}

/* NUMBER pages to each node that has memory, from the first. */
static void scatter(void)
{
	for (int node = 0; node <= numa_max_node(); node++)
		if (node != nodes[0] && numa_node_size64(node, NULL) > 0 &&
		    move_to(place_pages(nodes[0], number + node, false), node) != number + node)
			fatal("not all pages moved");
}

static void balance(void)
{
	pull_to(place_pages(nodes[0], number, false), nodes[1]);
}

/* Works for NUMBER ms wherever it was started. */
static void steady(void)
{
	add_idle_thread();
	work(map_pages(1009, false), number);
}

static void sparse(void)
{
	struct region region = place_pages(nodes[1], (256L << 20) / page_size, false);

	add_idle_thread();
	puts("ready");
	fflush(stdout);
	/* Like a runtime that protects its heap: that undoes the marks, without a fault. */
	for (long ms = 0; ms < number; ms += 200) {
		work((struct region) { region.start, 1 }, 200);
		mprotect(region.start, region.pages * page_size, PROT_READ);
		mprotect(region.start, region.pages * page_size, PROT_READ | PROT_WRITE);
	}
}

static void *pull_from_thread(void *data)
{
	static int turn;

	pull_to(*(struct region *)data, nodes[++turn % 2]);
	return NULL;
}

/* Threads on two nodes take NUMBER turns, so all pages return NUMBER - 1 times. */
static void bounce(void)
{
	struct region region = place_pages(nodes[0], 2003, false);
	pthread_t thread;

	while (number--) {
		pthread_create(&thread, NULL, pull_from_thread, &region);
		pthread_join(thread, NULL);
	}
}

/* The filler prefers the node, so it spills over rather than wake the OOM killer. */
static void full(void)
{
	struct region region = place_pages(nodes[0], 2003, false);
	long size = numa_node_size64(nodes[1], NULL);
	struct region filler = map_pages(size / page_size, true), more = map_pages(65536, false);

	numa_set_bind_policy(0);
	numa_tonode_memory(filler.start, filler.pages * page_size, nodes[1]);
	numa_tonode_memory(more.start, more.pages * page_size, nodes[1]);
	touch(filler);
	touch(more);
	run_on(nodes[1]);
	work(region, number);
}

static void huge(void)
{
	while (number--)
		unmap(place_pages(nodes[0], 16 * thp_size / page_size, true));
}

static void waits(void)
{
	move_under_readers(place_pages(nodes[0], 1009, false), number);
}

static void gup(void)
{
	migrate_through_gup(number);
}

static void hold(void)
{
	struct held held;

	hold_faults(&held, number);
	puts("holding");
	fflush(stdout);
	sleep_ms(argument ? atol(argument) : 0);
	release_faults(&held);
}

static void churn(void)
{
	churn_processes(number, argument);
}

static const struct {
	const char *name;
	void (*run)(void);
} workloads[] = {
	{ "move", move }, { "scatter", scatter }, { "balance", balance }, { "steady", steady },
	{ "sparse", sparse }, { "bounce", bounce }, { "full", full }, { "huge", huge },
	{ "waits", waits }, { "gup", gup }, { "hold", hold }, { "churn", churn },
	{ "compact", compact_fragments },
};

int main(int argc, char **argv)
{
	number = argc > 2 ? atol(argv[2]) : 0;
	argument = argc > 3 ? argv[3] : NULL;
	for (size_t i = 0; argc > 1 && i < sizeof(workloads) / sizeof(*workloads); i++) {
		if (!strcmp(argv[1], workloads[i].name)) {
			workloads[i].run();
			return 0;
		}
	}
	fputs("usage: workload NAME [NUMBER [TEXT]]\n", stderr);
	return 2;
}
