// SPDX-License-Identifier: GPL-2.0
/* Who keeps a row in a full set, and which route a row names. */
#include "core/stats/rows.h"
#include "test.h"

static struct nc_process_set set;
static u64 last_id;

static struct nc_process *charge(struct nc_payer payer, u64 ns, u32 pages, int src, int dst)
{
	struct nc_process *row = nc_row_find(&set, &payer);

	if (!row) {
		row = nc_row_replace(&set, &payer, ++last_id);
		/* The tree has the root 1, then 10 to 19, and below each the ids that end like it. */
		row->cgroup.ancestors[0] = payer.cgroup_id >= 10;
		row->cgroup.ancestors[1] = payer.cgroup_id >= 20 ? 10 + payer.cgroup_id % 10 : 0;
	}
	nc_row_charge(row, &(struct nc_event) {
		.type = NC_MIGRATION, .ns = ns, .pages = pages, .src = src, .dst = dst,
	});
	return row;
}

static struct nc_process *spend(pid_t pid, u64 ns)
{
	return charge((struct nc_payer) { .pid = pid }, ns, 1, 0, 1);
}

static struct nc_process *row_of(pid_t pid)
{
	return nc_row_find(&set, &(struct nc_payer) { .pid = pid });
}

TEST(reused_pid_or_new_cgroup_is_a_new_row)
{
	static const struct nc_payer payers[] = { { 1, 1, 7 }, { 2, 1, 7 }, { 1, 2, 7 } };

	for (int round = 1; round <= 2; round++) {
		for (int i = 0; i < ARRAY_SIZE(payers); i++) {
			struct nc_process *row = charge(payers[i], 10, 1, 0, 1);

			EXPECT_EQ(i + 1, row->id);
			EXPECT_EQ(round, row->cost.pages_migrated);
		}
	}
}

TEST(the_lightest_goes)
{
	static const u64 weights[NC_WAYS] = { 50, 30, 0, 80, 20, 70, 60, 40 };

	/* Even a row that has cost no time is kept while another is empty. */
	for (int i = 0; i < NC_WAYS; i++) {
		EXPECT_TRUE(nc_set_has_room(&set));
		spend(100 + i, weights[i]);
	}
	EXPECT_FALSE(nc_set_has_room(&set));
	EXPECT_EQ(0, set.evicted.pages_migrated);
	/* A newcomer starts from the weight of the one it replaces, but with its own costs. */
	EXPECT_EQ(25, spend(200, 25)->cost.migrate_ns);
	EXPECT_EQ(NULL, row_of(102));
	EXPECT_EQ(15, spend(201, 15)->cost.migrate_ns);
	EXPECT_EQ(NULL, row_of(104));
	spend(202, 1);
	EXPECT_EQ(NULL, row_of(200));
	EXPECT_NE(NULL, row_of(201));
	EXPECT_EQ(0 + 20 + 25, set.evicted.migrate_ns);
	EXPECT_EQ(3, set.evicted.pages_migrated);
}

/* Space-Saving's promise: whoever has more than an eighth of the time has a row. */
TEST(no_crowd_keeps_a_heavy_process_out)
{
	for (long seed = first_seed(); seed < first_seed() + 101; seed++) {
		u64 total_ns = 0, heavy_ns = 0, shown_ns = 0;

		srand48(seed);
		set = (struct nc_process_set) {};
		for (pid_t pid = 2; pid < 10007; pid++) {
			bool heavy = pid > 3001 && !below(3);
			u64 ns = 1 + below(10007);

			spend(heavy ? 1 : pid, ns);
			total_ns += ns;
			heavy_ns += heavy ? ns : 0;
		}
		ASSERT_GT(heavy_ns, (total_ns + 10007) / NC_WAYS);
		ASSERT_NE(NULL, row_of(1)) TH_LOG("SEED=%ld", seed);
		EXPECT_LE(row_of(1)->cost.migrate_ns, heavy_ns) TH_LOG("SEED=%ld", seed);
		for (int way = 0; way < NC_WAYS; way++)
			shown_ns += set.rows[way].cost.migrate_ns;
		EXPECT_EQ(total_ns, shown_ns + set.evicted.migrate_ns) TH_LOG("SEED=%ld", seed);
	}
}

static u64 pages_of_cgroup(u64 id)
{
	u64 pages = 0;

	for (int i = 0; i < NC_WAYS; i++)
		pages += set.rows[i].payer.cgroup_id == id ? set.rows[i].cost.pages_migrated : 0;
	for (int i = 0; i < NC_CGROUPS; i++)
		pages += set.cgroups[i].cgroup.id == id ? set.cgroups[i].cost.pages_migrated : 0;
	return pages;
}

TEST(a_cgroup_keeps_the_cost_of_evicted_processes)
{
	u64 known[NC_CGROUPS] = {};

	srand48(first_seed());
	for (pid_t pid = 1; pid <= 10007; pid++) {
		u64 id = below(NC_CGROUPS), pages = 1 + below(101);

		charge((struct nc_payer) { 1, id, pid }, below(1009), pages, 0, 1);
		known[id] += pages;
	}
	for (int id = 0; id < NC_CGROUPS; id++)
		EXPECT_EQ(known[id], pages_of_cgroup(id));
}

TEST(no_crowd_of_cgroups_pushes_a_heavy_one_out)
{
	for (pid_t pid = 1; pid <= 3 * 1009; pid++)
		charge((struct nc_payer) { 1, pid % 3 ? 100 + pid : 7, pid }, 50, 1, 0, 1);
	EXPECT_EQ(1009, pages_of_cgroup(7));
}

TEST(a_parent_keeps_the_cost_of_any_number_of_children)
{
	u64 known[10] = {};

	srand48(first_seed());
	for (pid_t pid = 1; pid <= 10007; pid++) {
		u64 id = 20 + below(10007), pages = 1 + below(101);

		charge((struct nc_payer) { 1, id, pid }, 1009 + below(1009), pages, 0, 1);
		known[id % 10] += pages;
	}
	for (u64 id = 10; id < 20 + 10007; id++)
		known[id % 10] -= pages_of_cgroup(id);
	for (int i = 0; i < ARRAY_SIZE(known); i++)
		EXPECT_EQ(0, known[i]);
}

TEST(a_light_parent_stays_while_its_children_come)
{
	u64 pages = 0;

	/* The root has a place too, and each child is heavier than all before it together. */
	charge((struct nc_payer) { 1, 1, 1 }, 1, 1, 0, 1);
	for (pid_t pid = 2; pid < 31; pid++)
		charge((struct nc_payer) { 1, 10 * pid, pid }, 1ULL << 2 * pid, 1, 0, 1);
	for (u64 id = 10; id < 310; id += 10)
		pages += pages_of_cgroup(id);
	EXPECT_EQ(29, pages);
}

TEST(a_process_that_has_ended_goes_before_a_lighter_one)
{
	for (int i = 0; i < NC_WAYS; i++)
		spend(100 + i, 1 + 1000 * i);
	nc_rows_end(&set, 100 + NC_WAYS - 1);
	spend(200, 1);
	EXPECT_EQ(NULL, row_of(100 + NC_WAYS - 1));
	EXPECT_NE(NULL, row_of(100));
}

TEST(only_an_ended_process_with_a_few_minor_faults_leaves_room)
{
	for (int i = 0; i < NC_WAYS; i++)
		spend(100 + i, 1 + 1000 * i)->claimed = i < 5;
	nc_rows_end(&set, 100);
	EXPECT_FALSE(nc_set_has_room(&set));
	nc_rows_end(&set, 106);
	EXPECT_TRUE(nc_set_has_room(&set));
	spend(200, 1);
	EXPECT_EQ(NULL, row_of(106));
	EXPECT_NE(NULL, row_of(100));
}

TEST(a_flow_without_a_majority_is_unsure)
{
	struct nc_payer payer = { .pid = 1 };

	EXPECT_FALSE(nc_flow_is_unsure(charge(payer, 1, 500, 0, 1)));
	EXPECT_FALSE(nc_flow_is_unsure(charge(payer, 1, 499, 0, 2)));
	/* This one wins the vote, with 7 pages of 1,006. */
	EXPECT_TRUE(nc_flow_is_unsure(charge(payer, 1, 7, 2, 0)));
	EXPECT_FALSE(nc_flow_is_unsure(charge(payer, 1, 1000, 2, 0)));
}

TEST(flow_is_the_route_of_most_pages)
{
	for (long seed = first_seed(); seed < first_seed() + 1009; seed++) {
		struct nc_payer payer = { .pid = 1 };
		struct nc_process *row = NULL;
		long lead = 0;

		srand48(seed);
		set = (struct nc_process_set) {};
		/* Moves within a node, as compaction's are, have no vote. */
		for (int i = 0; i < 53 || lead <= 0; i++) {
			bool major = below(5) < 3;
			int src = major ? 2 : below(2), dst = major ? 3 : below(2);
			u32 pages = 1 + below(512);

			row = charge(payer, 1, pages, src, dst);
			lead += major ? pages : src != dst ? -(long)pages : 0;
		}
		EXPECT_EQ(nc_flow(2, 3), row->flow.leader) TH_LOG("SEED=%ld", seed);
	}
}

TEST_HARNESS_MAIN
