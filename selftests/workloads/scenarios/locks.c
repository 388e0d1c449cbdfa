// SPDX-License-Identifier: GPL-2.0
/* Faults that wait for mmap_lock, or for a page's lock. */
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#include "scenario.h"

static void read_maps(void)
{
	static char buffer[65536];
	int fd = open(text("/proc/%d/%s", getppid(), control ? "statm" : "smaps"), O_RDONLY);

	while (read(fd, buffer, sizeof(buffer)) > 0)
		;
	close(fd);
}

static void *be_agent(void *unused)
{
	run_on(nodes[1]);
	raise(SIGSTOP);
	for (;;)
		read_maps();
	return NULL;
}

/* A fault waits behind its own thread's mprotect(), which waits for the reader of smaps. */
SCENARIO_WITH_FIGURES(smaps)
{
	pid_t agent = start_child("agent", be_agent);
	struct region fresh = map_pages(2003, false);
	struct clocks start;

	run_on(nodes[0]);
	/*
	 * For the agent to walk. That must take far longer than a busy host's time slice: the writer
	 * is rightly blamed for the time that it takes to wake up.
	 */
	touch(map_pages(768 * MIB / page_size, false));
	/* Even with a lock for each VMA, its first fault needs mmap_lock. */
	touch(page_of(fresh, 0));
	add_mmap_writer(nodes[2]);
	kill(agent, SIGCONT);
	start = clocks_now();
	for (long i = 0; i < fresh.pages; i++) {
		touch(page_of(fresh, i));
		for (long long until = now_ns() + MS / 4; now_ns() < until;)
			;
	}
	write_clocks(start);
	write_figure("agent", agent);
	end_child(agent);
}

/* One thread holds mmap_lock nearly all the time, so that another must wait for it. */
SCENARIO_WITH_FIGURES(contend)
{
	struct region region = place_pages(nodes[0], 1009, false);

	add_mmap_writer(nodes[2]);
	while (mmap_writes() < 101)
		age_pages(region.start, region.pages * page_size);
}

static int file;

static void *write_file(void *unused)
{
	static char contents[4096];

	if (pwrite(file, contents, sizeof(contents), 0) < 0)
		fatal("pwrite");
	return NULL;
}

/* Maps a file's page again and again, until it has slept 13 times for a writer's lock on it. */
SCENARIO_WITH_FIGURES(locked)
{
	long long deadline = now_ns() + PATIENCE_NS;
	struct region page;
	pid_t writer;

	file = open("/var/tmp", O_TMPFILE | O_RDWR, 0600);
	write_file(NULL);
	page = place_mapping(nodes[0], 1, MAP_SHARED, file);
	writer = start_child("writer", write_file);
	run_on(nodes[1]);
	for (long before = sleeps(); sleeps() < before + 13;) {
		if (now_ns() > deadline)
			give_up("expected 13 sleeps, saw %ld", sleeps() - before);
		madvise(page.start, page_size, MADV_DONTNEED);
		peek(page);
	}
	end_child(writer);
}
