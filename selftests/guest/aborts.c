// SPDX-License-Identifier: GPL-2.0
/* Faults that never complete, and what comes after them. */
#include <fcntl.h>
#include <setjmp.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "test.h"

#define CGROUPS "/sys/fs/cgroup/"
#define CGROUP CGROUPS "numacost-test/"

#define NEEDS_ABORTS() \
	NEEDS(!total("health", "probe name=fault_fixup state=unavailable", NULL), "a safe fixup probe")

static long long aborted(const char *field)
{
	return total("faults", "fault class=aborted", field);
}

static long long lost(void)
{
	return total("health", "lost", "count");
}

NC_TEST(a_killed_fault_has_its_time)
{
	long long count = aborted("count"), ns = aborted("total_ns"), before = lost();
	long long start = now_ns(), slept_ns = 0;
	const char *cursor, *line, *cause = "unknown_ns";
	struct held held;
	pid_t pid;

	NEEDS_ABORTS();
	set(PARAM "slow_us", "200000");
	pid = fork();
	if (!pid) {
		hold_faults(&held, 7);
		sleep_ms(400);
		raise(SIGKILL);
	}
	ASSERT_FALSE(child_succeeded(pid));
	EXPECT_EQ(7, aborted("count") - count);
	EXPECT_GE(aborted("total_ns") - ns, 7 * 400 * MS);
	EXPECT_LE(aborted("total_ns") - ns, 7 * (now_ns() - start));
	EXPECT_GE(total("processes", text("process pid=%d", pid), "fault_ns"), 7 * 400 * MS);
	EXPECT_EQ(before, lost());
	if (total("health", "cause name=other_sleep", "told"))
		cause = "other_sleep_ns";
	cursor = slurp(DEBUGFS "numacost/slow");
	while ((line = next_match(&cursor, text("slow detail=aborted pid=%d", pid))))
		slept_ns += field_of(line, cause);
	EXPECT_GE(slept_ns, 7 * 400 * MS);
}

NC_TEST(open_faults_are_listed_until_they_end)
{
	long long start = now_ns(), open_ns;
	struct held held;
	char mine[64];

	NEEDS_ABORTS();
	set(PARAM "slow_us", "200000");
	snprintf(mine, sizeof(mine), "open_fault pid=%d", getpid());
	hold_faults(&held, 7);
	sleep_ms(300);
	EXPECT_EQ(7, total("slow", mine, NULL));
	EXPECT_EQ(1, total("slow", text("%s address=%lu", mine, (long)held.region.start), NULL));
	open_ns = total("slow", mine, "open_ns");
	EXPECT_GE(open_ns, 7 * 300 * MS);
	EXPECT_LE(open_ns, 7 * (now_ns() - start));
	EXPECT_GE(total("slow", "open_total", "total_ns"), open_ns);
	release_faults(&held);
	EXPECT_EQ(0, total("slow", mine, NULL));
}

static sigjmp_buf survived;

static void survive(int number)
{
	siglongjmp(survived, 1);
}

static void take_segv(void)
{
	signal(SIGSEGV, survive);
	if (!sigsetjmp(survived, 1))
		touch((struct region) { NULL, 1 });
}

/* Beyond a file's end. Unlike the others, this fails only after the kernel has handled and counted it. */
static void take_sigbus(void)
{
	char *page = mmap(NULL, page_size, PROT_WRITE, MAP_SHARED, memfd_create("empty", 0), 0);

	signal(SIGBUS, survive);
	if (!sigsetjmp(survived, 1))
		touch((struct region) { page, 1 });
}

static void take_efault(void)
{
	if (access((char *)page_size, F_OK) != -1 || errno != EFAULT)
		give_up("expected EFAULT");
}

static void expect_end_at_once(struct __test_metadata *_metadata, void (*fail)(void))
{
	long long count, ns, start, took;

	fail();
	count = aborted("count");
	ns = aborted("total_ns");
	start = now_ns();
	fail();
	took = now_ns() - start;
	sleep_ms(100);
	EXPECT_GE(aborted("count") - count, 1);
	EXPECT_LE(aborted("total_ns") - ns, took);
}

NC_TEST(a_fault_ends_with_its_signal_or_error)
{
	NEEDS_ABORTS();
	expect_end_at_once(_metadata, take_segv);
	expect_end_at_once(_metadata, take_sigbus);
	expect_end_at_once(_metadata, take_efault);
}

/* Returns once it has stopped itself, in CGROUP. */
static pid_t start_limited(void (*work)(void))
{
	pid_t pid;

	if (!strstr(slurp(CGROUPS "cgroup.subtree_control"), "memory"))
		set_with_undo(CGROUPS "cgroup.subtree_control", "+memory", "-memory");
	if (mkdir(CGROUP, 0755))
		fatal(CGROUP);
	pid = fork();
	if (!pid) {
		/* No fault on its code or data may come between the steps of its work. */
		if (mlockall(MCL_CURRENT) || !poke(CGROUP "cgroup.procs", "0"))
			fatal(CGROUP);
		work();
		_exit(0);
	}
	waitpid(pid, NULL, WUNTRACED);
	return pid;
}

/* Returns its status when it next stops or ends. */
static int go_on(pid_t pid)
{
	int status = 0;

	kill(pid, SIGCONT);
	waitpid(pid, &status, WUNTRACED);
	return status;
}

static void overeat(void)
{
	raise(SIGSTOP);
	touch(map_pages((64 << 20) / page_size, false));
}

NC_TEST(the_oom_killer_takes_no_time_away)
{
	long long untimed = total("faults", "untimed", "unfinished") - aborted("count");
	long long before = lost();
	pid_t pid;

	NEEDS_ABORTS();
	pid = start_limited(overeat);
	poke(CGROUP "memory.max", "8M");
	EXPECT_EQ(SIGKILL, go_on(pid));
	EXPECT_EQ(0, rmdir(CGROUP));
	EXPECT_EQ(untimed, total("faults", "untimed", "unfinished") - aborted("count"));
	EXPECT_EQ(before, lost());
}

/* Fills the page cache without a fault, three times: the second time just after a signal. */
static void read_thrice(void)
{
	static char buffer[65536];
	int fd = open("/var/tmp", O_TMPFILE | O_RDWR, 0600);

	if (ftruncate(fd, 1 << 30))
		fatal("ftruncate");
	for (int round = 0; round < 3; round++) {
		if (round < 2)
			take_segv();
		for (int i = 0; i < (round ? 257 : 1); i++)
			if (read(fd, buffer, sizeof(buffer)) < 0)
				fatal("read");
		raise(SIGSTOP);
	}
}

NC_TEST(a_throttle_belongs_to_nothing_before_or_after_it)
{
	long long throttled_ns;
	char row[64];
	pid_t pid;

	NEEDS(total("health", "probe name=throttle state=attached", NULL), "a throttle probe");
	pid = start_limited(read_thrice);
	snprintf(row, sizeof(row), "process pid=%d", pid);
	poke(CGROUP "memory.high", "4M");
	go_on(pid);
	throttled_ns = total("processes", row, "throttle_ns");
	EXPECT_GT(throttled_ns, 0);

	poke(CGROUP "memory.high", "max");
	poke(CGROUP "memory.max", "6M");
	go_on(pid);
	EXPECT_EQ(NULL, strstr(slurp(CGROUP "memory.events"), "max 0\n"));
	EXPECT_EQ(throttled_ns, total("processes", row, "throttle_ns"));
	EXPECT_EQ(0, go_on(pid));
	EXPECT_EQ(0, rmdir(CGROUP));
}

TEST_HARNESS_MAIN
