// SPDX-License-Identifier: GPL-2.0
/* Transparent huge pages that are allocated, denied, collapsed and split. */
#include <numa.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "scenario.h"

/* NUMBER times, fills 16 huge pages and frees them. */
SCENARIO(huge)
{
	while (number--)
		unmap(place_pages(nodes[0], 16 * thp_size / page_size, true));
}

/* Touches NUMBER huge pages from within the cgroup whose cgroup.procs is WORD. */
SCENARIO(starved)
{
	struct region region = map_huge(number);

	if (!poke(word, "0"))
		fatal(word);
	touch_huge(region);
}

/* Stays, with half of the second node free, but no huge page there. */
SCENARIO_WITH_FIGURES(fragment)
{
	long size = numa_node_size64(nodes[1], NULL) / thp_size * thp_size;
	struct region filler = map_huge(size / thp_size);
	long long fallbacks;

	numa_set_bind_policy(0);
	numa_tonode_memory(filler.start, size, nodes[1]);
	touch_huge(filler);
	fallbacks = vmstat("thp_fault_fallback");
	/* Advice on a part splits a huge page. The blocks that the watermarks kept come last. */
	for (char *at = filler.start; vmstat("thp_fault_fallback") == fallbacks;) {
		for (; at < filler.start + filler.pages * page_size; at += thp_size) {
			/* A split frees the pages that hold only zeroes. */
			touch((struct region) { at, thp_size / page_size / 2 });
			age_pages(at, page_size);
			madvise(at + thp_size / 2, thp_size / 2, MADV_DONTNEED);
		}
		flush_to_lru();
		filler = bind_to(map_huge(64), nodes[1]);
		touch_huge(filler);
		at = filler.start;
	}
	announce("ready");
	pause();
}

/*
 * Asks for 127 huge pages. Compaction may run out of blocks on the way, and after failures the
 * kernel passes over up to 64 requests. Such a request goes on to reclaim, and to a drain of
 * the CPUs' lists: pressure, but no compaction.
 */
SCENARIO_WITH_FIGURES(request_huge)
{
	long long reclaims, failed = 0, failed_ns = 0;

	open_pressure_account();
	reclaims = vmstat("allocstall_movable");
	for (int i = 0; i < 127; i++) {
		long long ns = touch_huge(bind_to(map_huge(1), nodes[1])), reclaims_before = reclaims;

		reclaims = vmstat("allocstall_movable");
		if (reclaims != reclaims_before) {
			failed++;
			failed_ns += ns;
		}
	}
	write_figure("failed", failed);
	write_figure("failed_ns", failed_ns);
}

/* Stops once it has 61 pages that a child shares, and then writes to them. */
SCENARIO_WITH_FIGURES(snapshot)
{
	struct region region = map_pages(61 * thp_size / page_size, !control);
	long long splits;
	pid_t child;

	touch_huge(region);
	child = start_child("snapshot", stay_idle);
	raise(SIGSTOP);
	splits = vmstat("thp_split_pmd");
	write_figure("wall_ns", touch_huge(region));
	write_figure("splits", vmstat("thp_split_pmd") - splits);
	end_child(child);
}

static long collapsed(void)
{
	return atol(slurp(THP "khugepaged/pages_collapsed"));
}

/* khugepaged collapses 127 huge pages, which the control does not use meanwhile. */
SCENARIO_WITH_FIGURES(collapse)
{
	struct region region = map_huge(127);
	long long deadline = now_ns() + PATIENCE_NS;
	long before = collapsed();
	struct clocks start;

	run_on(nodes[1]);
	madvise(region.start, region.pages * page_size, MADV_NOHUGEPAGE);
	touch_huge(region);
	flush_to_lru();
	set(THP "khugepaged/scan_sleep_millisecs", "1");
	madvise(region.start, region.pages * page_size, MADV_HUGEPAGE);
	start = clocks_now();
	while (collapsed() - before < 127) {
		if (now_ns() > deadline)
			give_up("expected 127 collapses, saw %ld", collapsed() - before);
		for (int i = 0; i < 100 && !control; i++)
			touch_huge(region);
		if (control)
			sleep_ms(10);
	}
	write_clocks(start);
}

/* Uses such memory with MADV_NOHUGEPAGE, while khugepaged goes twice through all that it has. */
SCENARIO_WITH_FIGURES(uncollapsed)
{
	struct region region = map_pages(127 * thp_size / page_size, false);
	long long deadline = now_ns() + PATIENCE_NS;
	long before;

	run_on(nodes[1]);
	touch_huge(region);
	flush_to_lru();
	/* Or khugepaged would not look at this process at all. */
	touch_huge(map_huge(1));
	before = atol(slurp(THP "khugepaged/full_scans"));
	set(THP "khugepaged/scan_sleep_millisecs", "1");
	while (atol(slurp(THP "khugepaged/full_scans")) < before + 2) {
		if (now_ns() > deadline)
			give_up("expected khugepaged to make two passes");
		touch_huge(region);
	}
}

/* Stops once it has 31 huge pages, and then binds half of each; the control binds them whole. */
SCENARIO_WITH_FIGURES(mbind)
{
	struct region region = map_huge(31);
	long long splits;

	touch_huge(region);
	raise(SIGSTOP);
	splits = vmstat("thp_split_pmd");
	for (long i = 0; i < 31; i++)
		bind_to((struct region) { region.start + i * thp_size,
					thp_size / page_size / (control ? 1 : 2) }, nodes[i % 2]);
	write_figure("splits", vmstat("thp_split_pmd") - splits);
}

/* One huge page is collapsed, written to after a fork, and split. */
SCENARIO_WITH_FIGURES(collapse_and_split)
{
	struct region region = map_huge(1);
	long long deadline = now_ns() + PATIENCE_NS, splits = vmstat("thp_split_page");
	long before = collapsed();

	madvise(region.start, thp_size, MADV_NOHUGEPAGE);
	touch_huge(region);
	/* Before 5.8, khugepaged wanted half of the pages in use. A large THP would fill the node. */
	if (thp_size <= 2 << 20)
		touch(region);
	flush_to_lru();
	set(THP "khugepaged/scan_sleep_millisecs", "1");
	madvise(region.start, thp_size, MADV_HUGEPAGE);
	while (collapsed() == before) {
		if (now_ns() > deadline)
			give_up("expected a collapse");
		touch_huge(region);
		sleep_ms(10);
	}
	end_child(start_child("sharer", stay_idle));
	touch_huge(region);
	/* Or khugepaged would put it together again. */
	madvise(region.start, thp_size, MADV_NOHUGEPAGE);
	age_pages(region.start, page_size);
	write_figure("splits", vmstat("thp_split_page") - splits);
}
