// SPDX-License-Identifier: GPL-2.0
/*
 * The benchmark's workload.
 *   events EVENT THREADS ROUNDS   prints ns per event, and how many events it made
 *   events stores EVENT THREADS   prints the module's stores per event, and its shared ones
 * Each round is a fresh process, timed in stretches. The faster half of all stretches
 * counts, as timer ticks and other CPUs' work only add.
 */
#include <fcntl.h>
#include <numa.h>
#include <numaif.h>
#include <sched.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "balancer.h"
#include "counters.h"
#include "stores.h"
#include "tasks.h"
#include "vcpu.h"

#define PAGES 1009
/* Long enough to hold its share of the work that the kernel does in batches. */
#define STRETCH 126

/* What one thread works on. It has a page, or a huge one, for each event. */
struct work {
	int node;
	struct region region;
	void *pages[PAGES];
	int targets[PAGES], status[PAGES];
	int there[2], back[2];
	struct vcpu vcpu;
};

/* The rounds' processes share this. Each entry is the mean time of an event in one stretch. */
static struct {
	long count;
	double ns[1 << 20];
} *stretches;

static void add_stretch(long long ns, long events)
{
	size_t i = __atomic_fetch_add(&stretches->count, 1, __ATOMIC_RELAXED);

	if (i >= sizeof(stretches->ns) / sizeof(double))
		give_up("there are too many rounds");
	stretches->ns[i] = (double)ns / events;
}

static int other_node(const struct work *work)
{
	return nodes[nr_nodes > 1 && nodes[0] == work->node];
}

static void place_here(struct work *work)
{
	touch(work->region);
	flush_to_lru();
}

/* This CPU will free those pages, so it also allocates them; see warm_free_lists(). */
static void place_away(struct work *work)
{
	numa_set_preferred(other_node(work));
	place_here(work);
	opt_out_of_balancing(true);
}

static void map_cached_file(struct work *work)
{
	int fd = memfd_create("events", 0);

	if (posix_fallocate(fd, 0, work->region.pages * page_size) ||
	    mmap(work->region.start, work->region.pages * page_size, PROT_READ | PROT_WRITE,
		 MAP_SHARED | MAP_FIXED, fd, 0) == MAP_FAILED)
		fatal("a file in memory");
}

static void share_with_child(struct work *work)
{
	touch(work->region);
	start_child("sharer", stay_idle);
}

/* Two threads on one CPU wake each other. As real-time ones they take the same way each time. */
static void *echo(void *data)
{
	const struct work *work = data;
	char byte;

	while (read(work->there[0], &byte, 1) == 1 && write(work->back[1], &byte, 1) == 1)
		;
	return NULL;
}

static void start_echo(struct work *work)
{
	if (pipe(work->there) || pipe(work->back) ||
	    sched_setscheduler(0, SCHED_FIFO, &(struct sched_param) { 1 }))
		fatal("pipe");
	start_thread(echo, work);
}

static void create_guest(struct work *work)
{
	vcpu_create(&work->vcpu, work->region);
}

static void store(struct work *work, long i)
{
	__atomic_store_n((char *)work->pages[i], 1, __ATOMIC_RELAXED);
}

static void fork_and_wait(struct work *work, long i)
{
	pid_t pid = fork();

	if (!pid)
		_exit(0);
	child_succeeded(pid);
}

/* A round trip is two wake-ups and two switches. */
static void wake(struct work *work, long i)
{
	char byte = 0;

	if (i % 2 && (write(work->there[1], &byte, 1) != 1 || read(work->back[0], &byte, 1) != 1))
		fatal("the pipe");
}

static void store_in_guest(struct work *work, long i)
{
	vcpu_aim(&work->vcpu, i, 1);
	vcpu_pass(&work->vcpu);
}

static void time_guest(struct work *work)
{
	add_stretch(vcpu_pass(&work->vcpu), PAGES);
}

/* It begins at a timer tick, so that it has the same number of them each time. */
static void time_move(struct work *work)
{
	long long start;

	spin_ticks(1);
	start = now_ns();
	move_pages(0, PAGES, work->pages, work->targets, work->status, MPOL_MF_MOVE);
	add_stretch(now_ns() - start, PAGES);
}

static const struct event {
	const char *name;
	const char *counter;				/* must grow by the number of pages */
	void (*prepare)(struct work *work);
	void (*step)(struct work *work, long i);	/* makes one event */
	void (*time_all)(struct work *work);		/* or all of them */
	long few;					/* so many, each timed alone */
	bool huge, scanned;
} events[] = {
	{ "first-touch", "pgfault", NULL, store },
	{ "file", "pgfault", map_cached_file, store },
	{ "cow", "pgfault", share_with_child, store },
	{ "thp", "pgfault", NULL, store, .few = 3, .huge = true },
	{ "fork", "pgfault", NULL, fork_and_wait, .few = 31 },
	{ "switch", NULL, start_echo, wake },
	{ "hint-local", "numa_hint_faults_local", place_here, store, .scanned = true },
	{ "hint-move", "numa_pages_migrated", place_away, store, .scanned = true },
	{ "hint-move-thp", "numa_pages_migrated", place_away, store, NULL, 3, true, true },
	{ "move-pages", "pgmigrate_success", place_away, NULL, time_move },
	{ "guest-fault", "pgfault", create_guest, store_in_guest, time_guest },
}, *event;

static pthread_barrier_t barrier;
static long nr_threads, nr_pages, nr_events;
static long long counted;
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

/*
 * What it costs to split and merge free blocks depends on all that the machine has done before. So
 * this CPU's own lists of free pages get enough for the round, and room for those that it frees.
 */
static void warm_free_lists(const struct work *work)
{
	struct region here = bind_to(map_pages(2 * PAGES, false), work->node);
	struct region away = bind_to(map_pages(2 * PAGES, false), other_node(work));

	touch(here);
	touch(away);
	unmap(here);
	unmap(away);
}

/* The first stretch begins with the kernel's batches empty, and is left out. */
static void time_steps(struct work *work)
{
	long stretch = event->few ? 1 : STRETCH;
	long long start = now_ns();

	for (long i = 0; i < nr_events; i++) {
		event->step(work, i);
		if ((i + 1) % stretch == 0) {
			long long end = now_ns();

			if (i >= stretch)
				add_stretch(end - start, stretch);
			start = now_ns();
		}
	}
}

/*
 * An emulator runs one CPU for thousands of events at a time. Here each event is on another
 * CPU than the last, as on a machine whose CPUs all fault at once.
 */
static void take_turns(long thread, struct work *work)
{
	for (long i = 0; i < nr_events; i++) {
		sem_wait(&turns[thread]);
		event->step(work, i);
		sem_post(&turns[(thread + 1) % nr_threads]);
	}
}

static void *measure(void *data)
{
	static long long marked;
	struct work *work = calloc(1, sizeof(*work));
	int cpu = cpu_of((long)data);

	work->node = numa_node_of_cpu(cpu);
	work->region = map_pages(nr_pages, event->huge);
	confine(0, cpu, -1);
	if (event->prepare)
		event->prepare(work);
	for (int i = 0; i < nr_events; i++) {
		work->pages[i] = work->region.start + i * (nr_pages / nr_events) * page_size;
		work->targets[i] = work->status[i] = work->node;
	}
	pthread_barrier_wait(&barrier);
	if (!data && event->scanned)
		marked = vmstat("numa_pte_updates");
	if (!event->huge && !turns)
		warm_free_lists(work);
	if (event->scanned) {
		opt_out_of_balancing(false);
		wait_for_scan(marked);
	}
	pthread_barrier_wait(&barrier);
	if (!data && event->counter)
		counted = vmstat(event->counter);
	if (!data && turns)
		stores_before = count_stores();
	pthread_barrier_wait(&barrier);

	if (turns)
		take_turns((long)data, work);
	else
		(event->time_all ?: time_steps)(work);
	return NULL;
}

/* Returns the part of the events that the kernel has counted. */
static double run_round(void)
{
	pthread_t threads[nr_threads];

	add_idle_thread();
	alarm(PATIENCE_NS / MS / 1000);
	pthread_barrier_init(&barrier, NULL, nr_threads);
	for (long i = 1; i < nr_threads; i++)
		threads[i] = start_thread(measure, (void *)i);
	measure(NULL);
	for (long i = 1; i < nr_threads; i++)
		pthread_join(threads[i], NULL);
	if (!event->counter)
		return 1;
	return (double)(vmstat(event->counter) - counted) / nr_threads /
	       (event->scanned ? nr_pages : nr_events);
}

static bool choose_event(const char *name, const char *threads)
{
	nr_threads = atol(threads);
	for (event = events; strcmp(name, event->name);)
		if (++event == events + sizeof(events) / sizeof(*event))
			return false;
	nr_events = event->few ?: PAGES;
	nr_pages = nr_events * (event->huge ? thp_size / page_size : 1);
	stretches = mmap(NULL, sizeof(*stretches), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	opt_out_of_balancing(true);
	return nr_threads > 0;
}

static int faster_first(const void *a, const void *b)
{
	const double *x = a, *y = b;

	return (*x > *y) - (*x < *y);
}

static int time_event(long rounds)
{
	long good = 0, kept = 0, half;
	double ns = 0;

	/* A round in which the kernel did not do all that was asked is not a measurement. */
	for (long tries = 0; good < rounds && tries < 4 * rounds; tries++) {
		pid_t pid;

		/* As a real program's would, each round's pages lie at other addresses. */
		if (mmap(NULL, 64 * MIB, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == MAP_FAILED)
			fatal("mmap");
		stretches->count = kept;
		pid = fork();
		if (!pid)
			_exit(run_round() < 1);
		if (child_succeeded(pid)) {
			kept = stretches->count;
			good++;
		}
	}
	if (!good)
		give_up("no round of %s did all that it should have", event->name);
	qsort(stretches->ns, kept, sizeof(double), faster_first);
	half = (kept + 1) / 2;
	for (long i = 0; i < half; i++)
		ns += stretches->ns[i] / half;
	printf("%.0f %ld\n", ns, good * nr_threads * nr_events);
	return 0;
}

/* An event that the kernel left out, as it may a move, does not count. */
static int stores_of_event(void)
{
	struct stores_counts after;
	double part, count;

	turns = calloc(nr_threads, sizeof(*turns));
	for (long i = 0; i < nr_threads; i++)
		sem_init(&turns[i], 0, !i);
	watch_stores("numacost");
	part = run_round();
	after = count_stores();
	count = part * nr_threads * nr_events;
	if (part < 0.5)
		give_up("%s grew by only %.0f events", event->counter, count);
	printf("%.1f %.3f\n", (after.all - stores_before.all) / count,
	       (after.shared - stores_before.shared) / count);
	return 0;
}

int main(int argc, char **argv)
{
	if (argc == 4 && !strcmp(argv[1], "stores") && choose_event(argv[2], argv[3]) && event->step)
		return stores_of_event();
	if (argc == 4 && choose_event(argv[1], argv[2]))
		return time_event(atol(argv[3]));
	fputs("usage: events EVENT THREADS ROUNDS | stores EVENT THREADS\n", stderr);
	return 2;
}
