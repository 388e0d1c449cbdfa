// SPDX-License-Identifier: GPL-2.0
/* Maps memory, puts it on a node, touches it and moves it. */
#include <fcntl.h>
#include <numa.h>
#include <numaif.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

#include "memory.h"
#include "tasks.h"

#define HUGETLB_SIZE (2L << 20)
#define HUGETLB "/sys/kernel/mm/hugepages/hugepages-2048kB/nr_hugepages"

/* In a mapping of its own, aligned for huge pages if it is to have them. */
struct region map_pages(long pages, bool huge)
{
	long align = huge ? thp_size : page_size, size = pages * page_size;
	char *start = mmap(NULL, size + 2 * align, PROT_NONE,
			   MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

	if (start == MAP_FAILED)
		fatal("mmap");
	start += align - (unsigned long)start % align;
	if (mprotect(start, size, PROT_READ | PROT_WRITE))
		fatal("mprotect");
	madvise(start, size, huge ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
	return (struct region) { start, pages };
}

struct region map_huge(long count)
{
	return map_pages(count * thp_size / page_size, true);
}

/* Of a file that is all hole, so that reading it needs no storage. */
struct region map_hole(long bytes)
{
	int fd = open("/var/tmp", O_TMPFILE | O_RDWR, 0600);
	struct region region = { mmap(NULL, bytes, PROT_READ, MAP_SHARED, fd, 0), bytes / page_size };

	if (ftruncate(fd, bytes) || region.start == MAP_FAILED)
		fatal("a file in /var/tmp");
	return region;
}

/* Gives it a memory policy, which the balancer heeds. */
struct region bind_to(struct region region, int node)
{
	numa_set_bind_policy(1);
	numa_tonode_memory(region.start, region.pages * page_size, node);
	return region;
}

/* By first touch, which leaves the balancer free to move them. The caller stays on @node. */
struct region place_pages(int node, long pages, bool huge)
{
	struct region region = map_pages(pages, huge);

	run_on(node);
	touch(region);
	return region;
}

void unmap(struct region region)
{
	munmap(region.start, region.pages * page_size);
}

/* Walks the pages under mmap_lock, and splits a huge one that is covered in part. */
void age_pages(char *start, long size)
{
	/* The first is new in 5.4. */
	if (madvise(start, size, MADV_COLD) && madvise(start, size, MADV_FREE))
		fatal("madvise");
}

/* One that was given up and then used again, so reclaim splits its mapping. False before 5.4. */
bool reclaim_huge_page(void)
{
	struct region region = place_pages(nodes[nr_nodes - 1], thp_size / page_size, true);
	bool asked = !madvise(region.start, thp_size, MADV_FREE);

	touch(page_of(region, 0));
	flush_to_lru();
	asked &= !madvise(region.start, thp_size, MADV_PAGEOUT);
	unmap(region);
	return asked;
}

void touch(struct region region)
{
	for (long i = 0; i < region.pages; i++)
		__atomic_store_n(region.start + i * page_size, 1, __ATOMIC_RELAXED);
}

void peek(struct region region)
{
	for (long i = 0; i < region.pages; i++)
		__atomic_load_n(region.start + i * page_size, __ATOMIC_RELAXED);
}

void touch_for(struct region region, long ms)
{
	for (long long until = now_ns() + ms * MS; now_ns() < until;)
		touch(region);
}

/* One write in each huge page's range. Returns the time that it took. */
long long touch_huge(struct region region)
{
	long long start = now_ns();

	for (long at = 0; at < region.pages * page_size; at += thp_size)
		touch((struct region) { region.start + at, 1 });
	return now_ns() - start;
}

/* Moves the pages if @move; either way, counts those on @node. */
static long count_on_node(struct region region, int node, bool move)
{
	void **pages = calloc(region.pages, sizeof(*pages));
	int *targets = calloc(region.pages, sizeof(int)),
	    *status = calloc(region.pages, sizeof(int));
	long count = 0;

	for (long i = 0; i < region.pages; i++) {
		pages[i] = region.start + i * page_size;
		targets[i] = node;
	}
	if ((move && move_pages(0, region.pages, pages, targets, status, MPOL_MF_MOVE) < 0) ||
	    move_pages(0, region.pages, pages, NULL, status, 0))
		fatal("move_pages");
	for (long i = 0; i < region.pages; i++)
		count += status[i] == node;
	free(pages);
	free(targets);
	free(status);
	return count;
}

long move_to(struct region region, int node)
{
	return count_on_node(region, node, true);
}

long pages_on(struct region region, int node)
{
	return count_on_node(region, node, false);
}

/* Else move_pages() splits it first, as on arm64 before 5.9. 7.x renamed the option. */
bool thp_moves_whole(void)
{
	return kernel_has("ARCH_ENABLE_THP_MIGRATION") || kernel_has("ARCH_HAS_PMD_SOFTLEAVES");
}

bool hugetlb_moves(void)
{
	return kernel_has("ARCH_ENABLE_HUGEPAGE_MIGRATION");
}

int node_of(const char *address)
{
	int status;

	if (move_pages(0, 1, (void **)&address, NULL, &status, 0))
		fatal("move_pages");
	return status;
}

/* New pages wait in a CPU's batch, where the balancer cannot get at them. Any move flushes it. */
void flush_to_lru(void)
{
	if (move_pages(0, 0, NULL, nodes, NULL, MPOL_MF_MOVE))
		fatal("move_pages");
}

/*
 * For reclaim to take every page. 5.10 leaves a cgroup's last few active ones alone, as the
 * counts that it goes by are batched. Kernels that lack MADV_COLD go by exact ones.
 */
void deactivate(struct region region)
{
	flush_to_lru();
	madvise(region.start, region.pages * page_size, MADV_COLD);
	flush_to_lru();
}

struct region place_mapping(int node, long pages, int flags, int fd)
{
	struct region region = {
		mmap(NULL, pages * page_size, PROT_READ | PROT_WRITE, flags, fd, 0), pages
	};

	if (region.start == MAP_FAILED)
		fatal("mmap");
	run_on(node);
	/* Readahead may bring a file's pages in large folios. */
	madvise(region.start, pages * page_size, MADV_RANDOM);
	touch(region);
	madvise(region.start, pages * page_size, MADV_NORMAL);
	return region;
}

/* Of 2 MiB each, on the last node. Every node gets room for them. */
struct region place_hugetlb(long count)
{
	set(HUGETLB, text("%ld", atol(slurp(HUGETLB)) + (count + 1) * nr_nodes));
	return place_mapping(nodes[nr_nodes - 1], count * HUGETLB_SIZE / page_size,
			     MAP_PRIVATE | MAP_ANONYMOUS | MAP_HUGETLB | 21 << MAP_HUGE_SHIFT, -1);
}

struct region place_file(int node, long pages)
{
	int fd = open("/var/tmp", O_TMPFILE | O_RDWR, 0600);
	struct region region;

	if (ftruncate(fd, pages * page_size))
		fatal("a file in /var/tmp");
	region = place_mapping(node, pages, MAP_SHARED, fd);
	if (fsync(fd))
		fatal("fsync");
	return region;
}

/*
 * A pipe's reference makes a migration fail, until the process ends. These are a
 * file's pages, to be read only: scanners pass over dirty ones, over shared memory,
 * and in some kernels over private pages with a reference.
 */
struct region place_pinned(int node, long pages)
{
	struct region region = place_file(node, pages);
	struct iovec all = { region.start, pages * page_size };
	int ends[2];

	flush_to_lru();
	if (pipe(ends) || fcntl(ends[1], F_SETPIPE_SZ, all.iov_len) < 0 ||
	    vmsplice(ends[1], &all, 1, 0) != (ssize_t)all.iov_len)
		fatal("vmsplice");
	return region;
}
