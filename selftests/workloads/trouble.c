// SPDX-License-Identifier: GPL-2.0
/*
 * Faults that are slow for a known reason: trouble NAME [control]. The control does
 * the same work without that reason. Both leave their own figures in the file "own".
 */
#include <fcntl.h>
#include <linux/kvm.h>
#include <numa.h>
#include <numaif.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/uio.h>
#include <unistd.h>

#include "clocks.h"
#include "memory.h"

#define MIB (1L << 20)

static bool control;
static int changes;

static struct region map_huge(long count)
{
	return map_pages(count * thp_size / page_size, true);
}

/* One write in each huge page's range. Returns the time that it took. */
static long long touch_huge(struct region region)
{
	long long start = now_ns();

	for (long at = 0; at < region.pages * page_size; at += thp_size)
		touch((struct region) { region.start + at, 1 });
	return now_ns() - start;
}

static pid_t spawn(const char *name, void (*work)(void))
{
	pid_t pid = fork();

	if (!pid) {
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		prctl(PR_SET_NAME, name);
		for (;;)
			work();
	}
	return pid;
}

static void finish(pid_t pid)
{
	kill(pid, SIGKILL);
	child_succeeded(pid);
}

static void idle(void)
{
	pause();
}

static struct region bound(struct region region, int node)
{
	numa_set_bind_policy(1);
	numa_tonode_memory(region.start, region.pages * page_size, node);
	return region;
}

static void stay(void)
{
	puts("ready");
	fflush(stdout);
	pause();
}

/* Stays, with half of the second node free, but no huge page there. */
static void fragment(void)
{
	long size = numa_node_size64(nodes[1], NULL) / thp_size * thp_size;
	struct region filler = map_huge(size / thp_size);
	long long fallbacks;

	numa_set_bind_policy(0);
	numa_tonode_memory(filler.start, size, nodes[1]);
	touch_huge(filler);
	fallbacks = vmstat("thp_fault_fallback");
	/* Advice on a part splits a huge page. The blocks that the watermarks kept come last. */
	for (char *at = filler.start; vmstat("thp_fault_fallback") == fallbacks;) {
		for (; at < filler.start + filler.pages * page_size; at += thp_size) {
			/* A split frees the pages that hold only zeroes. */
			touch((struct region) { at, thp_size / page_size / 2 });
			age_pages(at, page_size);
			madvise(at + thp_size / 2, thp_size / 2, MADV_DONTNEED);
		}
		flush_to_lru();
		filler = bound(map_huge(64), nodes[1]);
		touch_huge(filler);
		at = filler.start;
	}
	stay();
}

/* The kernel's account of its cgroup's waits for memory, which it keeps from 4.20. */
static long long pressure_us(void)
{
	const char *path = "/sys/fs/cgroup/numacost-test/memory.pressure";

	return exists(path) ? atoll(strstr(slurp(path), "total=") + 6) : 0;
}

/* Reading code back in would count as such a wait. */
static void open_pressure_account(void)
{
	if (mlockall(MCL_CURRENT))
		fatal("mlockall");
	tell("pressure_before_us", pressure_us());
}

/*
 * Asks for 127 huge pages. Compaction may run out of blocks on the way, and after failures the
 * kernel passes over up to 64 requests. Such a request goes on to reclaim, and to a drain of
 * the CPUs' lists: pressure, but no compaction.
 */
static void huge(void)
{
	long long reclaims = vmstat("allocstall_movable"), failed = 0, failed_us = 0;

	for (int i = 0; i < 127; i++) {
		long long before_us = pressure_us(), reclaims_before = reclaims;

		touch_huge(bound(map_huge(1), nodes[1]));
		reclaims = vmstat("allocstall_movable");
		if (reclaims != reclaims_before) {
			failed++;
			failed_us += pressure_us() - before_us;
		}
	}
	tell("failed", failed);
	tell("failed_ns", failed_us * 1000);
}

static void cache(void)
{
	peek(map_hole(97 * MIB));
}

static void fresh_memory(void)
{
	touch(map_pages(61 * MIB / page_size, false));
}

/* Takes up to 16 MiB, and stops once it has slept for a second. */
static void grow(void)
{
	struct region region = map_pages(16 * MIB / page_size, false);
	struct clocks start, now;

	start = clocks_now();
	for (long i = 0; i < region.pages; i += 16) {
		touch((struct region) { region.start + i * page_size, 16 });
		now = clocks_now();
		if (now.wall_ns - now.cpu_ns - now.queued_ns >
		    start.wall_ns - start.cpu_ns - start.queued_ns + 1000 * MS)
			break;
	}
	tell_clocks(start);
}

static void read_maps(void)
{
	static char buffer[65536];
	int fd = open(text("/proc/%d/%s", getppid(), control ? "statm" : "smaps"), O_RDONLY);

	while (read(fd, buffer, sizeof(buffer)) > 0)
		;
	close(fd);
}

static void *change_mappings(void *page)
{
	run_on(nodes[2]);
	for (;;) {
		mprotect(page, page_size, __atomic_add_fetch(&changes, 1, __ATOMIC_RELAXED) % 2 ?
			 PROT_READ : PROT_NONE);
		sleep_ms(1);
	}
	return NULL;
}

static void start_agent(void)
{
	run_on(nodes[1]);
	raise(SIGSTOP);
	for (;;)
		read_maps();
}

/* A fault waits behind its own thread's mprotect(), which waits for the reader of smaps. */
static void smaps(void)
{
	pid_t agent = spawn("agent", start_agent);
	struct region fresh = map_pages(2003, false);
	struct clocks start;
	pthread_t thread;

	run_on(nodes[0]);
	/* For the agent to walk. */
	touch(map_pages(128 * MIB / page_size, false));
	/* Even with a lock for each VMA, its first fault needs mmap_lock. */
	touch((struct region) { fresh.start, 1 });
	pthread_create(&thread, NULL, change_mappings, map_pages(1, false).start);
	kill(agent, SIGCONT);
	start = clocks_now();
	for (long i = 0; i < fresh.pages; i++) {
		touch((struct region) { fresh.start + i * page_size, 1 });
		for (long long until = now_ns() + MS / 4; now_ns() < until;)
			;
	}
	tell_clocks(start);
	tell("agent", agent);
	finish(agent);
}

/* Writes to 61 pages that a child shares. */
static void snapshot(void)
{
	struct region region = map_pages(61 * thp_size / page_size, !control);
	long long splits;
	pid_t child;

	touch_huge(region);
	child = spawn("snapshot", idle);
	splits = vmstat("thp_split_pmd");
	tell("wall_ns", touch_huge(region));
	tell("splits", vmstat("thp_split_pmd") - splits);
	finish(child);
}

static long collapsed(void)
{
	return atol(slurp(THP "khugepaged/pages_collapsed"));
}

/* khugepaged collapses 127 huge pages, which the control does not use meanwhile. */
static void collapse(void)
{
	struct region region = map_huge(127);
	long long deadline = now_ns() + PATIENCE_NS;
	long before = collapsed();
	struct clocks start;

	run_on(nodes[1]);
	madvise(region.start, region.pages * page_size, MADV_NOHUGEPAGE);
	touch_huge(region);
	flush_to_lru();
	set(THP "khugepaged/scan_sleep_millisecs", "1");
	madvise(region.start, region.pages * page_size, MADV_HUGEPAGE);
	start = clocks_now();
	while (collapsed() - before < 127) {
		if (now_ns() > deadline)
			give_up("expected 127 collapses, saw %ld", collapsed() - before);
		for (int i = 0; i < 100 && !control; i++)
			touch_huge(region);
		if (control)
			sleep_ms(10);
	}
	tell_clocks(start);
}

/* Uses such memory with MADV_NOHUGEPAGE, while khugepaged goes twice through all that it has. */
static void uncollapsed(void)
{
	struct region region = map_pages(127 * thp_size / page_size, false);
	long long deadline = now_ns() + PATIENCE_NS;
	long before;

	run_on(nodes[1]);
	touch_huge(region);
	flush_to_lru();
	/* Or khugepaged would not look at this process at all. */
	touch_huge(map_huge(1));
	before = atol(slurp(THP "khugepaged/full_scans"));
	set(THP "khugepaged/scan_sleep_millisecs", "1");
	while (atol(slurp(THP "khugepaged/full_scans")) < before + 2) {
		if (now_ns() > deadline)
			give_up("expected khugepaged to make two passes");
		touch_huge(region);
	}
}

/* Binds half of each of 31 huge pages; the control binds them whole. */
static void bind_parts(void)
{
	struct region region = map_huge(31);
	long long splits = vmstat("thp_split_pmd");

	touch_huge(region);
	for (long i = 0; i < 31; i++)
		bound((struct region) { region.start + i * thp_size,
					thp_size / page_size / (control ? 1 : 2) }, nodes[i % 2]);
	tell("splits", vmstat("thp_split_pmd") - splits);
}

/* One huge page is collapsed, written to after a fork, and split. */
static void huge_chores(void)
{
	struct region region = map_huge(1);
	long long deadline = now_ns() + PATIENCE_NS, splits = vmstat("thp_split_page");
	long before = collapsed();

	madvise(region.start, thp_size, MADV_NOHUGEPAGE);
	touch_huge(region);
	/* Before 5.8, khugepaged wanted half of the pages in use. A large THP would fill the node. */
	if (thp_size <= 2 << 20)
		touch(region);
	flush_to_lru();
	set(THP "khugepaged/scan_sleep_millisecs", "1");
	madvise(region.start, thp_size, MADV_HUGEPAGE);
	while (collapsed() == before) {
		if (now_ns() > deadline)
			give_up("expected a collapse");
		touch_huge(region);
		sleep_ms(10);
	}
	finish(spawn("sharer", idle));
	touch_huge(region);
	/* Or khugepaged would put it together again. */
	madvise(region.start, thp_size, MADV_NOHUGEPAGE);
	age_pages(region.start, page_size);
	tell("splits", vmstat("thp_split_page") - splits);
}

/* One thread holds mmap_lock nearly all the time, so that another must wait for it. */
static void contend(void)
{
	struct region region = place_pages(nodes[0], 1009, false);
	pthread_t thread;

	pthread_create(&thread, NULL, change_mappings, map_pages(1, false).start);
	while (__atomic_load_n(&changes, __ATOMIC_RELAXED) < 101)
		age_pages(region.start, region.pages * page_size);
}

/* Takes one hint fault on each page of @region. Returns the time of those. */
static long long take_hints(struct region region, long stride)
{
	long long ns;

	await_marks(region.pages);
	opt_out_of_balancing(false);
	ns = now_ns();
	for (long at = 0; at < region.pages * page_size; at += stride)
		touch((struct region) { region.start + at, 1 });
	ns = now_ns() - ns;
	opt_out_of_balancing(true);
	/* A scan may have come meanwhile, and the next must find them unmarked. */
	touch(region);
	return ns;
}

/* A pipe's reference pins each huge page, until the process ends. */
static void pin(struct region region)
{
	int ends[2];

	if (pipe(ends))
		fatal("pipe");
	for (long at = 0; at < region.pages * page_size; at += thp_size)
		if (vmsplice(ends[1], &(struct iovec) { region.start + at, 1 }, 1, 0) != 1)
			fatal("vmsplice");
}

static void fill_from_first_node(struct region region)
{
	opt_out_of_balancing(true);
	run_on(nodes[0]);
	touch_huge(region);
	flush_to_lru();
}

/* Works from the second node on 7 huge pages of the first, for one scan. */
static void pull_huge(bool pinned)
{
	struct region region = map_huge(7);
	long long before = vmstat("numa_pages_migrated");

	fill_from_first_node(region);
	if (pinned)
		pin(region);
	run_on(nodes[1]);
	tell("wall_ns", take_hints(region, thp_size));
	tell("moved", (vmstat("numa_pages_migrated") - before) * page_size / thp_size);
}

/* The same pinned pages, bound beforehand. Marks on others show that a scan has come. */
static void pinned_in_place(void)
{
	struct region region = bound(map_huge(7), nodes[1]), others;

	fill_from_first_node(region);
	pin(region);
	others = place_pages(nodes[0], 1009, false);
	run_on(nodes[1]);
	await_marks(others.pages);
	opt_out_of_balancing(false);
	touch_huge(region);
	tell("local", pages_on(region, nodes[1]) * page_size / thp_size);
}

static void pinned(void)
{
	pull_huge(!control);
}

static void pull(void)
{
	pull_huge(false);
}

/* 5 scans of 1009 pages that are where its CPU is. The control may use any CPU. */
static void placed(void)
{
	struct region region;
	long long ns = 0;

	opt_out_of_balancing(true);
	add_idle_thread();
	region = place_pages(nodes[1], 1009, false);
	if (control)
		run_on(-1);
	for (int round = 0; round < 5; round++)
		ns += take_hints(region, page_size);
	tell("wall_ns", ns);
}

static int file;

static void write_file(void)
{
	static char contents[4096];

	if (pwrite(file, contents, sizeof(contents), 0) < 0)
		fatal("pwrite");
}

static long sleeps(void)
{
	struct rusage usage;

	getrusage(RUSAGE_THREAD, &usage);
	return usage.ru_nvcsw;
}

/* Maps a file's page again and again, until it has slept 13 times for a writer's lock on it. */
static void locked(void)
{
	long long deadline = now_ns() + PATIENCE_NS;
	struct region page;
	pid_t writer;

	file = open("/var/tmp", O_TMPFILE | O_RDWR, 0600);
	write_file();
	page = place_mapping(nodes[0], 1, MAP_SHARED, file);
	writer = spawn("writer", write_file);
	run_on(nodes[1]);
	for (long before = sleeps(); sleeps() < before + 13;) {
		if (now_ns() > deadline)
			give_up("expected 13 sleeps, saw %ld", sleeps() - before);
		madvise(page.start, page_size, MADV_DONTNEED);
		peek(page);
	}
	finish(writer);
}

/* Reads 211 pages from storage, one by one. */
static void storage(void)
{
	struct region region = place_file(nodes[0], 211);
	long long majors;
	struct clocks start;

	madvise(region.start, region.pages * page_size, MADV_RANDOM);
	madvise(region.start, region.pages * page_size, MADV_DONTNEED);
	flush_to_lru();
	poke("/proc/sys/vm/drop_caches", "1");
	majors = vmstat("pgmajfault");
	start = clocks_now();
	peek(region);
	tell_clocks(start);
	tell("majors", vmstat("pgmajfault") - majors);
}

/* Stops, for its 307 pages to be swapped out, and takes them back. */
static void swap(void)
{
	struct region region = place_pages(nodes[0], 307, false);

	flush_to_lru();
	raise(SIGSTOP);
	peek(region);
	raise(SIGSTOP);
}

/* Copies 503 pages on write, in a process whose page tables KVM mirrors. */
static void mirrored(void)
{
	struct region region = place_pages(nodes[0], 503, false);
	struct kvm_userspace_memory_region slot = {
		.memory_size = region.pages * page_size, .userspace_addr = (long)region.start,
	};
	pid_t child = spawn("sharer", idle);

	if (!control &&
	    ioctl(ioctl(open("/dev/kvm", O_RDWR), KVM_CREATE_VM, 0), KVM_SET_USER_MEMORY_REGION, &slot))
		fatal("/dev/kvm");
	touch(region);
	finish(child);
}

/* One fault in each kind of mapping, at an address that it tells. */
static void places(void)
{
	struct region heap = { sbrk(4 * page_size) + 2 * page_size, 1 };
	struct region stack = { (char *)alloca(64 * page_size) + page_size, 1 };
	struct region anonymous = place_pages(nodes[0], 1, false);
	struct region shared = place_mapping(nodes[0], 1, MAP_SHARED | MAP_ANONYMOUS, -1);
	int fd = open("a \033file", O_CREAT | O_RDWR, 0600);

	if (ftruncate(fd, page_size))
		fatal("ftruncate");
	touch(heap);
	touch(stack);
	tell("file", (long)place_mapping(nodes[0], 1, MAP_SHARED, fd).start);
	tell("heap", (long)heap.start);
	tell("stack", (long)stack.start);
	tell("anonymous", (long)anonymous.start);
	tell("shared", (long)shared.start);
}

static void spin(void)
{
}

/* Pulls 8191 pages to its node; but for the control, beside three rivals. */
static void rivals(void)
{
	pid_t pids[3];
	struct region region;
	struct clocks start;

	opt_out_of_balancing(true);
	run_on(nodes[1]);
	for (int i = 0; i < 3; i++)
		pids[i] = spawn("rival", control ? idle : spin);
	region = place_pages(nodes[0], 8191, false);
	flush_to_lru();
	run_on(nodes[1]);
	await_marks(region.pages);
	opt_out_of_balancing(false);
	start = clocks_now();
	touch(region);
	opt_out_of_balancing(true);
	tell_clocks(start);
	for (int i = 0; i < 3; i++)
		finish(pids[i]);
}

static const struct {
	const char *name;
	void (*run)(void);
	bool in_cgroup;
} troubles[] = {
	{ "fragment", fragment }, { "huge", huge, true }, { "cache", cache, true },
	{ "grow", grow, true }, { "smaps", smaps }, { "snapshot", snapshot }, { "collapse", collapse },
	{ "mbind", bind_parts }, { "huge_chores", huge_chores }, { "pinned", pinned },
	{ "pull", pull }, { "placed", placed }, { "storage", storage }, { "swap", swap },
	{ "mirrored", mirrored }, { "places", places }, { "rivals", rivals },
	{ "contend", contend }, { "locked", locked }, { "uncollapsed", uncollapsed },
	{ "pinned_in_place", pinned_in_place }, { "fresh", fresh_memory },
};

int main(int argc, char **argv)
{
	control = argc > 2 && !strcmp(argv[2], "control");
	for (size_t i = 0; argc > 1 && i < sizeof(troubles) / sizeof(*troubles); i++) {
		if (!strcmp(argv[1], troubles[i].name)) {
			unlink("own");
			tell("pid", getpid());
			if (troubles[i].in_cgroup)
				open_pressure_account();
			troubles[i].run();
			return 0;
		}
	}
	fputs("usage: trouble NAME [control]\n", stderr);
	return 2;
}
