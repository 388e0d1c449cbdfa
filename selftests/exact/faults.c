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

/* The fault lasted no less than the hold, and no more than all of this took. */
NC_TEST(held_for_known_time)
{
	for (long long hold_ms = 300; hold_ms < 3000; hold_ms *= 3) {
		long long offcpu_ns = total("faults", "fault", "offcpu_ns"), before, start;
		long long limit = hold_ms * MS * 5 / 4;
		struct held held;
		int tries = 20;

		do {
			before = events_between("fault", hold_ms * MS, limit);
			start = now_ns();
			hold_faults(&held, 1);
			sleep_ms(hold_ms);
			release_faults(&held);
		} while (now_ns() - start > limit && --tries);
		EXPECT_EQ(1, events_between("fault", hold_ms * MS, limit) - before);
		EXPECT_GE(total("faults", "fault", "offcpu_ns") - offcpu_ns, hold_ms * MS);
	}
}

/* While so many threads start or exit, their other faults can take seconds too. */
NC_TEST(two_thousand_at_once)
{
	long long timed, lost = total("health", "lost", "count");
	struct held held;

	hold_faults(&held, 2000);
	timed = events_between("fault", 3000 * MS, ANY_TIME);
	sleep_ms(3000);
	end_faults(&held);
	EXPECT_EQ(2000, events_between("fault", 3000 * MS, ANY_TIME) - timed);
	release_faults(&held);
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
	long long unfinished = total("faults", "untimed", "unfinished");
	long long slow, start, gap_ms = 1200;
	struct held held;

	/* A lent start is older than the gap, which must far outlast the new threads. */
	do {
		pid_t pid = fork();

		if (!pid) {
			hold_faults(&held, 53);
			raise(SIGKILL);
		}
		ASSERT_FALSE(child_succeeded(pid));
		gap_ms *= 2;
		slow = events_between("fault", gap_ms * MS, ANY_TIME);
		sleep_ms(gap_ms);
		start = now_ns();
		hold_faults(&held, 53);
		release_faults(&held);
	} while (now_ns() - start > gap_ms * MS * 3 / 4);
	EXPECT_EQ(slow, events_between("fault", gap_ms * MS, ANY_TIME));
	EXPECT_GE(total("faults", "untimed", "unfinished") - unfinished, 53);
}

NC_TEST(slow_event_matches_the_clock)
{
	long long start, end, logged_end, latency;
	struct held held;
	char mine[64];

	/* Of this test's faults, only the held one can be that slow. */
	set(PARAM "slow_us", "900000");
	run_on(nodes[nr_nodes - 1]);
	start = now_ns();
	hold_faults(&held, 1);
	sleep_ms(1000);
	release_faults(&held);
	end = now_ns();
	/* The log's newest entry. */
	snprintf(mine, sizeof(mine), "slow seq=%lld kind=fault pid=%d",
		 total("slow", "slow_total", "count"), getpid());
	ASSERT_EQ(1, total("slow", mine, NULL));
	logged_end = total("slow", mine, "end_ns");
	latency = total("slow", mine, "latency_ns");
	EXPECT_GE(latency, 1000 * MS);
	EXPECT_GE(logged_end - latency, start);
	EXPECT_LE(logged_end, end);
	EXPECT_EQ(nodes[nr_nodes - 1], total("slow", mine, "node"));
}

TEST_HARNESS_MAIN
