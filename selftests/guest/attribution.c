// SPDX-License-Identifier: GPL-2.0
/* Following processes, and following pages. */
#include <linux/sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "test.h"

static long long returned(void)
{
	return total("migrations", "pair", "pingpong_pages");
}

/*
 * The module knows a page by its anon_vma, address and frame. An earlier test's pages
 * could have had all three, so each test takes addresses of its own.
 */
static struct region own_pages(void)
{
	static unsigned long taken;
	unsigned long address = (1UL << 36) + ((getpid() % 4096 * 2 + taken++) << 25);
	struct region region = {
		mmap((void *)address, 503 * page_size, PROT_READ | PROT_WRITE,
		     MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0), 503
	};

	if (region.start == MAP_FAILED)
		fatal("mmap");
	madvise(region.start, region.pages * page_size, MADV_NOHUGEPAGE);
	return region;
}

static struct region place_own(int node)
{
	struct region region = own_pages();

	run_on(node);
	touch(region);
	return region;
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
	bounce(_metadata, place_own(nodes[0]), 5);
	EXPECT_GE(returned() - before, 4 * 503 * 9 / 10);
	EXPECT_LE(returned() - before, 4 * 503 * 11 / 10);
}

NC_TEST(opposite_flows_are_no_pingpong)
{
	long long before = returned();

	PINGPONG_SETUP();
	ASSERT_EQ(503, move_to(place_own(nodes[0]), nodes[1]));
	ASSERT_EQ(503, move_to(place_own(nodes[1]), nodes[0]));
	EXPECT_EQ(before, returned());
}

NC_TEST(moving_on_is_no_pingpong)
{
	long long before = returned();
	struct region region;

	NEEDS_NODES(3);
	region = place_own(nodes[0]);
	for (int i = 1; i <= 3; i++)
		ASSERT_EQ(503, move_to(region, nodes[i % 3]));
	EXPECT_EQ(before, returned());
}

/* The second mapping gets the frames that the first has just freed. */
NC_TEST(reused_memory_is_no_pingpong)
{
	struct region first, second = own_pages();
	long long before = returned();

	PINGPONG_SETUP();
	first = place_own(nodes[0]);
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
	region = place_own(nodes[0]);
	ASSERT_EQ(503, move_to(region, nodes[1]));
	spin_ticks(300);
	ASSERT_EQ(503, move_to(region, nodes[0]));
	EXPECT_EQ(before, returned());
}

/* Process 1 exists. */
static bool can_choose_pid(void)
{
	struct clone_args args = { .set_tid = (unsigned long)&(pid_t) { 1 }, .set_tid_size = 1 };

	return syscall(SYS_clone3, &args, sizeof(args)) < 0 && errno == EEXIST;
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
	NEEDS(can_choose_pid(), "clone3 with set_tid");
	pid = run_mover(0, 101);
	ASSERT_EQ(pid, run_mover(pid, 211));
	EXPECT_EQ(1, total("processes", text("process pid=%d pages_migrated=101", pid), NULL));
	EXPECT_EQ(1, total("processes",
			   text("process pid=%d pages_migrated=211 flow_src=%d flow_dst=%d", pid,
				nodes[0], nodes[1]),
			   NULL));
}

/* Returns once it has done its @work, and stopped. */
static pid_t start_sleeper(void (*work)(void))
{
	pid_t pid = fork();

	if (!pid) {
		work();
		raise(SIGSTOP);
		_exit(0);
	}
	if (waitpid(pid, NULL, WUNTRACED) != pid)
		fatal("the child");
	return pid;
}

static void end_sleeper(pid_t pid)
{
	if (kill(pid, SIGCONT) || !child_succeeded(pid))
		fatal("the child");
}

/* The faults' time that no process has been charged, at a moment when nobody faults. */
static long long uncharged_ns(void)
{
	long long fault_ns, charged_ns;

	do {
		fault_ns = total("faults", "fault", "total_ns");
		charged_ns = total("processes", "process_total", "fault_ns");
	} while (fault_ns != total("faults", "fault", "total_ns"));
	return fault_ns - charged_ns;
}

static void touch_a_few(void)
{
	touch(map_pages(7, false));
}

NC_TEST(batched_faults_are_charged_asleep_and_after_exit)
{
	long long before_ns = uncharged_ns();
	pid_t pid = start_sleeper(touch_a_few);

	EXPECT_EQ(before_ns, uncharged_ns());
	EXPECT_GT(total("processes", text("process pid=%d", pid), "fault_ns"), 0);
	end_sleeper(pid);
	EXPECT_EQ(before_ns, uncharged_ns());
}

#define CGROUP "/sys/fs/cgroup/numacost-test"

static void touch_and_rename(void)
{
	touch_a_few();
	prctl(PR_SET_NAME, "renamed");
}

/* Its row is made at its first fault, and it takes too few after that to fill a batch. */
NC_TEST(a_sleeper_has_its_latest_name)
{
	pid_t pid = start_sleeper(touch_and_rename);

	EXPECT_EQ(1, total("processes", text("process pid=%d comm=renamed", pid), NULL));
	end_sleeper(pid);
}

static void touch_in_two_cgroups(void)
{
	touch_a_few();
	if (!poke(CGROUP "/cgroup.procs", "0"))
		fatal(CGROUP);
	touch_a_few();
}

/* Gives a sleeper's @field from before and after it entered CGROUP in @work. */
static void split_by_cgroup(void (*work)(void), const char *field, long long *before,
			    long long *after)
{
	struct stat cgroup;
	pid_t pid;

	if (mkdir(CGROUP, 0755) || stat(CGROUP, &cgroup))
		fatal(CGROUP);
	pid = start_sleeper(work);
	*after = total("processes", text("process pid=%d cgroup_id=%lu", pid, cgroup.st_ino), field);
	*before = total("processes", text("process pid=%d", pid), field) - *after;
	end_sleeper(pid);
	if (rmdir(CGROUP))
		fatal(CGROUP);
}

NC_TEST(a_sleeper_has_its_first_touches_in_both_cgroups)
{
	long long before_ns, after_ns;

	split_by_cgroup(touch_in_two_cgroups, "fault_ns", &before_ns, &after_ns);
	EXPECT_GT(before_ns, 0);
	EXPECT_GT(after_ns, 0);
}

/* The scan that marks the first pages marks them all, and none comes between the two parts. */
static void fault_in_two_cgroups(void)
{
	struct region all = place_pages(nodes[0], 131 + 211, false);

	opt_out_of_balancing(false);
	pull_to((struct region) { all.start, 131 }, nodes[1]);
	opt_out_of_balancing(true);
	if (!poke(CGROUP "/cgroup.procs", "0"))
		fatal(CGROUP);
	touch((struct region) { all.start + 131 * page_size, 211 });
}

NC_TEST(a_sleeper_has_its_hint_faults_in_the_right_cgroup)
{
	long long before, after;

	NEEDS_BALANCING();
	set_fast_scans();
	set(BALANCING, "1");
	split_by_cgroup(fault_in_two_cgroups, "hint_faults", &before, &after);
	EXPECT_GE(before, 131);
	EXPECT_GE(after, 211);
}

TEST_HARNESS_MAIN
