// SPDX-License-Identifier: GPL-2.0
/*
 * Laps through 8 MiB, in which each load misses a cache of 1 MiB: chase WHERE [LAPS].
 *
 *   local      one thread, with its memory on its own node
 *   misplaced  one thread, which filled its memory on another node
 *   shared     two threads on two nodes, which both load from memory that lies half on each
 *
 * In a guest with --remote-ns, it prints the misses that the guest counted meanwhile.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "memory.h"
#include "tasks.h"

#define BYTES (8 * MIB)
#define LINE 64
#define LINES (BYTES / LINE)
/* Threads wait for each other this often, so that no page is for long one thread's alone. */
#define STEP 4096
#define COUNTS "/run/control/misses"

struct line {
	long next;
	char unused[LINE - sizeof(long)];
};

static struct line *lines;
static long laps;
static pthread_barrier_t step_ends;

/* One cycle through all lines, so that a line is next loaded when all others have been. */
static void fill(int first_node, int second_node)
{
	struct region region = map_pages(BYTES / page_size, false);

	run_on(first_node);
	touch((struct region) { region.start, region.pages / 2 });
	run_on(second_node);
	lines = (struct line *)region.start;
	for (long i = 0; i < LINES; i++)
		lines[i].next = (i * 5 + 12345) % LINES;
	flush_to_lru();
}

static void *chase(void *node)
{
	run_on(*(int *)node);
	for (long done = 0, at = 0; done < laps * LINES; done += STEP) {
		for (long i = 0; i < STEP; i++)
			at = __atomic_load_n(&lines[at].next, __ATOMIC_RELAXED);
		pthread_barrier_wait(&step_ends);
	}
	return NULL;
}

/* Called with -1 before the work and 1 after it, which leaves the difference. */
static bool add_misses(long long *misses, int sign)
{
	FILE *file = fopen(COUNTS, "r");
	long long cpu[LINE / sizeof(long long)];

	if (!file)
		return false;
	while (fread(cpu, sizeof(cpu), 1, file)) {
		misses[0] += sign * cpu[0];
		misses[1] += sign * cpu[1];
	}
	fclose(file);
	return true;
}

int main(int argc, char **argv)
{
	const char *where = argc > 1 ? argv[1] : "";
	bool local = !strcmp(where, "local"), shared = !strcmp(where, "shared");
	long long misses[2] = {};

	laps = argc > 2 ? atol(argv[2]) : 16;
	if (laps < 1 || (!local && !shared && strcmp(where, "misplaced"))) {
		fputs("usage: chase local|misplaced|shared [LAPS]\n", stderr);
		return 2;
	}
	if (nr_nodes < 2)
		give_up("chase needs two nodes with CPUs and memory");
	fill(nodes[local], nodes[local || shared]);
	pthread_barrier_init(&step_ends, NULL, 1 + shared);
	add_misses(misses, -1);
	if (shared)
		start_thread(chase, &nodes[0]);
	chase(&nodes[1]);
	if (add_misses(misses, 1))
		printf("%ld loads, %lld local misses, %lld remote misses\n",
		       (1 + shared) * laps * LINES, misses[0], misses[1]);
	return 0;
}
