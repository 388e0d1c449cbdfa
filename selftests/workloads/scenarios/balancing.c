// SPDX-License-Identifier: GPL-2.0
/* Work that NUMA balancing scans, and whose pages it moves or cannot move. */
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

#include "scenario.h"

/* Until the balancer has brought NUMBER pages over, or with any WORD that many huge ones. */
SCENARIO(balance)
{
	long pages = word ? number * thp_size / page_size : number;

	pull_to(place_pages(nodes[0], pages, word), nodes[1]);
}

/* Works for NUMBER ms wherever it was started. */
SCENARIO(steady)
{
	add_idle_thread();
	touch_for(map_pages(1009, false), number);
}

/* Takes a hint fault on each of 1009 pages, wherever it was started. */
SCENARIO(hinted)
{
	struct region region = map_pages(1009, false);

	opt_out_of_balancing(true);
	add_idle_thread();
	touch(region);
	take_hint_faults(region, page_size);
}

/* The balancer has one try at bringing NUMBER pages to the second node. */
SCENARIO(pull)
{
	take_hint_faults(place_remote(number), page_size);
}

/* The balancer moves NUMBER pages that are reached only through get_user_pages(). */
SCENARIO(gup)
{
	migrate_through_gup(number);
}

/* With a much smaller heap, scans come to little more than the 0.5% that a finding needs. */
SCENARIO(sparse)
{
	struct region region = place_pages(nodes[1], 256 * MIB / page_size, false);

	add_idle_thread();
	announce("ready");
	/* Like a runtime that protects its heap: that undoes the marks, without a fault. */
	for (long ms = 0; ms < number; ms += 200) {
		touch_for(page_of(region, 0), 200);
		mprotect(region.start, region.pages * page_size, PROT_READ);
		mprotect(region.start, region.pages * page_size, PROT_READ | PROT_WRITE);
	}
}

/* Ends once process NUMBER's scans, less the longest, pass 25 ms and 0.5% of the time. */
SCENARIO(watch)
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
SCENARIO(bounce)
{
	struct region region = place_pages(nodes[0], 2003, false);

	while (number--)
		run_in_thread(pull_from_thread, &region);
}

static void *keep_using(void *region)
{
	run_on(nodes[1]);
	for (;;)
		touch(*(struct region *)region);
	return NULL;
}

/* Threads on two nodes use the same pages, for NUMBER ms. */
SCENARIO(share)
{
	static struct region region;

	region = place_pages(nodes[0], 2003, false);
	start_thread(keep_using, &region);
	touch_for(region, number);
}

/* 5 scans of 1009 pages that are where its CPU is. The control may use any CPU. */
SCENARIO_WITH_FIGURES(placed)
{
	struct region region;
	long long ns = 0;

	opt_out_of_balancing(true);
	add_idle_thread();
	region = place_pages(nodes[1], 1009, false);
	if (control)
		run_on(-1);
	for (int round = 0; round < 5; round++) {
		ns += take_hint_faults(region, page_size);
		/* A scan may have come meanwhile, and the next must find them unmarked. */
		touch(region);
	}
	write_figure("wall_ns", ns);
}

static void *spin(void *unused)
{
	return NULL;
}

/* Pulls 8191 pages to its node; but for the control, beside three rivals. */
SCENARIO_WITH_FIGURES(rivals)
{
	pid_t pids[3];
	struct region region;
	struct clocks start;

	opt_out_of_balancing(true);
	run_on(nodes[1]);
	for (int i = 0; i < 3; i++)
		pids[i] = start_child("rival", control ? stay_idle : spin);
	region = place_remote(8191);
	await_marks(region.pages);
	opt_out_of_balancing(false);
	start = clocks_now();
	touch(region);
	opt_out_of_balancing(true);
	write_clocks(start);
	for (int i = 0; i < 3; i++)
		end_child(pids[i]);
}

/* A pipe's reference pins each huge page, until the process ends. */
static void pin(struct region region)
{
	int ends[2];

	if (pipe(ends))
		fatal("pipe");
	for (long at = 0; at < region.pages * page_size; at += thp_size)
		if (vmsplice(ends[1], &(struct iovec) { region.start + at, 1 }, 1, 0) != 1)
			fatal("vmsplice");
}

static void fill_from_first_node(struct region region)
{
	opt_out_of_balancing(true);
	run_on(nodes[0]);
	touch_huge(region);
	flush_to_lru();
}

/* Works from the second node on 7 huge pages of the first, for one scan. Any WORD pins them. */
SCENARIO_WITH_FIGURES(pull_huge)
{
	struct region region = map_huge(7);
	long long before = vmstat("numa_pages_migrated");

	fill_from_first_node(region);
	if (word)
		pin(region);
	run_on(nodes[1]);
	write_figure("wall_ns", take_hint_faults(region, thp_size));
	/* A scan may have come meanwhile. */
	touch(region);
	write_figure("moved", (vmstat("numa_pages_migrated") - before) * page_size / thp_size);
}

/* The same pinned pages, bound beforehand. Marks on others show that a scan has come. */
SCENARIO_WITH_FIGURES(pinned_in_place)
{
	struct region region = bind_to(map_huge(7), nodes[1]), others;

	fill_from_first_node(region);
	pin(region);
	others = place_pages(nodes[0], 1009, false);
	run_on(nodes[1]);
	await_marks(others.pages);
	opt_out_of_balancing(false);
	touch_huge(region);
	write_figure("local", pages_on(region, nodes[1]) * page_size / thp_size);
}
