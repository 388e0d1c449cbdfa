// SPDX-License-Identifier: GPL-2.0
/*
 * The faults that balancing causes beside its hint faults. Here all memory is in place
 * beforehand, so they are all of a process's faults that vmstat does not call hint faults.
 */
#include <sys/mman.h>
#include <sys/resource.h>

#include "test.h"

#define PAGES 1009

struct counts {
	long long others, followups;
};

static struct region a, b;
static pthread_barrier_t both;

static void *use(void *pattern)
{
	opt_out_of_balancing(false);
	((void (*)(void))pattern)();
	opt_out_of_balancing(true);
	return NULL;
}

/* The module's counts and vmstat's are the machine's, and so have a child's faults too. */
static void read_counts(struct counts *counts, int sign)
{
	struct rusage children;

	getrusage(RUSAGE_CHILDREN, &children);
	counts->others += sign * (children.ru_minflt + children.ru_majflt);
	counts->followups += sign * (total("faults", "fault class=followup", "count") +
				     total("faults", "fault class=migration_wait", "count"));
	counts->others += sign * (faults_of(getpid()) - vmstat("numa_hint_faults"));
}

/* A dry run takes the faults on code and stacks. Then one scan marks both arrays. */
static struct counts count(void (*pattern)(void))
{
	struct counts counts = {};

	a = place_pages(nodes[0], PAGES, false);
	b = place_pages(nodes[0], PAGES, false);
	pthread_barrier_init(&both, NULL, 2);
	flush_to_lru();
	run_on(nodes[1]);
	use(pattern);
	touch(a);
	touch(b);
	read_counts(&counts, 0);
	set_fast_scans();
	set(BALANCING, "1");
	restart_scans();
	await_marks(2 * PAGES);
	set(BALANCING, "0");

	read_counts(&counts, -1);
	use(pattern);
	read_counts(&counts, 1);
	if (pages_on(a, nodes[0]) == PAGES)
		give_up("expected the balancer to move the pages");
	ksft_print_msg("%lld follow-ups, of %lld other faults\n", counts.followups, counts.others);
	return counts;
}

/* On a kernel whose moves leave no such fault, both counts are about 0. */
static void expect_all(struct __test_metadata *_metadata, void (*pattern)(void))
{
	struct counts counts = count(pattern);

	EXPECT_LE(llabs(counts.followups - counts.others), PAGES / 20);
}

static void add_arrays(void)
{
	for (long i = 0; i < PAGES; i++) {
		peek(page_of(a, i));
		peek(page_of(b, i));
		touch(page_of(a, i));
	}
}

NC_TEST(another_fault_comes_between)
{
	NEEDS_BALANCING();
	expect_all(_metadata, add_arrays);
}

static void write_later(void)
{
	peek(a);
	sleep_ms(1100);
	touch(a);
}

NC_TEST(the_write_comes_much_later)
{
	NEEDS_BALANCING();
	expect_all(_metadata, write_later);
}

static void *write_all(void *unused)
{
	touch(a);
	return NULL;
}

static void write_in_a_thread(void)
{
	pthread_t thread;

	peek(a);
	pthread_create(&thread, NULL, write_all, NULL);
	pthread_join(thread, NULL);
}

NC_TEST(another_thread_writes)
{
	NEEDS_BALANCING();
	expect_all(_metadata, write_in_a_thread);
}

static void *write_beside(void *unused)
{
	run_on(nodes[nr_nodes - 1]);
	pthread_barrier_wait(&both);
	return use(add_arrays);
}

static void race(void)
{
	pthread_t thread;

	pthread_create(&thread, NULL, write_beside, NULL);
	pthread_barrier_wait(&both);
	add_arrays();
	pthread_join(thread, NULL);
}

/* Where a guest's CPUs take turns, a loser stands still for a hint fault and its follow-up. */
NC_TEST(two_threads_race)
{
	struct counts counts;

	NEEDS_BALANCING();
	counts = count(race);
	EXPECT_LE(counts.followups - counts.others, PAGES / 20);
	/* Without that probe, a lost race may look like the fault of an entry that is only old. */
	if (!total("health", "probe name=fault_entry state=unavailable", NULL))
		EXPECT_LE(counts.others - counts.followups, PAGES / 20);
}

static void write_after_a_fork(void)
{
	pid_t pid;

	touch(a);
	pid = fork();
	if (!pid)
		_exit(0);
	child_succeeded(pid);
	touch(a);
}

/* The first writes may have a follow-up each. */
NC_TEST(a_fork_causes_none)
{
	struct counts counts;

	NEEDS_BALANCING();
	counts = count(write_after_a_fork);
	EXPECT_GE(counts.others - counts.followups, PAGES);
}

static void touch_fresh_pages(void)
{
	struct region fresh = map_pages(PAGES, false);

	for (long i = 0; i < PAGES; i++) {
		touch(page_of(a, i));
		peek(page_of(fresh, i));
		touch(page_of(fresh, i));
	}
	unmap(fresh);
}

NC_TEST(first_touches_between_hints_are_none)
{
	struct counts counts;

	NEEDS_BALANCING();
	counts = count(touch_fresh_pages);
	EXPECT_GE(counts.others - counts.followups, 2 * PAGES * 19 / 20);
}

TEST_HARNESS_MAIN
