// SPDX-License-Identifier: GPL-2.0
/* Faults whose sites are known, and the ways of using memory that sites give away. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "scenario.h"

#define SHARERS 7

/* Each has a store of its own, which the compiler must not merge with another's. */
#define TOUCHER(name, value)						\
	static __attribute__((__noipa__)) void name(char *address)	\
	{								\
		*address = value;					\
	}

TOUCHER(touch_often, 1)
TOUCHER(touch_seldom, 2)

/* Three faults in one function and mapping, and then one in another, in a strict rhythm. */
static void touch_in_turns(long turns)
{
	struct region often = map_pages(3 * turns, false), seldom = map_pages(turns, false);
	long long all_ns = now_ns(), seldom_ns = 0;

	for (long turn = 0; turn < turns; turn++) {
		for (long i = 0; i < 3; i++)
			touch_often(often.start + (3 * turn + i) * page_size);
		seldom_ns -= now_ns();
		touch_seldom(seldom.start + turn * page_size);
		seldom_ns += now_ns();
	}
	write_figure("all_ns", now_ns() - all_ns);
	write_figure("seldom_ns", seldom_ns);
	write_figure("often", (long)often.start);
	write_figure("seldom", (long)seldom.start);
}

/* NUMBER turns. */
SCENARIO_WITH_FIGURES(turns)
{
	touch_in_turns(number);
}

/* NUMBER processes of 61 faults each. Every fourth takes them in the other function. */
SCENARIO_WITH_FIGURES(brief)
{
	long long *spent_ns = mmap(NULL, page_size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	struct region region = map_pages(61, false);

	for (long i = 0; i < number; i++) {
		pid_t child = fork();
		long long ns;

		if (child) {
			child_succeeded(child);
			continue;
		}
		ns = now_ns();
		for (long page = 0; page < region.pages; page++)
			(i % 4 ? touch_often : touch_seldom)(region.start + page * page_size);
		ns = now_ns() - ns;
		spent_ns[!(i % 4)] += ns;
		_exit(0);
	}
	write_figure("all_ns", spent_ns[0] + spent_ns[1]);
	write_figure("seldom_ns", spent_ns[1]);
}

static void *use_stack(void *barrier)
{
	char *deep = alloca(17 * page_size);

	for (long page = 16; page >= 0; page--)
		touch_often(deep + page * page_size);
	pthread_barrier_wait(barrier);
	return NULL;
}

/* 211 threads, each with a stack of its own. */
SCENARIO_WITH_FIGURES(stacks)
{
	pthread_barrier_t barrier;

	pthread_barrier_init(&barrier, NULL, 211 + 1);
	for (int i = 0; i < 211; i++)
		start_thread(use_stack, &barrier);
	pthread_barrier_wait(&barrier);
}

/* Faults while another thread keeps taking mmap_lock to write. */
SCENARIO_WITH_FIGURES(contended)
{
	add_mmap_writer(nodes[1]);
	touch_in_turns(number);
}

/* glibc gives a buffer of this size back as soon as it is freed. The control takes as many faults on one buffer. */
SCENARIO_WITH_FIGURES(reallocate)
{
	long rounds = control ? 1 : 23, size = 23 / rounds * 33 * MIB;

	while (rounds--) {
		char *buffer = malloc(size);

		for (long at = 0; at < size; at += page_size)
			touch_often(buffer + at);
		free(buffer);
	}
}

static struct region buffers;

static void *use_buffers(void *unused)
{
	for (long page = 0; page < buffers.pages; page++)
		touch_often(buffers.start + page * page_size);
	return NULL;
}

/* Seven processes write all of the same 128 MiB. In the control they are threads. */
SCENARIO_WITH_FIGURES(sharers)
{
	buffers.pages = 128 * MIB / page_size;
	buffers.start = mmap(NULL, 128 * MIB, PROT_READ | PROT_WRITE,
			     MAP_SHARED | MAP_ANONYMOUS | (has_word("huge") ? MAP_HUGETLB : 0), -1, 0);
	if (buffers.start == MAP_FAILED)
		fatal("mmap");
	for (int i = 0; i < SHARERS; i++) {
		pid_t child = control ? 1 : fork();

		if (!child)
			_exit(!!use_buffers(NULL));
		if (control)
			run_in_thread(use_buffers, NULL);
		else
			child_succeeded(child);
	}
}

static struct region map_file(const char *path, long bytes)
{
	int fd = open(path, O_CREAT | O_RDWR, 0600);
	char *start = fd < 0 || ftruncate(fd, bytes) ? MAP_FAILED :
		      mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);

	if (start == MAP_FAILED)
		fatal(path);
	return (struct region) { start, bytes / page_size };
}

/* Stores to NUMBER MiB of the file WORD. */
SCENARIO_WITH_FIGURES(dirty)
{
	struct clocks start;

	buffers = map_file(word, number * MIB);
	start = clocks_now();
	use_buffers(NULL);
	write_clocks(start);
}

static long bytes_read(void)
{
	FILE *file = fopen("/proc/self/io", "r");
	char line[80];
	long bytes = 0;

	while (file && fgets(line, sizeof(line), file) && sscanf(line, "read_bytes: %ld", &bytes) != 1)
		;
	return bytes;
}

/* Reads 1,009 pages that lie far apart in the file WORD of NUMBER MiB. The control reads all, in order. */
SCENARIO_WITH_FIGURES(scattered)
{
	struct region file = map_file(word, number * MIB);
	long before = bytes_read();

	if (has_word("advised"))
		madvise(file.start, number * MIB, MADV_RANDOM);
	if (control)
		peek(file);
	for (int i = 0; i < 1009 && !control; i++)
		peek(page_of(file, lrand48() % file.pages));
	write_figure("read_bytes", bytes_read() - before);
}
