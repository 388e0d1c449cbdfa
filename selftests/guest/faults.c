// SPDX-License-Identifier: GPL-2.0
/* Faults of known number, kind and length. */
#include <limits.h>
#include <setjmp.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include "test.h"
#include "waits.h"

#define ANY_TIME LLONG_MAX
#define SLOW_LOG DEBUGFS "numacost/slow"

/*
 * Other processes can fault at any time. So the module's counts are read between two
 * readings of the kernel's, and may exceed the known number only by what the kernel
 * saw beside it: on an idle machine, by nothing.
 */
struct window {
	struct histogram histogram;
	long long kernel;
};

static void open_window(struct window *window)
{
	/* A dry run takes the faults that reading causes. */
	add_histogram(&window->histogram, -1);
	vmstat("pgfault");
	*window = (struct window) {};
	window->kernel = -vmstat("pgfault");
	add_histogram(&window->histogram, -1);
}

static void close_window(struct window *window)
{
	add_histogram(&window->histogram, 1);
	window->kernel += vmstat("pgfault");
}

static long own_faults_in(struct region region)
{
	struct rusage before, after;

	getrusage(RUSAGE_THREAD, &before);
	touch(region);
	getrusage(RUSAGE_THREAD, &after);
	return after.ru_minflt + after.ru_majflt - before.ru_minflt - before.ru_majflt;
}

NC_TEST(first_touches)
{
	/* The first round takes the faults on the test's own code and data. */
	static const long rounds[] = { 1, 1009 };
	long long module, machine, own;
	int node = nodes[nr_nodes - 1];
	char row[32];

	snprintf(row, sizeof(row), "fault node=%d", node);
	run_on(node);
	for (int i = 0; i < ARRAY_SIZE(rounds); i++) {
		struct region region = map_pages(rounds[i], false);

		machine = vmstat("pgfault");
		module = total("faults", row, "count");
		own = own_faults_in(region);
		module = total("faults", row, "count") - module;
		machine = vmstat("pgfault") - machine;
	}
	ksft_print_msg("%lld faults on the node, %lld on the machine\n", module, machine);
	EXPECT_EQ(1009, own);
	EXPECT_GE(module, 1009);
	EXPECT_LE(module, machine);
}

static long long thp_allocs(void)
{
	return total("faults", "fault class=thp_alloc", "count") +
	       total("faults", "untimed", "thp_allocs");
}

/* The kernel also counts a fallback for a read that finds no room for the huge zero page. */
static long long kernel_thp_allocs(void)
{
	return vmstat("thp_fault_alloc") + vmstat("thp_fault_fallback") -
	       vmstat("thp_zero_page_alloc_failed");
}

NC_TEST(thp_first_touch)
{
	long long module = thp_allocs(), kernel = kernel_thp_allocs();
	struct region region;

	NEEDS_THP();
	unmap(place_pages(nodes[nr_nodes - 1], thp_count() * thp_pages(), true));
	EXPECT_EQ(thp_count(), thp_allocs() - module);

	/* No huge page fits. */
	region = map_pages(thp_pages() - 1, true);
	touch((struct region) { region.start, 1 });
	/* A read gets the huge zero page. */
	region = map_pages(thp_pages(), true);
	peek((struct region) { region.start, 1 });
	EXPECT_EQ(thp_count(), thp_allocs() - module);
	/* Kernels differ on whether a write then allocates a huge page. */
	touch((struct region) { region.start, 1 });
	unmap(region);
	EXPECT_EQ(kernel_thp_allocs() - kernel, thp_allocs() - module);

	module = thp_allocs();
	kernel = kernel_thp_allocs();
	set(THP "use_zero_page", "0");
	region = map_pages(thp_pages(), true);
	peek((struct region) { region.start, 1 });
	unmap(region);
	/* Through GUP. */
	region = map_pages(thp_pages(), true);
	ASSERT_EQ(0, mlock(region.start, thp_size));
	EXPECT_EQ(2, thp_allocs() - module);
	EXPECT_EQ(2, kernel_thp_allocs() - kernel);
}

NC_TEST(reclaim_splits_a_huge_mapping)
{
	long long module = total("faults", "thp_split", "mappings"), kernel = vmstat("thp_split_pmd");
	bool asked;

	NEEDS_THP();
	NEEDS_SUBJECT("thp");
	asked = reclaim_huge_page();
	kernel = vmstat("thp_split_pmd") - kernel;
	EXPECT_EQ(asked, kernel);
	EXPECT_EQ(kernel, total("faults", "thp_split", "mappings") - module);
}

/* Each fault lasted no less than the hold, and no more than all of this took. */
static void expect_held(struct __test_metadata *_metadata, int count, long hold_ms)
{
	long long offcpu_ns = total("faults", "fault", "offcpu_ns"), start = now_ns(), took, timed;
	struct window window = {};
	struct held held;

	hold_faults(&held, count);
	open_window(&window);
	sleep_ms(hold_ms);
	end_faults(&held);
	took = now_ns() - start;
	close_window(&window);
	release_faults(&held);

	timed = events_between(&window.histogram, hold_ms * MS, took);
	ksft_print_msg("%lld faults of %ld to %lld ms, %lld on the machine\n", timed, hold_ms,
		       took / MS, window.kernel);
	EXPECT_GE(timed, count);
	EXPECT_LE(events_between(&window.histogram, 0, ANY_TIME), window.kernel);
	EXPECT_GE(total("faults", "fault", "offcpu_ns") - offcpu_ns, count * hold_ms * MS);
}

NC_TEST(held_for_known_time)
{
	for (long hold_ms = 100; hold_ms < 1000; hold_ms *= 3)
		expect_held(_metadata, 1, hold_ms);
}

NC_TEST(two_thousand_at_once)
{
	long long lost = total("health", "lost", "count");

	/* On several emulated CPUs, the threads would spend most of their time on locks. */
	run_on(nodes[0]);
	expect_held(_metadata, 2000, 300);
	EXPECT_EQ(lost, total("health", "lost", "count"));
}

NC_TEST(more_idle_threads_than_slots)
{
	expect_newcomers_timed(_metadata, 9001);
}

NC_TEST(the_slowest_outlasts_a_flood)
{
	struct held held;
	char slowest[64];

	set(PARAM "slow_us", "1");
	slurp(SLOW_LOG);
	hold_faults(&held, 1);
	snprintf(slowest, sizeof(slowest), "slow pid=%d address=%lu", getpid(),
		 (long)held.region.start);
	sleep_ms(1000);
	end_faults(&held);
	/* Neither may other readers take it away. */
	for (int round = 0; round < 3; round++) {
		touch(map_pages(1601, false));
		EXPECT_GE(total("slow", slowest, "latency_ns"), 1000 * MS);
	}
	release_faults(&held);
}

/* Many arm64 CPUs fault again at the write, only to mark the entry. No probe sees that VMA. */
NC_TEST(all_faults_in_shared_memory_say_so)
{
	struct region page = {
		mmap(NULL, page_size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0), 1
	};
	char here[64];

	snprintf(here, sizeof(here), "slow pid=%d address=%lu", getpid(), (long)page.start);
	set(PARAM "slow_us", "1");
	peek(page);
	touch(page);
	set(PARAM "slow_us", "60000000");
	EXPECT_GE(total("slow", here, NULL), 1);
	EXPECT_EQ(total("slow", here, NULL), total("slow", text("%s mapping=shared", here), NULL));
}

/* The first of them gets the lock from the mover, and is the one to wake the second. */
NC_TEST(a_queue_for_a_page_blames_its_mover)
{
	pid_t pid;

	NEEDS_NODES(2);
	NEEDS_SUBJECT("causes");
	set(PARAM "slow_us", "40000");
	pid = move_under_queue(place_mapping(nodes[0], 1, MAP_SHARED | MAP_ANONYMOUS, -1), 50);
	EXPECT_EQ(QUEUE, total("slow", text("slow pid=%d holder_pid=%d", pid, getpid()), NULL));
}

/* Sets any lent start well apart from the time that it returns. */
static long long pause_and_mark(void)
{
	sleep_ms(50);
	return now_ns();
}

/* Returns how many of this process's faults the log has that ended after @since. */
static int expect_no_start_before(struct __test_metadata *_metadata, long long since)
{
	const char *cursor, *line;
	int count = 0;
	char mine[64];

	set(PARAM "slow_us", "60000000");
	snprintf(mine, sizeof(mine), "slow kind=fault pid=%d", getpid());
	for (cursor = slurp(SLOW_LOG); (line = next_match(&cursor, mine));) {
		long long end = field_of(line, "end_ns");

		if (end < since)
			continue;
		EXPECT_GE(end - field_of(line, "latency_ns"), since);
		count++;
	}
	return count;
}

static sigjmp_buf survived;

static void on_segv(int number)
{
	siglongjmp(survived, 1);
}

static void take_segv(struct region region)
{
	if (!sigsetjmp(survived, 1))
		touch(region);
}

/* Before 4.13, arm64 shows such a fault's end instead of its start. */
static long long half_seen(void)
{
	bool late = total("health", "probe name=fault_entry symbol=handle_mm_fault", NULL);

	return total("faults", "untimed", late ? "faults" : "unfinished");
}

NC_TEST(segv_lends_no_start)
{
	long long unfinished = half_seen(), since;
	struct region region = map_pages(1, false);

	set(PARAM "slow_us", "1");
	/* No fault on this code may come between the last signal and the touch. */
	pause_and_mark();
	signal(SIGSEGV, on_segv);
	mprotect(region.start, page_size, PROT_NONE);
	for (int i = 0; i < 17; i++)
		take_segv(region);
	since = pause_and_mark();
	/* The next fault is at the very same address. */
	mprotect(region.start, page_size, PROT_READ | PROT_WRITE);
	touch(region);
	EXPECT_GE(expect_no_start_before(_metadata, since), 1);
	EXPECT_GE(half_seen() - unfinished, 17);
}

/* The new threads are likely to get the dead ones' task_structs, and so their slots. */
NC_TEST(killed_thread_lends_no_start)
{
	long long before = total("faults", "untimed", "unfinished"), unfinished, since;
	long long deadline = now_ns() + PATIENCE_NS;
	struct held held;
	pid_t pid = fork();

	if (!pid) {
		hold_faults(&held, 53);
		raise(SIGKILL);
	}
	ASSERT_FALSE(child_succeeded(pid));
	/* They count when their tasks are freed, after a grace period. */
	do {
		sleep_ms(10);
		unfinished = total("faults", "untimed", "unfinished") - before;
	} while (unfinished < 53 && now_ns() < deadline);
	EXPECT_GE(unfinished, 53);

	set(PARAM "slow_us", "1");
	since = pause_and_mark();
	hold_faults(&held, 53);
	end_faults(&held);
	EXPECT_GE(expect_no_start_before(_metadata, since), 53);
	release_faults(&held);
}

NC_TEST(slow_event_matches_the_clock)
{
	long long start, released, end;
	const char *cursor, *line;
	struct held held;
	int found = 0;
	char mine[64];

	set(PARAM "slow_us", "200000");
	run_on(nodes[nr_nodes - 1]);
	start = now_ns();
	hold_faults(&held, 1);
	sleep_ms(250);
	released = now_ns();
	end_faults(&held);
	end = now_ns();

	snprintf(mine, sizeof(mine), "slow kind=fault pid=%d", getpid());
	for (cursor = slurp(SLOW_LOG); (line = next_match(&cursor, mine));) {
		long long logged_end = field_of(line, "end_ns");
		long long latency = field_of(line, "latency_ns");

		/* Any fault can be slow, but the held thread has ended only one since. */
		if (field_of(line, "tid") == getpid() || logged_end < released)
			continue;
		EXPECT_GE(latency, 250 * MS);
		EXPECT_GE(logged_end - latency, start);
		EXPECT_LE(logged_end, end);
		EXPECT_EQ(nodes[nr_nodes - 1], field_of(line, "node"));
		found++;
	}
	EXPECT_EQ(1, found);
	release_faults(&held);
}

TEST_HARNESS_MAIN
