// SPDX-License-Identifier: GPL-2.0
/*
 * The benchmark's workload.
 *   events EVENT THREADS ROUNDS   prints ns per event, and how many events it made
 *   events stores EVENT THREADS   prints the module's stores per event, and its shared ones
 *   events cost COMMAND...        prints the command's CPU ns and peak KiB
 * Each round is a fresh process, timed in stretches. The best stretch counts, as
 * timer ticks and other CPUs' work only add.
 */
#include <fcntl.h>
#include <limits.h>
#include <numa.h>
#include <numaif.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "balancer.h"
#include "counters.h"
#include "stores.h"
#include "tasks.h"
#include "vcpu.h"

#define PAGES 1009
#define HUGE_PAGES 3
/* Long enough to hold its share of the work that the kernel does in batches. */
#define STRETCH 126

static const struct event {
	const char *name;
	bool placed, remote, huge, scanned;
	const char *counter;	/* must grow by the number of pages */
	bool guest;
} events[] = {
	{ "first-touch", .counter = "pgfault" },
	{ "hint-local", true, .scanned = true, .counter = "numa_hint_faults_local" },
	{ "hint-move", true, true, .scanned = true, .counter = "numa_pages_migrated" },
	{ "hint-move-thp", true, true, true, true, "numa_pages_migrated" },
	{ "move-pages", true, true, .counter = "pgmigrate_success" },
	{ "guest-fault", .counter = "pgfault", .guest = true },
}, *event;

static pthread_barrier_t barrier;
static long nr_threads, nr_pages, nr_events;
static long long counted, *elapsed_ns;
static sem_t *turns;
static struct stores_counts stores_before;

/* From the last CPU down, as the first has the most interrupts. */
static int cpu_of(long thread)
{
	return sysconf(_SC_NPROCESSORS_ONLN) - 1 - thread;
}

/* Only a thread that has touched a mapping scans it, so all of them spin. */
static void wait_for_scan(long long marked)
{
	static bool done;

	while (!__atomic_load_n(&done, __ATOMIC_RELAXED)) {
		for (long long until = now_ns() + 5 * MS; now_ns() < until;)
			;
		if (gettid() == getpid() &&
		    vmstat("numa_pte_updates") - marked >= nr_threads * nr_pages)
			__atomic_store_n(&done, true, __ATOMIC_RELAXED);
	}
}

/* The best stretch's time, scaled to all events. */
static long long time_stores(void **pages)
{
	long stretch = event->huge ? 1 : STRETCH;
	long long best = LLONG_MAX, start = now_ns();

	for (long i = 1; i <= nr_events; i++) {
		__atomic_store_n((char *)pages[i - 1], 1, __ATOMIC_RELAXED);
		if (i % stretch == 0) {
			long long end = now_ns();

			if (end - start < best)
				best = end - start;
			start = end;
		}
	}
	return best * nr_events / stretch;
}

/*
 * An emulator runs one CPU for thousands of events at a time. Here each event is on another
 * CPU than the last, as on a machine whose CPUs all fault at once.
 */
static void take_turns(long thread, void **pages)
{
	for (long i = 0; i < nr_events; i++) {
		sem_wait(&turns[thread]);
		__atomic_store_n((char *)pages[i], 1, __ATOMIC_RELAXED);
		sem_post(&turns[(thread + 1) % nr_threads]);
	}
}

/* A guest's first touch of each page. */
static long long time_guest(struct region region)
{
	struct vcpu vcpu;

	vcpu_create(&vcpu, region);
	return vcpu_pass(&vcpu);
}

static void *measure(void *data)
{
	static long long marked;
	int cpu = cpu_of((long)data), node = numa_node_of_cpu(cpu), targets[PAGES], status[PAGES];
	struct region region = map_pages(nr_pages, event->huge);
	long step = nr_pages / nr_events * page_size;
	void *pages[PAGES];
	long long ns = 0;

	if (event->placed) {
		run_on(event->remote ? nodes[nodes[0] == node] : node);
		touch(region);
		flush_to_lru();
	}
	confine(0, cpu, -1);
	for (int i = 0; i < nr_events; i++) {
		pages[i] = region.start + i * step;
		targets[i] = node;
		status[i] = 0;
	}
	pthread_barrier_wait(&barrier);
	if (!data)
		marked = vmstat("numa_pte_updates");
	if (event->scanned) {
		opt_out_of_balancing(false);
		wait_for_scan(marked);
	}
	if (!data)
		counted = vmstat(event->counter);
	if (!data && turns)
		stores_before = count_stores();
	pthread_barrier_wait(&barrier);

	if (turns) {
		take_turns((long)data, pages);
	} else if (event->guest) {
		ns = time_guest(region);
	} else if (event->placed && !event->scanned) {
		ns = -now_ns();
		move_pages(0, nr_events, pages, targets, status, MPOL_MF_MOVE);
		ns += now_ns();
	} else {
		ns = time_stores(pages);
	}
	__atomic_add_fetch(elapsed_ns, ns, __ATOMIC_RELAXED);
	return NULL;
}

static int run_round(void)
{
	pthread_t threads[nr_threads];

	add_idle_thread();
	alarm(PATIENCE_NS / MS / 1000);
	pthread_barrier_init(&barrier, NULL, nr_threads);
	for (long i = 1; i < nr_threads; i++)
		pthread_create(&threads[i], NULL, measure, (void *)i);
	measure(NULL);
	for (long i = 1; i < nr_threads; i++)
		pthread_join(threads[i], NULL);
	return vmstat(event->counter) - counted < nr_threads * nr_pages;
}

static bool choose_event(const char *name, const char *threads)
{
	nr_threads = atol(threads);
	for (event = events; strcmp(name, event->name);)
		if (++event == events + sizeof(events) / sizeof(*event))
			return false;
	nr_events = event->huge ? HUGE_PAGES : PAGES;
	nr_pages = event->huge ? HUGE_PAGES * thp_size / page_size : PAGES;
	elapsed_ns =
		mmap(NULL, page_size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	opt_out_of_balancing(true);
	return nr_threads > 0;
}

static int time_event(long rounds)
{
	long long best = 0, good = 0;

	/* A round in which the kernel did not do all that was asked is not a measurement. */
	for (long tries = 0; good < rounds && tries < 4 * rounds; tries++) {
		pid_t pid;

		*elapsed_ns = 0;
		pid = fork();
		if (!pid)
			_exit(run_round());
		if (child_succeeded(pid) && (!good++ || *elapsed_ns < best))
			best = *elapsed_ns;
	}
	if (!good) {
		fprintf(stderr, "events: %s never grew as it should have\n", event->counter);
		return 1;
	}
	printf("%lld %lld\n", best / nr_threads / nr_events, good * nr_threads * nr_events);
	return 0;
}

/* An event that the kernel left out, as it may a move, does not count. */
static int stores_of_event(void)
{
	struct stores_counts after;
	double count;

	turns = calloc(nr_threads, sizeof(*turns));
	for (long i = 0; i < nr_threads; i++)
		sem_init(&turns[i], 0, !i);
	watch_stores("numacost");
	run_round();
	after = count_stores();
	count = (double)(vmstat(event->counter) - counted) * nr_events / nr_pages;
	if (count < nr_threads * nr_events / 2)
		give_up("%s grew by only %.0f events", event->counter, count);
	printf("%.1f %.3f\n", (after.all - stores_before.all) / count,
	       (after.shared - stores_before.shared) / count);
	return 0;
}

static int cost_of(char **command)
{
	struct rusage usage;
	pid_t pid = fork();
	int status;

	if (!pid) {
		dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
		execvp(command[0], command);
		_exit(127);
	}
	/* 1 is numacost's status for a finding. */
	if (wait4(pid, &status, 0, &usage) != pid || !WIFEXITED(status) || WEXITSTATUS(status) > 1)
		return 1;
	printf("%lld %ld\n",
	       (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1000 * MS +
		       (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) * 1000,
	       usage.ru_maxrss);
	return 0;
}

int main(int argc, char **argv)
{
	if (argc > 2 && !strcmp(argv[1], "cost"))
		return cost_of(argv + 2);
	if (argc == 4 && !strcmp(argv[1], "stores") && choose_event(argv[2], argv[3]))
		return stores_of_event();
	if (argc == 4 && choose_event(argv[1], argv[2]))
		return time_event(atol(argv[3]));
	fputs("usage: events EVENT THREADS ROUNDS | stores EVENT THREADS | cost COMMAND...\n",
	      stderr);
	return 2;
}
