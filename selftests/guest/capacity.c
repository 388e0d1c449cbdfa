// SPDX-License-Identifier: GPL-2.0
/* More than the tables hold. These take long, so they run on one kernel. */
#include "test.h"

/* More processes than there are rows, or slots for threads. */
#define CROWD 100003

NC_TEST(heavy_process_after_a_crowd)
{
	long long lost = total("health", "lost", "count");
	long long pages = total("processes", "process_total", "pages_migrated");
	pid_t pid;

	NEEDS_NODES(2);
	churn_processes(CROWD, true);
	pid = fork();
	if (!pid)
		_exit(move_to(place_pages(nodes[0], 4001, false), nodes[1]) != 4001);
	ASSERT_TRUE(child_succeeded(pid));
	/* The next crowd does not push it out either. */
	churn_processes(3001, true);

	EXPECT_EQ(4001, total("processes", text("process pid=%d pages_migrated=4001", pid),
			      "pages_migrated"));
	EXPECT_EQ(total("info", "module", "max_processes"), total("processes", "process", NULL));
	EXPECT_EQ(CROWD + 4001 + 3001,
		  total("processes", "process_total", "pages_migrated") - pages);
	EXPECT_EQ(lost, total("health", "lost", "count"));
}

NC_TEST(newcomers_beside_a_crowd_of_threads)
{
	expect_newcomers_timed(_metadata, CROWD);
}

NC_TEST(pingpong_samples_and_says_so)
{
	long long sampled = total("migrations", "pingpong", "sampled_moves");
	long long before = total("migrations", "pair", "pingpong_pages"), counted;
	struct region region;

	NEEDS_NODES(2);
	set(PARAM "pingpong_ms", "600000");
	region = place_pages(nodes[0], 70001, false);
	for (int i = 1; i <= 3; i++)
		ASSERT_EQ(region.pages, move_to(region, nodes[i % 2]));
	counted = total("migrations", "pair", "pingpong_pages") - before;
	ksft_print_msg("%lld of %ld returns\n", counted, 2 * region.pages);
	EXPECT_GE(counted, 2 * region.pages * 9 / 10);
	EXPECT_LE(counted, 2 * region.pages * 11 / 10);
	EXPECT_GT(total("migrations", "pingpong", "sampled_moves"), sampled);
}

TEST_HARNESS_MAIN
