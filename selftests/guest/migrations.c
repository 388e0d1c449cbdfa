// SPDX-License-Identifier: GPL-2.0
/* Known numbers of pages, of each kind and for each reason, must land in the right cells. */
#include <numaif.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/stat.h>

#include "fragments.h"
#include "test.h"
#include "waits.h"

#define SYSCALL "syscall_or_cpuset"
#define CGROUPS "/sys/fs/cgroup"
#define CPUSET CGROUPS "/numacost-test"

struct matrix {
	long long pages[MAX_NODES][MAX_NODES], folios[MAX_NODES][MAX_NODES];
	long long module, kernel;
};

static void read_matrix(struct matrix *matrix, const char *reason, int sign)
{
	for (int src = 0; src < nr_nodes; src++) {
		for (int dst = 0; dst < nr_nodes; dst++) {
			const char *cell = text("migration src=%d dst=%d reason=%s", nodes[src],
						nodes[dst], reason);

			matrix->pages[src][dst] += sign * total("migrations", cell, "pages");
			matrix->folios[src][dst] += sign * total("migrations", cell, "folios");
		}
	}
	matrix->module += sign * pages_moved("*");
	matrix->kernel += sign * vmstat("pgmigrate_success");
}

/* Called with -1 before the work and 1 after it, which leaves the difference. */
static void add_matrix(struct matrix *matrix, const char *reason, int sign)
{
	AT_REST(matrix, read_matrix(matrix, reason, sign));
}

static void expect_matrix(struct __test_metadata *_metadata, const struct matrix *got,
			  const struct matrix *want)
{
	for (int src = 0; src < nr_nodes; src++) {
		for (int dst = 0; dst < nr_nodes; dst++) {
			EXPECT_EQ(want->pages[src][dst], got->pages[src][dst])
				TH_LOG("from node %d to node %d", nodes[src], nodes[dst]);
			if (want->folios[src][dst] >= 0)
				EXPECT_EQ(want->folios[src][dst], got->folios[src][dst]);
		}
	}
	EXPECT_EQ(got->kernel, got->module);
}

/* From the last node, where the kernel has left most room, to the one before it. */
static void expect_move(struct __test_metadata *_metadata, struct region region, long folios)
{
	int src = nr_nodes - 1, dst = nr_nodes - 2;
	struct matrix got = {}, want = {};

	ASSERT_EQ(region.pages, pages_on(region, nodes[src]));
	add_matrix(&got, SYSCALL, -1);
	ASSERT_EQ(region.pages, move_to(region, nodes[dst]));
	add_matrix(&got, SYSCALL, 1);
	want.pages[src][dst] = region.pages;
	want.folios[src][dst] = folios;
	expect_matrix(_metadata, &got, &want);
}

NC_TEST(primes_between_nodes)
{
	static const long primes[] = { 1009, 503, 257, 101 };
	long long histogram = total("migrations", "latency reason=" SYSCALL " size=base", "count");
	long long pairs = total("migrations", "pair", "count"), sum = 0;
	struct matrix got = {}, want = {};

	NEEDS_NODES(2);
	add_matrix(&got, SYSCALL, -1);
	for (int src = 0; src < nr_nodes; src++) {
		int dst = (src + 1) % nr_nodes;

		ASSERT_EQ(primes[src],
			  move_to(place_pages(nodes[src], primes[src], false), nodes[dst]));
		want.pages[src][dst] = primes[src];
		want.folios[src][dst] = primes[src];
		sum += primes[src];
	}
	add_matrix(&got, SYSCALL, 1);
	expect_matrix(_metadata, &got, &want);
	EXPECT_EQ(sum,
		  total("migrations", "latency reason=" SYSCALL " size=base", "count") - histogram);
	EXPECT_EQ(sum, total("migrations", "pair", "count") - pairs);
}

NC_TEST(thp)
{
	long long large = total("migrations", "latency size=large", "count");
	long pages = thp_count() * thp_pages(), whole = thp_moves_whole() ? thp_count() : 0;

	NEEDS_NODES(2);
	NEEDS_THP();
	expect_move(_metadata, place_pages(nodes[nr_nodes - 1], pages, true), whole ?: pages);
	EXPECT_EQ(whole, total("migrations", "latency size=large", "count") - large);
}

NC_TEST(multi_size_thp)
{
	const char *knob = text(THP "hugepages-%ldkB/enabled", 16 * page_size >> 10);

	NEEDS_NODES(2);
	NEEDS(exists(knob), "mTHP");
	set(knob, "madvise");
	set(THP "enabled", "never");
	expect_move(_metadata, place_pages(nodes[nr_nodes - 1], 13 * 16, true), 13);
}

NC_TEST(hugetlb)
{
	NEEDS_NODES(2);
	NEEDS(hugetlb_moves(), "hugetlb migration");
	expect_move(_metadata, place_hugetlb(5), 5);
}

NC_TEST(shared_memory)
{
	NEEDS_NODES(2);
	expect_move(_metadata,
		    place_mapping(nodes[nr_nodes - 1], 211, MAP_SHARED | MAP_ANONYMOUS, -1), 211);
}

/* The file system picks the folios' sizes. */
NC_TEST(page_cache)
{
	NEEDS_NODES(2);
	expect_move(_metadata, place_file(nodes[nr_nodes - 1], 307), -1);
}

/* One call with more routes than the module tallies at once. */
NC_TEST(mbind_many_routes)
{
	struct region region = map_pages(401, false);
	struct matrix got = {}, want = {};
	unsigned long mask = 0;
	int from[401];

	NEEDS_NODES(4);
	for (int i = 0; i < region.pages; i++) {
		from[i] = i / 7 % 2;
		run_on(nodes[from[i]]);
		touch((struct region) { region.start + i * page_size, 1 });
	}
	for (int i = 0; i < nr_nodes; i++)
		mask |= (unsigned long)(i > 0) << nodes[i];
	add_matrix(&got, "mempolicy_mbind", -1);
	/* Pages already on a node of the mask stay, so a second call brings the other routes. */
	ASSERT_EQ(0, mbind(region.start, region.pages * page_size, MPOL_INTERLEAVE, &mask, 64,
			   MPOL_MF_MOVE));
	for (int pass = 0; pass < 2; pass++) {
		for (int i = 0; i < region.pages; i++) {
			int to = 0;

			while (nodes[to] != node_of(region.start + i * page_size))
				to++;
			want.pages[from[i]][to] += to != from[i];
			want.folios[from[i]][to] += to != from[i];
			from[i] = to;
		}
		mask = 1UL << nodes[0];
		ASSERT_EQ(0, mbind(region.start, region.pages * page_size, MPOL_BIND, &mask, 64,
				   MPOL_MF_MOVE));
	}
	add_matrix(&got, "mempolicy_mbind", 1);
	expect_matrix(_metadata, &got, &want);
}

/*
 * These two move all of the process that is on the node, so the known pages are a floor.
 * A cpuset's pages move in a worker, which the write waits for.
 */
static void expect_whole_process(struct __test_metadata *_metadata, struct matrix *got,
				 struct region region)
{
	add_matrix(got, SYSCALL, 1);
	EXPECT_EQ(region.pages, pages_on(region, nodes[0]));
	EXPECT_GE(got->pages[1][0], region.pages);
	EXPECT_EQ(0, got->pages[0][1]);
	EXPECT_EQ(got->kernel, got->module);
}

NC_TEST(migrate_pages)
{
	unsigned long from = 1UL << nodes[1], to = 1UL << nodes[0];
	struct matrix got = {};
	struct region region;

	NEEDS_NODES(2);
	region = place_pages(nodes[1], 601, false);
	add_matrix(&got, SYSCALL, -1);
	ASSERT_LE(0, migrate_pages(0, 64, &from, &to));
	expect_whole_process(_metadata, &got, region);
}

/* A line of /proc/cgroups has a controller's hierarchy, and then its number of cgroups. */
static void await_cpusets(const char *format, int wanted)
{
	long long deadline = now_ns() + PATIENCE_NS;
	int seen;

	while (sscanf(strstr(slurp("/proc/cgroups"), "cpuset"), format, &seen) != 1 || seen != wanted) {
		if (now_ns() > deadline)
			give_up("cgroup v1 has kept the cpusets");
		sleep_ms(10);
	}
}

/* A hierarchy outlasts its mount if a cgroup in it is still dying, and v2 then lacks the controller. */
static void give_cpusets_back(void)
{
	await_cpusets("cpuset %*d %d", 1);
	if (umount(CGROUPS))
		fatal("umount");
	await_cpusets("cpuset %d", 0);
}

/* cgroup v2 has migrated a cpuset's memory only since 5.15; before that it takes v1. */
NC_TEST(cpuset)
{
	bool v1 = strverscmp(slurp("/proc/sys/kernel/osrelease"), "5.15") < 0;
	bool enabled = strstr(slurp(CGROUPS "/cgroup.subtree_control"), "cpuset");
	bool v2_had_them = strstr(slurp(CGROUPS "/cgroup.controllers"), "cpuset");
	struct matrix got = {};
	struct region region;

	NEEDS_NODES(2);
	if (v1) {
		ASSERT_EQ(0, unshare(CLONE_NEWNS) || mount("", "/", "", MS_REC | MS_PRIVATE, ""));
		ASSERT_EQ(0, mount("cpuset", CGROUPS, "cgroup", 0, "cpuset"));
	} else {
		ASSERT_TRUE(poke(CGROUPS "/cgroup.subtree_control", "+cpuset"));
	}
	ASSERT_EQ(0, mkdir(CPUSET, 0755));
	if (v1) {
		EXPECT_TRUE(poke(CPUSET "/cpuset.cpus", slurp(CGROUPS "/cpuset.cpus")));
		EXPECT_TRUE(poke(CPUSET "/cpuset.memory_migrate", "1"));
	}
	EXPECT_TRUE(poke(CPUSET "/cpuset.mems", text("%d", nodes[1])));
	EXPECT_TRUE(poke(CPUSET "/cgroup.procs", "0"));
	region = place_pages(nodes[1], 701, false);
	add_matrix(&got, SYSCALL, -1);
	EXPECT_TRUE(poke(CPUSET "/cpuset.mems", text("%d", nodes[0])));
	expect_whole_process(_metadata, &got, region);
	if (!v1 && !enabled)
		poke(CGROUPS "/cgroup.subtree_control", "-cpuset");
	EXPECT_TRUE(poke(CGROUPS "/cgroup.procs", "0"));
	EXPECT_EQ(0, rmdir(CPUSET));
	if (v1 && v2_had_them)
		give_cpusets_back();
}

NC_TEST(compaction)
{
	long long pages = pages_moved("compaction"), within = 0;
	struct matrix got = {};

	add_matrix(&got, "compaction", -1);
	compact_fragments();
	add_matrix(&got, "compaction", 1);
	EXPECT_EQ(got.kernel, pages_moved("compaction") - pages);
	for (int src = 0; src < nr_nodes; src++) {
		within += got.pages[src][src];
		for (int dst = 0; dst < nr_nodes; dst++)
			EXPECT_EQ(0, src == dst ? 0 : got.pages[src][dst]);
	}
	EXPECT_GE(within, COMPACTED_PAGES);
}

NC_TEST(failures)
{
	long long failed = total("migrations", "calls reason=" SYSCALL, "failed_pages");
	long long kernel = vmstat("pgmigrate_fail"), moved = pages_moved("*");

	NEEDS_NODES(2);
	ASSERT_EQ(0, move_to(place_pinned(nodes[0], 13), nodes[1]));
	EXPECT_EQ(13, total("migrations", "calls reason=" SYSCALL, "failed_pages") - failed);
	EXPECT_EQ(13, vmstat("pgmigrate_fail") - kernel);
	EXPECT_EQ(moved, pages_moved("*"));
}

static long long migration_ns(void)
{
	return total("migrations", "migration", "total_ns") +
	       total("migrations", "calls", "futile_ns");
}

NC_TEST(phases_add_up)
{
	static const char *const names[] = { "allocate", "unmap", "copy", "remap" };
	long long phases, whole, each[ARRAY_SIZE(names)];

	NEEDS_NODES(2);
	NEEDS_SUBJECT("phases");
	set(PARAM "probes", "all");
	whole = migration_ns();
	phases = total("migrations", "phase", "total_ns");
	for (int i = 0; i < ARRAY_SIZE(names); i++)
		each[i] = total("migrations", text("phase name=%s", names[i]), "total_ns");
	ASSERT_EQ(1009, move_to(place_pages(nodes[0], 1009, false), nodes[1]));
	compact_fragments();
	EXPECT_EQ(migration_ns() - whole, total("migrations", "phase", "total_ns") - phases);
	for (int i = 0; i < ARRAY_SIZE(names); i++)
		/* hooks.sh says which may be unavailable. */
		EXPECT_NE(total("migrations", text("phase name=%s", names[i]), "total_ns") > each[i],
			  total("health", text("probe name=%s state=unavailable", names[i]), NULL));
}

static void expect_wait(struct __test_metadata *_metadata, struct region folio, const char *probe)
{
	long long waits = total("faults", "fault class=migration_wait", "count");

	move_under_reader(folio, 3, 0);
	EXPECT_EQ(3, total("faults", "fault class=migration_wait", "count") - waits);
	EXPECT_EQ(1, total("health", text("probe name=%s", probe), "fired"));
}

NC_TEST(wait_for_page)
{
	NEEDS_NODES(2);
	expect_wait(_metadata, place_pages(nodes[0], 1, false), "wait");
}

NC_TEST(wait_for_thp)
{
	NEEDS_NODES(2);
	NEEDS_THP();
	NEEDS(thp_moves_whole(), "THP migration");
	expect_wait(_metadata, place_pages(nodes[nr_nodes - 1], thp_pages(), true), "wait_thp");
}

NC_TEST(wait_for_hugetlb)
{
	NEEDS_NODES(2);
	NEEDS(hugetlb_moves(), "hugetlb migration");
	expect_wait(_metadata, place_hugetlb(1), "wait_hugetlb");
}

TEST_HARNESS_MAIN
