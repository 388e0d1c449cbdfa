// SPDX-License-Identifier: GPL-2.0
/* Following processes, and following pages. */
#include <linux/sched.h>
#include <sys/syscall.h>

#include "test.h"

static long long returned(void)
{
	return total("migrations", "pair", "pingpong_pages");
}

static void bounce(struct __test_metadata *_metadata, struct region region, int moves)
{
	for (int i = 1; i <= moves; i++)
		ASSERT_EQ(region.pages, move_to(region, nodes[i % 2]));
}

#define PINGPONG_SETUP()					\
	do {							\
		NEEDS_NODES(2);					\
		set(PARAM "pingpong_ms", "600000");		\
	} while (0)

NC_TEST(pingpong_counts_returns)
{
	long long before = returned();

	PINGPONG_SETUP();
	bounce(_metadata, place_pages(nodes[0], 503, false), 5);
	EXPECT_GE(returned() - before, 4 * 503 * 9 / 10);
	EXPECT_LE(returned() - before, 4 * 503 * 11 / 10);
}

NC_TEST(opposite_flows_are_no_pingpong)
{
	long long before = returned();

	PINGPONG_SETUP();
	ASSERT_EQ(503, move_to(place_pages(nodes[0], 503, false), nodes[1]));
	ASSERT_EQ(503, move_to(place_pages(nodes[1], 503, false), nodes[0]));
	EXPECT_EQ(before, returned());
}

NC_TEST(moving_on_is_no_pingpong)
{
	long long before = returned();
	struct region region;

	NEEDS_NODES(3);
	region = place_pages(nodes[0], 503, false);
	for (int i = 1; i <= 3; i++)
		ASSERT_EQ(503, move_to(region, nodes[i % 3]));
	EXPECT_EQ(before, returned());
}

/* The second mapping gets the frames that the first has just freed. */
NC_TEST(reused_memory_is_no_pingpong)
{
	struct region first, second = map_pages(503, false);
	long long before = returned();

	PINGPONG_SETUP();
	first = place_pages(nodes[0], 503, false);
	run_on(nodes[1]);
	ASSERT_EQ(503, move_to(first, nodes[1]));
	unmap(first);
	touch(second);
	ASSERT_EQ(503, move_to(second, nodes[0]));
	EXPECT_EQ(before, returned());
}

NC_TEST(late_return_is_no_pingpong)
{
	long long before = returned();
	struct region region;

	NEEDS_NODES(2);
	set(PARAM "pingpong_ms", "200");
	region = place_pages(nodes[0], 503, false);
	ASSERT_EQ(503, move_to(region, nodes[1]));
	sleep_ms(300);
	ASSERT_EQ(503, move_to(region, nodes[0]));
	EXPECT_EQ(before, returned());
}

/* With @pid 0, any pid. */
static pid_t run_mover(pid_t pid, long pages)
{
	struct clone_args args = {
		.exit_signal = SIGCHLD,
		.set_tid = pid ? (unsigned long)&pid : 0,
		.set_tid_size = !!pid,
	};
	pid_t child = syscall(SYS_clone3, &args, sizeof(args));

	if (!child)
		_exit(move_to(place_pages(nodes[0], pages, false), nodes[1]) != pages);
	if (!child_succeeded(child))
		fatal("the child");
	return child;
}

NC_TEST(reused_pid_is_a_new_row)
{
	pid_t pid;

	NEEDS_NODES(2);
	pid = run_mover(0, 101);
	ASSERT_EQ(pid, run_mover(pid, 211));
	EXPECT_EQ(1, total("processes", text("process pid=%d pages_migrated=101", pid), NULL));
	EXPECT_EQ(1, total("processes",
			   text("process pid=%d pages_migrated=211 flow_src=%d flow_dst=%d", pid,
				nodes[0], nodes[1]),
			   NULL));
}

TEST_HARNESS_MAIN
