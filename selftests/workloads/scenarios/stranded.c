// SPDX-License-Identifier: GPL-2.0
/*
 * Leaves 24 MiB of one kind on the first node, and works on it from the second:
 * stranded KIND [control|lasting|held]. The control has its memory on the second. It prints
 * "ready", and works until it is killed or, unless it is lasting, its maps have been read three
 * times. With "held", one of its faults must also have slept while they were being read.
 */
#include <linux/io_uring.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include "scenario.h"

#define BYTES (24 * MIB)
#define PAGES (BYTES / page_size)
#define LOOKS 3

static struct region anon(int node)
{
	return place_pages(node, PAGES, false);
}

static struct region shmem(int node)
{
	return place_mapping(node, PAGES, MAP_SHARED | MAP_ANONYMOUS, -1);
}

static struct region hugetlb(int node)
{
	return place_mapping(node, PAGES,
			     MAP_PRIVATE | MAP_ANONYMOUS | MAP_HUGETLB | 21 << MAP_HUGE_SHIFT, -1);
}

static struct region file(int node)
{
	return place_file(node, PAGES);
}

static struct region pinned(int node)
{
	struct region region = anon(node);
	long ring = syscall(SYS_io_uring_setup, 1, &(struct io_uring_params) {});

	if (syscall(SYS_io_uring_register, ring, IORING_REGISTER_BUFFERS,
		    &(struct iovec) { region.start, BYTES }, 1))
		fatal("io_uring");
	return region;
}

static struct region bound(int node)
{
	struct region region = bind_to(map_pages(PAGES, false), node);

	touch(region);
	return region;
}

static int watch_maps(unsigned int events)
{
	int watch = inotify_init1(IN_NONBLOCK);

	if (inotify_add_watch(watch, text("/proc/%d/numa_maps", getpid()), events) < 0)
		fatal("inotify");
	return watch;
}

/* Whether the maps have been open at any time since the last call. */
static bool maps_were_open(int watch)
{
	static bool are_open;
	bool were_open = are_open;
	struct inotify_event event;

	while (read(watch, &event, sizeof(event)) > 0) {
		are_open = event.mask & IN_OPEN;
		were_open = true;
	}
	return were_open;
}

static bool was_held;

static void *keep_faulting(void *page)
{
	int watch = watch_maps(IN_OPEN | IN_CLOSE_NOWRITE);

	run_on(nodes[nr_nodes - 2]);
	for (;;) {
		long before;

		maps_were_open(watch);
		before = sleeps();
		touch((struct region) { page, 1 });
		if (sleeps() > before && maps_were_open(watch))
			__atomic_store_n(&was_held, true, __ATOMIC_RELAXED);
		sleep_ms(1);
		page = (char *)page + page_size;
	}
	return NULL;
}

/* Its maps take long to read. One thread queues for the lock meanwhile, and faults behind it. */
static struct region faulting(int node)
{
	opt_out_of_balancing(true);
	place_pages(node, 5 * PAGES, false);
	add_mmap_writer(nodes[nr_nodes - 1]);
	start_thread(keep_faulting, map_pages(1L << 20, false).start);
	return anon(node);
}

static const struct {
	const char *name;
	struct region (*place)(int node);
} kinds[] = {
	{ "anon", anon }, { "shmem", shmem }, { "hugetlb", hugetlb }, { "file", file },
	{ "pinned", pinned }, { "bound", bound }, { "faulting", faulting },
};

static bool is_done(int looks)
{
	return !has_word("lasting") && looks >= LOOKS &&
	       (!has_word("held") || __atomic_load_n(&was_held, __ATOMIC_RELAXED));
}

static void work(struct region region)
{
	int watch = watch_maps(IN_CLOSE_NOWRITE), looks = 0;
	struct inotify_event event;

	flush_to_lru();
	run_on(nodes[1]);
	announce("ready");
	for (long long deadline = now_ns() + 5 * PATIENCE_NS; !is_done(looks);) {
		if (now_ns() > deadline)
			give_up("still not done after %d looks at its maps", looks);
		peek(region);
		spin_ms(10);
		looks += read(watch, &event, sizeof(event)) > 0;
	}
}

SCENARIO(stranded)
{
	for (size_t i = 0; word && i < sizeof(kinds) / sizeof(*kinds); i++) {
		if (!strcmp(word, kinds[i].name)) {
			work(kinds[i].place(nodes[control]));
			return;
		}
	}
	give_up("usage: workload stranded KIND [control|lasting|held]");
}
