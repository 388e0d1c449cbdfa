// SPDX-License-Identifier: GPL-2.0
/* Which of a guest's addresses the balancer is blamed for. */
#include "core/torn.h"
#include "test.h"

#define GRAIN BIT(NC_TORN_SHIFT)
#define BASE (0x7f00UL << 32)

static struct nc_torn_set set;
static const char mms[NC_TORN_WAYS + 1];

static bool has(int vm, unsigned long address)
{
	return nc_torn_has(&set, &mms[vm], 100 + vm, address);
}

static void scan(int vm, unsigned long start, unsigned long end)
{
	nc_torn_add(&set, (struct nc_tear) { &mms[vm], start, end }, 100 + vm);
}

TEST(whoever_tore_last_is_blamed)
{
	scan(0, BASE + GRAIN, BASE + 4 * GRAIN);
	nc_torn_remove(&set, (struct nc_tear) { &mms[0], BASE + 2 * GRAIN, BASE + 2 * GRAIN + PAGE });
	nc_torn_remove(&set, (struct nc_tear) { &mms[1], BASE, BASE + 9 * GRAIN });
	EXPECT_FALSE(has(0, BASE + GRAIN - 1));
	EXPECT_TRUE(has(0, BASE + GRAIN));
	EXPECT_FALSE(has(0, BASE + 2 * GRAIN));
	EXPECT_TRUE(has(0, BASE + 4 * GRAIN - 1));
	EXPECT_FALSE(has(0, BASE + 4 * GRAIN));
	EXPECT_FALSE(has(1, BASE + GRAIN));
}

TEST(a_range_may_be_larger_than_the_map)
{
	scan(0, BASE, BASE + (1UL << 40));
	for (unsigned long at = BASE; at < BASE + 3UL * NC_TORN_BITS * GRAIN; at += GRAIN)
		ASSERT_TRUE(has(0, at));
	nc_torn_remove(&set, (struct nc_tear) { &mms[0], 0, ~0UL });
	EXPECT_FALSE(has(0, BASE));
}

TEST(a_later_process_inherits_nothing)
{
	scan(0, BASE, BASE + GRAIN);
	EXPECT_FALSE(nc_torn_has(&set, &mms[0], 7, BASE));
	nc_torn_add(&set, (struct nc_tear) { &mms[0], BASE + GRAIN, BASE + 2 * GRAIN }, 7);
	EXPECT_FALSE(nc_torn_has(&set, &mms[0], 7, BASE));
	EXPECT_TRUE(nc_torn_has(&set, &mms[0], 7, BASE + GRAIN));
}

TEST(the_vm_left_alone_longest_gives_way)
{
	for (int vm = 0; vm < NC_TORN_WAYS; vm++)
		scan(vm, BASE, BASE + GRAIN);
	scan(0, BASE, BASE + GRAIN);
	scan(NC_TORN_WAYS, BASE + GRAIN, BASE + 2 * GRAIN);
	EXPECT_TRUE(has(0, BASE));
	EXPECT_FALSE(has(1, BASE));
	EXPECT_TRUE(has(2, BASE));
	EXPECT_FALSE(has(NC_TORN_WAYS, BASE));
	EXPECT_TRUE(has(NC_TORN_WAYS, BASE + GRAIN));
}

TEST_HARNESS_MAIN
