// SPDX-License-Identifier: GPL-2.0
/* Which of a guest's addresses the balancer is blamed for. */
#include "kvm/unmapped.h"
#include "test.h"

#define STEP BIT(NC_UNMAPPED_SHIFT)
#define BASE (0x7f00UL << 32)

static struct nc_vm_set set;
static const char mms[NC_VM_WAYS + 1];

static bool has(int vm, unsigned long address)
{
	return nc_unmapped_has(&set, &mms[vm], 100 + vm, address);
}

static void scan(int vm, unsigned long start, unsigned long end)
{
	nc_unmapped_add(&set, (struct nc_unmap) { &mms[vm], start, end }, 100 + vm);
}

TEST(whoever_unmapped_last_is_blamed)
{
	scan(0, BASE + STEP, BASE + 4 * STEP);
	nc_unmapped_remove(&set, (struct nc_unmap) { &mms[0], BASE + 2 * STEP, BASE + 2 * STEP + PAGE });
	nc_unmapped_remove(&set, (struct nc_unmap) { &mms[1], BASE, BASE + 9 * STEP });
	EXPECT_FALSE(has(0, BASE + STEP - 1));
	EXPECT_TRUE(has(0, BASE + STEP));
	EXPECT_FALSE(has(0, BASE + 2 * STEP));
	EXPECT_TRUE(has(0, BASE + 4 * STEP - 1));
	EXPECT_FALSE(has(0, BASE + 4 * STEP));
	EXPECT_FALSE(has(1, BASE + STEP));
}

TEST(a_range_may_be_larger_than_the_map)
{
	scan(0, BASE, BASE + (1UL << 40));
	for (unsigned long at = BASE; at < BASE + 3UL * NC_UNMAPPED_BITS * STEP; at += STEP)
		ASSERT_TRUE(has(0, at));
	nc_unmapped_remove(&set, (struct nc_unmap) { &mms[0], 0, ~0UL });
	EXPECT_FALSE(has(0, BASE));
}

TEST(a_later_process_inherits_nothing)
{
	scan(0, BASE, BASE + STEP);
	EXPECT_FALSE(nc_unmapped_has(&set, &mms[0], 7, BASE));
	nc_unmapped_add(&set, (struct nc_unmap) { &mms[0], BASE + STEP, BASE + 2 * STEP }, 7);
	EXPECT_FALSE(nc_unmapped_has(&set, &mms[0], 7, BASE));
	EXPECT_TRUE(nc_unmapped_has(&set, &mms[0], 7, BASE + STEP));
}

TEST(the_vm_left_alone_longest_gives_way)
{
	for (int vm = 0; vm < NC_VM_WAYS; vm++)
		scan(vm, BASE, BASE + STEP);
	scan(0, BASE, BASE + STEP);
	scan(NC_VM_WAYS, BASE + STEP, BASE + 2 * STEP);
	EXPECT_TRUE(has(0, BASE));
	EXPECT_FALSE(has(1, BASE));
	EXPECT_TRUE(has(2, BASE));
	EXPECT_FALSE(has(NC_VM_WAYS, BASE));
	EXPECT_TRUE(has(NC_VM_WAYS, BASE + STEP));
}

TEST_HARNESS_MAIN
