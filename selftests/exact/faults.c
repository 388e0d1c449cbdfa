// SPDX-License-Identifier: GPL-2.0
/* Faults of known number, kind and length. */
#include <limits.h>
#include <setjmp.h>
#include <sys/mman.h>

#include "test.h"

#define ANY_TIME LLONG_MAX

/* Another process may fault on the node too, so one of a few tries must be exact. */
NC_TEST(first_touches)
{
	int node = nodes[nr_nodes - 1];
	long long module = 0, kernel = -1;
	char row[32];

	snprintf(row, sizeof(row), "fault node=%d", node);
	run_on(node);
	for (int tries = 0; tries < 5 && (module != kernel || module != 1009); tries++) {
		struct region region = map_pages(1009, false);

		module = total("faults", row, "count");
		kernel = faults_of(getpid());
		touch(region);
		kernel = faults_of(getpid()) - kernel;
		module = total("faults", row, "count") - module;
	}
	EXPECT_EQ(kernel, module);
	EXPECT_EQ(1009, module);
}

static long long thp_allocs(void)
{
	return total("faults", "fault class=thp_alloc", "count") +
	       total("faults", "untimed", "thp_allocs");
}

static long long kernel_thp_allocs(void)
{
	return vmstat("thp_fault_alloc") + vmstat("thp_fault_fallback");
}

static void read_first(struct region region)
{
	if (__atomic_load_n(region.start, __ATOMIC_RELAXED))
		fatal("fresh memory is not zero");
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
	read_first(region);
	EXPECT_EQ(thp_count(), thp_allocs() - module);
	/* Kernels differ on whether a write then allocates a huge page. */
	touch((struct region) { region.start, 1 });
	unmap(region);
	EXPECT_EQ(kernel_thp_allocs() - kernel, thp_allocs() - module);

	module = thp_allocs();
	kernel = kernel_thp_allocs();
	set(THP "use_zero_page", "0");
	region = map_pages(thp_pages(), true);
	read_first(region);
	unmap(region);
	/* Through GUP. */
	region = map_pages(thp_pages(), true);
	ASSERT_EQ(0, mlock(region.start, thp_size));
	EXPECT_EQ(2, thp_allocs() - module);
	EXPECT_EQ(2, kernel_thp_allocs() - kernel);
}

/* The fault lasted no less than the hold, and no more than all of this took. */
NC_TEST(held_for_known_time)
{
	for (long long hold_ms = 30; hold_ms < 1000; hold_ms *= 5) {
		long long before[2], start, offcpu = total("faults", "fault", "offcpu_count");
		long long limit = 4 * hold_ms * MS;
		struct held held;
		int tries = 5;

		do {
			before[0] = events_between("fault class=major", hold_ms * MS, limit);
			before[1] = total("faults", "fault class=major", "total_ns");
			start = now_ns();
			hold_faults(&held, 1);
			sleep_ms(hold_ms);
			release_faults(&held);
		} while (now_ns() - start > limit && --tries);
		before[1] = total("faults", "fault class=major", "total_ns") - before[1];
		EXPECT_GE(before[1], hold_ms * MS);
		EXPECT_LE(before[1], now_ns() - start);
		EXPECT_EQ(1, events_between("fault class=major", hold_ms * MS, limit) - before[0]);
		EXPECT_GE(events_between("fault class=major", before[1], before[1]), 1);
		EXPECT_GT(total("faults", "fault", "offcpu_count"), offcpu);
	}
}

NC_TEST(two_thousand_at_once)
{
	long long timed = events_between("fault class=major", 1000 * MS, ANY_TIME);
	long long lost = total("health", "lost", "count");
	struct held held;

	hold_faults(&held, 2000);
	sleep_ms(1000);
	release_faults(&held);
	EXPECT_EQ(2000, events_between("fault class=major", 1000 * MS, ANY_TIME) - timed);
	EXPECT_EQ(lost, total("health", "lost", "count"));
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

NC_TEST(segv_lends_no_start)
{
	long long unfinished = total("faults", "untimed", "unfinished");
	long long slow = events_between("fault", 1000 * MS, ANY_TIME);
	struct region region = map_pages(1, false);

	signal(SIGSEGV, on_segv);
	mprotect(region.start, page_size, PROT_NONE);
	for (int i = 0; i < 17; i++)
		take_segv(region);
	sleep_ms(1200);
	/* The next fault is at the very same address. */
	mprotect(region.start, page_size, PROT_READ | PROT_WRITE);
	touch(region);
	EXPECT_EQ(slow, events_between("fault", 1000 * MS, ANY_TIME));
	EXPECT_GE(total("faults", "untimed", "unfinished") - unfinished, 17);
}

/* The new threads are likely to get the dead ones' task_structs, and so their slots. */
NC_TEST(killed_thread_lends_no_start)
{
	long long slow, unfinished = total("faults", "untimed", "unfinished");
	pid_t pid = fork();
	struct held held;

	if (!pid) {
		hold_faults(&held, 53);
		raise(SIGKILL);
	}
	ASSERT_FALSE(child_succeeded(pid));
	slow = events_between("fault", 2000 * MS, ANY_TIME);
	sleep_ms(2400);
	hold_faults(&held, 53);
	release_faults(&held);
	EXPECT_EQ(slow, events_between("fault", 2000 * MS, ANY_TIME));
	EXPECT_GE(total("faults", "untimed", "unfinished") - unfinished, 53);
}

NC_TEST(slow_event_matches_the_clock)
{
	long long start, end, logged_end, latency;
	struct held held;
	char mine[64];

	snprintf(mine, sizeof(mine), "slow kind=fault detail=major pid=%d", getpid());
	set(PARAM "slow_us", "400000");
	run_on(nodes[nr_nodes - 1]);
	start = now_ns();
	hold_faults(&held, 1);
	sleep_ms(500);
	release_faults(&held);
	end = now_ns();
	ASSERT_EQ(1, total("slow", mine, NULL));
	logged_end = total("slow", mine, "end_ns");
	latency = total("slow", mine, "latency_ns");
	EXPECT_GE(latency, 500 * MS);
	EXPECT_GE(logged_end - latency, start);
	EXPECT_LE(logged_end, end);
	EXPECT_EQ(nodes[nr_nodes - 1], total("slow", mine, "node"));
}

TEST_HARNESS_MAIN
