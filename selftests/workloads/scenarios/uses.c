// SPDX-License-Identifier: GPL-2.0
/* Memory that is on the wrong node for a known reason, and the same work once that is cured. */
#include <numaif.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "scenario.h"

#define MAX_WORKERS 4
#define ARENAS 32
/* For a smaller range, arm64 flushes the TLB page by page, which takes an emulator a second. */
#define ARENA_PAGES (2 * MIB / page_size)
/* For work that waits for no scan. */
#define UNSCANNED_MS 1500
#define TIMED_MS 12000

static struct region array;
static int nr_workers;
static bool ended, awaiting_scan;
static pthread_barrier_t filled;

static bool is_running(void)
{
	return !__atomic_load_n(&ended, __ATOMIC_RELAXED);
}

/* Scans are paced by CPU time, but an emulator is slow to move pages while other CPUs never rest. */
static void pause_briefly(void)
{
	if (__atomic_load_n(&awaiting_scan, __ATOMIC_RELAXED))
		spin_ms(1);
	else
		sleep_ms(1);
}

/* For the first thread, while the others work. */
static void sleep_and_pace(void)
{
	long long before = vmstat("numa_hint_faults");

	sleep_ms(50);
	__atomic_store_n(&awaiting_scan, vmstat("numa_hint_faults") == before, __ATOMIC_RELAXED);
}

static bool is_scanned(void)
{
	int mode;

	return !get_mempolicy(&mode, NULL, 0, NULL, 0) && mode == MPOL_DEFAULT &&
	       atoi(slurp("/proc/sys/kernel/numa_balancing"));
}

static __attribute__((__noinline__, __noclone__)) void fill_all(void)
{
	for (long page = 0; page < array.pages; page++)
		__atomic_store_n(array.start + page * page_size, 1, __ATOMIC_RELAXED);
}

/* A worker has a block of the array, or with "cyclic" every few pages of it. */
static void touch_own(int worker)
{
	long block = has_word("cyclic") ? 8 : array.pages / nr_workers;

	for (long page = worker * block; page + block <= array.pages; page += nr_workers * block)
		touch((struct region) { array.start + page * page_size, block });
}

static void *work_on_array(void *index)
{
	unsigned int worker = (unsigned long)index, seed = worker;
	bool shared = has_word("shared");

	run_on(nodes[worker]);
	if (control)
		touch_own(worker);
	pthread_barrier_wait(&filled);
	for (; is_running(); pause_briefly()) {
		for (long i = 0; shared && i < array.pages / 16; i++)
			touch(page_of(array, rand_r(&seed) % array.pages));
		if (!shared)
			touch_own(worker);
	}
	return NULL;
}

static long long marks_wanted, end_ns;

static bool is_over(void)
{
	return is_scanned() && !has_word("timed") ? vmstat("numa_pte_updates") >= marks_wanted : now_ns() > end_ns;
}

/*
 * A thread on each node works on its part of NUMBER MiB, or with "shared" on all of it, until each
 * page has been marked some five times. The first node fills it, but in the control each thread its part.
 * More words are "huge", "cyclic", "apart" for a mapping to each thread, "pair" for just two nodes,
 * and "timed" for the default pace of scans.
 */
SCENARIO_WITH_FIGURES(array)
{
	long long moved = vmstat("numa_pages_migrated");
	pthread_t workers[MAX_WORKERS];

	nr_workers = has_word("pair") ? 2 : nr_nodes < MAX_WORKERS ? nr_nodes : MAX_WORKERS;
	array = map_pages(number * MIB / page_size, has_word("huge"));
	for (int i = 0; has_word("apart") && i < nr_workers; i += 2)
		madvise(page_of(array, i * array.pages / nr_workers).start, number * MIB / nr_workers, MADV_DONTDUMP);
	run_on(nodes[0]);
	if (!control)
		fill_all();
	pthread_barrier_init(&filled, NULL, nr_workers + 1);
	for (long i = 0; i < nr_workers; i++)
		workers[i] = start_thread(work_on_array, (void *)i);
	pthread_barrier_wait(&filled);
	marks_wanted = vmstat("numa_pte_updates") + 5 * array.pages;
	end_ns = now_ns() + (has_word("timed") ? TIMED_MS : UNSCANNED_MS) * MS;
	for (long long deadline = now_ns() + PATIENCE_NS; !is_over(); sleep_and_pace())
		if (now_ns() > deadline)
			give_up("too few scans");
	__atomic_store_n(&ended, true, __ATOMIC_RELAXED);
	for (int i = 0; i < nr_workers; i++)
		pthread_join(workers[i], NULL);
	write_figure("start", (long)array.start);
	write_figure("pages", array.pages);
	write_figure("moved", vmstat("numa_pages_migrated") - moved);
}

/* Fills NUMBER MiB on the second node, as far as that has room, and goes over it twenty times. */
SCENARIO_WITH_FIGURES(job)
{
	bool scanned = is_scanned();
	struct region region;

	/* One scan then marks all of it, also what is local. */
	if (scanned) {
		opt_out_of_balancing(true);
		add_idle_thread();
	}
	region = place_pages(nodes[1], number * MIB / page_size, false);
	write_figure("pages", region.pages);
	write_figure("remote", region.pages - pages_on(region, nodes[1]));
	for (int lap = 0; lap < 20; lap++)
		touch(region);
	if (scanned)
		take_hint_faults(region, page_size);
}

static struct region arenas[ARENAS];

/* The scanner tells threads apart by this. */
static unsigned int hash_of(pid_t tid)
{
	return tid * 0x61c88647U >> 26;
}

/* If the scanner would take this thread for the first one, it leaves its @work to another. */
static bool hand_over(void *(*work)(void *), void *data)
{
	if (hash_of(syscall(SYS_gettid)) != hash_of(getpid()))
		return false;
	start_thread(work, data);
	return true;
}

static void touch_arenas(long first, long step)
{
	for (long arena = first; arena < ARENAS; arena += step)
		touch(arenas[arena]);
}

static void map_arenas(void)
{
	add_idle_crowd(100);
	for (int arena = 0; arena < ARENAS; arena++)
		arenas[arena] = map_pages(ARENA_PAGES, false);
	run_on(nodes[0]);
}

static void *work_on_arenas(void *index)
{
	long worker = (long)index;

	if (hand_over(work_on_arenas, index))
		return NULL;
	run_on(nodes[1 + worker]);
	for (;; sleep_ms(1))
		touch_arenas(worker, nr_workers);
	return NULL;
}

/*
 * Beside 100 idle threads, NUMBER new ones take over 32 old mappings of the first node, and work on
 * them from the next nodes until it is killed. In the control they fill those themselves.
 */
SCENARIO(arenas)
{
	nr_workers = number;
	map_arenas();
	/* The first two passes over a mapping skip nothing. The last round leaves no page marked. */
	marks_wanted = vmstat("numa_pte_updates") + 2 * ARENAS * ARENA_PAGES;
	for (bool last = control; !last;) {
		last = vmstat("numa_pte_updates") >= marks_wanted;
		opt_out_of_balancing(last);
		touch_arenas(0, 1);
	}
	opt_out_of_balancing(false);
	for (long i = 0; i < nr_workers; i++)
		start_thread(work_on_arenas, (void *)i);
	announce("ready");
	stay_idle(NULL);
}

static pthread_barrier_t swapped;

static void *work_and_swap(void *index)
{
	long worker = (long)index;

	if (hand_over(work_and_swap, index))
		return NULL;
	opt_out_of_balancing(true);
	run_on(nodes[1 + worker]);
	touch_arenas(worker, 2);
	pthread_barrier_wait(&swapped);
	for (; is_running(); sleep_ms(50))
		touch_arenas(worker, 2);
	pthread_barrier_wait(&swapped);
	touch_arenas(worker, 2);
	run_on(nodes[2 - worker]);
	pthread_barrier_wait(&swapped);
	for (;; sleep_ms(1))
		spin_ms(5);
	return NULL;
}

static long scanner_passes(void)
{
	return atol(strchr(strstr(slurp("/proc/self/sched"), "numa_scan_seq"), ':') + 1);
}

/*
 * Two threads fill and use their own mappings, and then swap nodes, so that both nodes stay in use.
 * Only the first thread scans, which touches none of that memory.
 */
SCENARIO(swapped)
{
	long long hints_wanted = vmstat("numa_hint_faults") + ARENAS * ARENA_PAGES;

	map_arenas();
	pthread_barrier_init(&swapped, NULL, 3);
	for (long i = 0; i < 2; i++)
		start_thread(work_and_swap, (void *)i);
	pthread_barrier_wait(&swapped);
	while (vmstat("numa_hint_faults") < hints_wanted)
		spin_ms(10);
	for (long old = scanner_passes() + 2; scanner_passes() < old;)
		spin_ms(10);
	__atomic_store_n(&ended, true, __ATOMIC_RELAXED);
	pthread_barrier_wait(&swapped);
	pthread_barrier_wait(&swapped);
	announce("ready");
	for (;; sleep_ms(1))
		spin_ms(5);
}
