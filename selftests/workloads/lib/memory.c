// SPDX-License-Identifier: GPL-2.0
/* The workloads that tests, scenarios and the benchmark share. */
#include <fcntl.h>
#include <fnmatch.h>
#include <linux/userfaultfd.h>
#include <numa.h>
#include <numaif.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "memory.h"

#define STACK_SIZE (256L << 10)
#define HUGETLB_SIZE (2L << 20)
#define HUGETLB "/sys/kernel/mm/hugepages/hugepages-2048kB/nr_hugepages"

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

void opt_out_of_balancing(bool out)
{
	if (set_mempolicy(out ? MPOL_LOCAL : MPOL_DEFAULT, NULL, 0))
		fatal("set_mempolicy");
}

static void *stay_idle(void *unused)
{
	for (;;)
		pause();
	return NULL;
}

/* The scanner passes over the local pages of a process that has only one thread. */
void add_idle_thread(void)
{
	pthread_t thread;

	if (pthread_create(&thread, NULL, stay_idle, NULL))
		fatal("pthread_create");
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

/* Of a file that is all hole, so that reading it needs no storage. */
struct region map_hole(long bytes)
{
	int fd = open("/var/tmp", O_TMPFILE | O_RDWR, 0600);
	struct region region = { mmap(NULL, bytes, PROT_READ, MAP_SHARED, fd, 0), bytes / page_size };

	if (ftruncate(fd, bytes) || region.start == MAP_FAILED)
		fatal("a file in /var/tmp");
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

	touch((struct region) { region.start, 1 });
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

/* Moves the pages if @move; either way, counts those on @node. */
static long visit(struct region region, int node, bool move)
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

/* Else move_pages() splits it first, as on arm64 before 5.9. 7.x renamed the option. */
bool thp_moves_whole(void)
{
	return kernel_has("ARCH_ENABLE_THP_MIGRATION") || kernel_has("ARCH_HAS_PMD_SOFTLEAVES");
}

bool hugetlb_moves(void)
{
	return kernel_has("ARCH_ENABLE_HUGEPAGE_MIGRATION");
}

long move_to(struct region region, int node)
{
	return visit(region, node, true);
}

long pages_on(struct region region, int node)
{
	return visit(region, node, false);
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

/*
 * Opts in to balancing until the scanner has marked that many pages, and then out again.
 * The caller must have been out since it last touched them, so that one scan marks them all.
 */
void await_marks(long pages)
{
	long long deadline = now_ns() + PATIENCE_NS, before = vmstat("numa_pte_updates"), marks = 0;

	opt_out_of_balancing(false);
	while (marks < pages) {
		if (now_ns() > deadline)
			give_up("expected the scanner to mark %ld pages, saw %lld", pages, marks);
		/* Scans are paced by CPU time. */
		spin_ms(10);
		marks = vmstat("numa_pte_updates") - before;
	}
	opt_out_of_balancing(true);
}

static void *end_at_once(void *unused)
{
	return NULL;
}

/*
 * Linux 6.4 to 6.6 never scan a mapping that came after a process's second scan. Any
 * clone() of a lone thread starts that count again.
 */
void restart_scans(void)
{
	pthread_t thread;

	if (!fnmatch("6.[456].*", slurp("/proc/sys/kernel/osrelease"), 0) &&
	    !pthread_create(&thread, NULL, end_at_once, NULL))
		pthread_join(thread, NULL);
}

/* Works on the pages from @node until the balancer has brought them all there. */
void pull_to(struct region region, int node)
{
	long long deadline = now_ns() + PATIENCE_NS;
	long arrived;

	restart_scans();
	flush_to_lru();
	run_on(node);
	while ((arrived = pages_on(region, node)) < region.pages) {
		if (now_ns() > deadline)
			give_up("expected the balancer to bring %ld pages to node %d, saw %ld",
				region.pages, node, arrived);
		for (long long until = now_ns() + 20 * MS; now_ns() < until;)
			touch(region);
	}
}

static sem_t touched, may_exit;

static void *touch_one(void *address)
{
	touch((struct region) { address, 1 });
	sem_post(&touched);
	sem_wait(&may_exit);
	return NULL;
}

/* Returns once all are in their faults. */
void hold_faults(struct held *held, int count)
{
	struct uffdio_register range = { .mode = UFFDIO_REGISTER_MODE_MISSING };
	struct uffdio_api api = { .api = UFFD_API };
	pthread_attr_t small;
	struct uffd_msg fault;

	sem_init(&touched, 0, 0);
	sem_init(&may_exit, 0, 0);
	/* One use of each call now, so that no thread faults on its code later. */
	sem_post(&touched);
	sem_wait(&touched);
	held->region = map_pages(count, false);
	held->threads = calloc(count, sizeof(pthread_t));
	held->uffd = syscall(SYS_userfaultfd, O_CLOEXEC);
	range.range =
		(struct uffdio_range) { (unsigned long)held->region.start, count * page_size };
	if (ioctl(held->uffd, UFFDIO_API, &api) || ioctl(held->uffd, UFFDIO_REGISTER, &range))
		fatal("userfaultfd");
	pthread_attr_init(&small);
	/* One mapping for all: each change to one is a TLB flush, which is slow in an emulator. */
	held->stacks = map_pages(count * STACK_SIZE / page_size, false);
	for (int i = 0; i < count; i++) {
		pthread_attr_setstack(&small, held->stacks.start + i * STACK_SIZE, STACK_SIZE);
		if (pthread_create(&held->threads[i], &small, touch_one,
				   held->region.start + i * page_size))
			fatal("pthread_create");
	}
	for (int i = 0; i < count; i++)
		if (read(held->uffd, &fault, sizeof(fault)) != sizeof(fault))
			fatal("reading userfaultfd");
}

/* Returns once all faults have ended. The threads stay, and take no others. */
void end_faults(struct held *held)
{
	close(held->uffd);
	held->uffd = -1;
	for (int i = 0; i < held->region.pages; i++)
		sem_wait(&touched);
}

void release_faults(struct held *held)
{
	if (held->uffd >= 0)
		end_faults(held);
	for (int i = 0; i < held->region.pages; i++)
		sem_post(&may_exit);
	for (int i = 0; i < held->region.pages; i++)
		pthread_join(held->threads[i], NULL);
	free(held->threads);
	unmap(held->stacks);
	unmap(held->region);
}

/*
 * Reaches the pages only through get_user_pages(), as KVM does. Newer kernels let
 * that read past a hint, so a fork first makes it need a write fault.
 */
void migrate_through_gup(long pages)
{
	struct region region;
	char byte = 1;
	pid_t pid;

	opt_out_of_balancing(true);
	region = place_pages(nodes[0], pages, false);
	flush_to_lru();
	run_on(nodes[1]);
	pid = fork();
	if (!pid)
		_exit(0);
	child_succeeded(pid);
	await_marks(pages);
	opt_out_of_balancing(false);
	for (long i = 0; i < pages; i++)
		if (process_vm_writev(getpid(), &(struct iovec) { &byte, 1 }, 1,
				      &(struct iovec) { region.start + i * page_size, 1 }, 1, 0) < 0)
			fatal("process_vm_writev");
	if (pages_on(region, nodes[1]) < pages / 2)
		give_up("expected the balancer to move at least %ld pages, saw %ld", pages / 2,
			pages_on(region, nodes[1]));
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

bool child_succeeded(pid_t pid)
{
	int status;

	return waitpid(pid, &status, 0) == pid && !status;
}
