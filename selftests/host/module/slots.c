// SPDX-License-Identifier: GPL-2.0
/* Each thread has one slot of its own, or none, and inherits nothing with it. */
#include "test.h"

/* Made-up addresses, so that a seed gives the same table wherever the test is loaded. */
static const void *task(long n)
{
	return (const void *)(4096 * (n + 1));
}

TEST(killed_thread_lends_no_start)
{
	struct nc_thread *dead = nc_slot_claim(task(1)), *heir;

	nc_fault_open(dead, PAGE, 0, 0);
	nc_fault_start(dead, 1000);
	nc_call_start(dead, SYSCALL, 0, 2000);
	nc_thread_finish(dead);
	nc_slot_release(dead);
	EXPECT_EQ(1, count(NC_UNFINISHED_FAULT));
	EXPECT_EQ(NULL, nc_slot_lookup(task(1)));

	/* The next thread gets the same task_struct. */
	heir = nc_slot_claim(task(1));
	ASSERT_EQ(dead, heir);
	EXPECT_FALSE(nc_fault_is_open(heir));
	EXPECT_EQ(NULL, nc_open_call(heir));
}

TEST(threads_come_and_go)
{
	struct nc_thread *own[211] = {};
	int refused = 0;

	nc_slots.shift = 64 - 7;
	srand48(first_seed());
	for (int step = 0; step < 200003; step++) {
		int n = below(ARRAY_SIZE(own));

		ASSERT_EQ(own[n], nc_slot_lookup(task(n)));
		if (own[n] && below(2))
			continue;
		if (own[n]) {
			ASSERT_EQ(n + 1, own[n]->nonfault.pages);
			nc_slot_release(own[n]);
			own[n] = NULL;
		} else {
			own[n] = nc_slot_claim(task(n));
			refused += !own[n];
			if (!own[n])
				continue;
			ASSERT_EQ(0, own[n]->nonfault.pages);
			own[n]->nonfault.pages = n + 1;
		}
	}
	EXPECT_GT(refused, 0);
}

TEST(none_is_refused_while_a_fifth_is_free)
{
	srand48(first_seed());
	for (int i = 0; i < SLOTS * 4 / 5; i++)
		ASSERT_NE(NULL, nc_slot_claim(task(i + SLOTS * below(100003))));
}

TEST_HARNESS_MAIN
