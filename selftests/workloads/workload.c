// SPDX-License-Identifier: GPL-2.0
/* Staged situations for the shell tests: workload NAME [NUMBER [TEXT]]. */
#include <numaif.h>
#include <numa.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "fragments.h"
#include "memory.h"
#include "waits.h"

static long number;
static const char *argument;

static void work(struct region region, long ms)
{
	for (long long until = now_ns() + ms * MS; now_ns() < until;)
		touch(region);
}

/* NUMBER pages with move_pages(), under the command name TEXT. */
static void move(void)
{
	if (argument)
		prctl(PR_SET_NAME, argument);
	if (move_to(place_pages(nodes[0], number, false), nodes[1]) != number)
		fatal("not all pages moved");
}

/* NUMBER pages to each node that has memory, from the first. */
static void scatter(void)
{
	for (int node = 0; node <= numa_max_node(); node++)
		if (node != nodes[0] && numa_node_size64(node, NULL) > 0 &&
		    move_to(place_pages(nodes[0], number + node, false), node) != number + node)
			fatal("not all pages moved");
}

/* NUMBER pages, or with TEXT that many huge ones. */
static void balance(void)
{
	long pages = argument ? number * thp_size / page_size : number;

	pull_to(place_pages(nodes[0], pages, argument), nodes[1]);
}

/* Works for NUMBER ms wherever it was started. */
static void steady(void)
{
	add_idle_thread();
	work(map_pages(1009, false), number);
}

/* Takes a hint fault on each of 1009 pages, wherever it was started. */
static void hinted(void)
{
	struct region region = map_pages(1009, false);

	opt_out_of_balancing(true);
	add_idle_thread();
	touch(region);
	await_marks(region.pages);
	/* Under a policy that forbids a move, they would be futile. */
	opt_out_of_balancing(false);
	touch(region);
}

/* With a much smaller heap, scans come to little more than the 0.5% that a finding needs. */
static void sparse(void)
{
	struct region region = place_pages(nodes[1], (256L << 20) / page_size, false);

	add_idle_thread();
	puts("ready");
	fflush(stdout);
	/* Like a runtime that protects its heap: that undoes the marks, without a fault. */
	for (long ms = 0; ms < number; ms += 200) {
		work((struct region) { region.start, 1 }, 200);
		mprotect(region.start, region.pages * page_size, PROT_READ);
		mprotect(region.start, region.pages * page_size, PROT_READ | PROT_WRITE);
	}
}

/* Ends once process NUMBER's scans, less the longest, pass 25 ms and 0.5% of the time. */
static void watch(void)
{
	long long start = now_ns(), first, last, longest = 0, counted = 0, needed;
	char row[64];

	opt_out_of_balancing(true);
	snprintf(row, sizeof(row), "process pid=%ld", number);
	first = total("processes", row, "scan_ns");
	last = first;
	do {
		long long step;

		sleep_ms(20);
		step = total("processes", row, "scan_ns") - last;
		last += step;
		longest = step > longest ? step : longest;
		counted = last - first - longest;
		needed = 25 * MS + (now_ns() - start) / 200;
		if (now_ns() - start > PATIENCE_NS)
			give_up("expected %lld ns of scans, saw %lld", needed, counted);
	} while (counted < needed);
}

static void *pull_from_thread(void *data)
{
	static int turn;

	pull_to(*(struct region *)data, nodes[++turn % 2]);
	return NULL;
}

/* Threads on two nodes take NUMBER turns, so all pages return NUMBER - 1 times. */
static void bounce(void)
{
	struct region region = place_pages(nodes[0], 2003, false);
	pthread_t thread;

	while (number--) {
		pthread_create(&thread, NULL, pull_from_thread, &region);
		pthread_join(thread, NULL);
	}
}

static void *keep_using(void *region)
{
	run_on(nodes[1]);
	for (;;)
		touch(*(struct region *)region);
	return NULL;
}

/* Threads on two nodes use the same pages, for NUMBER ms. */
static void share(void)
{
	static struct region region;
	pthread_t thread;

	region = place_pages(nodes[0], 2003, false);
	pthread_create(&thread, NULL, keep_using, &region);
	work(region, number);
}

/* The balancer has one try at bringing NUMBER pages to the second node. */
static void pull(void)
{
	struct region region;

	opt_out_of_balancing(true);
	region = place_pages(nodes[0], number, false);
	flush_to_lru();
	run_on(nodes[1]);
	await_marks(region.pages);
	opt_out_of_balancing(false);
	touch(region);
	opt_out_of_balancing(true);
}

static void huge(void)
{
	while (number--)
		unmap(place_pages(nodes[0], 16 * thp_size / page_size, true));
}

/* Touches NUMBER huge pages from within the cgroup whose cgroup.procs is TEXT. */
static void starved(void)
{
	struct region region = map_pages(number * thp_size / page_size, true);
	FILE *procs = fopen(argument, "w");

	if (!procs || fputs("0", procs) < 0 || fclose(procs))
		fatal(argument);
	for (long i = 0; i < number; i++)
		touch((struct region) { region.start + i * thp_size, 1 });
}

static void *move_as_worker(void *data)
{
	prctl(PR_SET_NAME, "worker");
	move_to(place_pages(nodes[0], number, false), nodes[1]);
	return NULL;
}

/* A thread with a name of its own moves NUMBER pages. */
static void threaded(void)
{
	pthread_t thread;

	pthread_create(&thread, NULL, move_as_worker, NULL);
	pthread_join(thread, NULL);
}

/* NUMBER pages go back and forth, by move_pages(). */
static void shuttle(void)
{
	struct region region = place_pages(nodes[0], number, false);

	for (int i = 1; i <= 4; i++)
		move_to(region, nodes[i % 2]);
}

/* NUMBER pages go to the second node, and come back after a stop. */
static void go_and_return(void)
{
	struct region region = place_pages(nodes[0], number, false);

	move_to(region, nodes[1]);
	raise(SIGSTOP);
	move_to(region, nodes[0]);
}

/* NUMBER faults wait 10 ms each for a migration. */
static void waits(void)
{
	opt_out_of_balancing(true);
	move_under_reader(place_pages(nodes[0], 1, false), number, 10);
}

static void compact(void)
{
	opt_out_of_balancing(true);
	compact_fragments();
}

/* One of each event that takes a huge page, of the kinds that the kernel has. */
static void kinds(void)
{
	long thp_pages = thp_size / page_size;
	struct region region;

	opt_out_of_balancing(true);
	region = place_hugetlb(1);
	if (hugetlb_moves())
		move_under_reader(region, 1, 0);
	unmap(region);
	if (!thp_size)
		return;
	region = place_pages(nodes[nr_nodes - 1], thp_pages, true);
	if (thp_moves_whole())
		move_under_reader(region, 1, 0);
	unmap(region);
	reclaim_huge_page();
	/* The huge zero page, and a write to it. */
	set(THP "use_zero_page", "1");
	region = map_pages(thp_pages, true);
	peek((struct region) { region.start, 1 });
	touch((struct region) { region.start, 1 });
	unmap(region);
}

static void gup(void)
{
	migrate_through_gup(number);
}

/* NUMBER faults, for TEXT ms or until SIGUSR1. It prints a time at which all were held. */
static void hold(void)
{
	long ms = argument ? atol(argument) : 0;
	struct held held;
	sigset_t release;

	sigemptyset(&release);
	sigaddset(&release, SIGUSR1);
	sigprocmask(SIG_BLOCK, &release, NULL);
	hold_faults(&held, number);
	puts("holding");
	fflush(stdout);
	sigtimedwait(&release, NULL, &(struct timespec) { ms / 1000, ms % 1000 * MS });
	printf("held at %lld\n", now_ns());
	release_faults(&held);
}

/* NUMBER processes move 13 pages each, in cgroups below TEXT that are removed as they end. */
static void jobs(void)
{
	for (long job = 0; job < number; job++) {
		const char *cgroup = text("%s/%ld", argument, job);
		pid_t pid = mkdir(cgroup, 0755) ? -1 : fork();

		if (!pid)
			_exit(!poke(text("%s/cgroup.procs", cgroup), "0") ||
			      move_to(place_pages(nodes[0], 13, false), nodes[1]) != 13);
		if (pid < 0 || !child_succeeded(pid) || rmdir(cgroup))
			fatal(cgroup);
	}
}

/* The kernel faults on an address that it is given. */
static void efault(void)
{
	if (!access((char *)page_size, F_OK))
		give_up("expected EFAULT");
}

static void churn(void)
{
	churn_processes(number, argument);
}

static const struct {
	const char *name;
	void (*run)(void);
} workloads[] = {
	{ "return", go_and_return }, { "efault", efault }, { "jobs", jobs },
	{ "move", move }, { "scatter", scatter }, { "balance", balance }, { "steady", steady },
	{ "sparse", sparse }, { "bounce", bounce }, { "pull", pull }, { "huge", huge },
	{ "waits", waits }, { "gup", gup }, { "hold", hold }, { "churn", churn },
	{ "compact", compact }, { "hinted", hinted }, { "watch", watch }, { "kinds", kinds },
	{ "starved", starved }, { "threaded", threaded }, { "shuttle", shuttle },
	{ "share", share },
};

int main(int argc, char **argv)
{
	number = argc > 2 ? atol(argv[2]) : 0;
	argument = argc > 3 ? argv[3] : NULL;
	for (size_t i = 0; argc > 1 && i < sizeof(workloads) / sizeof(*workloads); i++) {
		if (!strcmp(argv[1], workloads[i].name)) {
			workloads[i].run();
			return 0;
		}
	}
	fputs("usage: workload NAME [NUMBER [TEXT]]\n", stderr);
	return 2;
}
