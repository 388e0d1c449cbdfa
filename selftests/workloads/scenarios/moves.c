// SPDX-License-Identifier: GPL-2.0
/* Migrations that a system call or compaction makes. */
#include <numa.h>
#include <numaif.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "fragments.h"
#include "scenario.h"
#include "waits.h"

static void move_new_pages(long pages, int node)
{
	if (move_to(place_pages(nodes[0], pages, false), node) != pages)
		give_up("not all pages moved");
}

/* NUMBER pages with move_pages(), under the command name WORD. */
SCENARIO(move)
{
	if (word)
		prctl(PR_SET_NAME, word);
	move_new_pages(number, nodes[1]);
}

/* To each other node that has memory, NUMBER pages plus its id. */
SCENARIO(scatter)
{
	for (int node = 0; node <= numa_max_node(); node++)
		if (node != nodes[0] && numa_node_size64(node, NULL) > 0)
			move_new_pages(number + node, node);
}

static void *move_as_worker(void *unused)
{
	prctl(PR_SET_NAME, "worker");
	move_new_pages(number, nodes[1]);
	return NULL;
}

/* A thread with a name of its own moves NUMBER pages. */
SCENARIO(threaded)
{
	run_in_thread(move_as_worker, NULL);
}

/* NUMBER pages go back and forth, by move_pages(). */
SCENARIO(shuttle)
{
	struct region region = place_pages(nodes[0], number, false);

	for (int i = 1; i <= 4; i++)
		move_to(region, nodes[i % 2]);
}

/* NUMBER pages go to the second node, and come back after a stop. */
SCENARIO(return)
{
	struct region region = place_pages(nodes[0], number, false);

	move_to(region, nodes[1]);
	raise(SIGSTOP);
	move_to(region, nodes[0]);
}

/* NUMBER processes move 13 pages each, in cgroups below WORD that are removed as they end. */
SCENARIO(jobs)
{
	for (long job = 0; job < number; job++) {
		const char *cgroup = text("%s/%ld", word, job);
		pid_t pid = mkdir(cgroup, 0755) ? -1 : fork();

		if (!pid)
			_exit(!poke(text("%s/cgroup.procs", cgroup), "0") ||
			      move_to(place_pages(nodes[0], 13, false), nodes[1]) != 13);
		if (pid < 0 || !child_succeeded(pid) || rmdir(cgroup))
			fatal(cgroup);
	}
}

/* NUMBER processes come and go. With any WORD, each moves a page. */
SCENARIO(churn)
{
	churn_processes(number, word);
}

/* NUMBER faults wait 10 ms each for a migration. */
SCENARIO(waits)
{
	opt_out_of_balancing(true);
	move_under_reader(place_pages(nodes[0], 1, false), number, 10);
}

SCENARIO(compact)
{
	opt_out_of_balancing(true);
	compact_fragments();
}

/* One of each event that takes a huge page, of the kinds that the kernel has. */
SCENARIO(kinds)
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
	peek(page_of(region, 0));
	touch(page_of(region, 0));
	unmap(region);
}

/* A stopped child with @pages on the first node. Returns where it has them. */
static struct region start_owner(const char *name, long pages, pid_t *pid)
{
	struct region region = map_pages(pages, false);

	*pid = fork();
	if (!*pid) {
		prctl(PR_SET_NAME, name);
		touch(bind_to(region, nodes[0]));
		flush_to_lru();
		raise(SIGSTOP);
		_exit(0);
	}
	if (*pid < 0 || waitpid(*pid, NULL, WUNTRACED) < 0)
		fatal("fork");
	write_figure(name, *pid);
	return region;
}

/* Moves NUMBER pages of one child, and twice as many of another. With any WORD, it first stops. */
SCENARIO_WITH_FIGURES(move_others)
{
	struct region regions[2];
	pid_t pids[2];

	regions[0] = start_owner("first", number, &pids[0]);
	regions[1] = start_owner("second", 2 * number, &pids[1]);
	if (word)
		raise(SIGSTOP);
	for (int child = 0; child < 2; child++) {
		struct region region = regions[child];
		pid_t pid = pids[child];

		for (long i = 0; i < region.pages; i += 100) {
			int targets[100], status[100], count = 0;
			void *pages[100];

			for (; count < 100 && i + count < region.pages; count++) {
				pages[count] = page_of(region, i + count).start;
				targets[count] = nodes[1];
			}
			if (numa_move_pages(pid, count, pages, targets, status, 0))
				fatal("move_pages");
		}
		end_child(pid);
	}
}

/* One mbind() moves NUMBER base pages, with the word "base", and as many in huge ones, with "huge". */
SCENARIO_WITH_FIGURES(timed_move)
{
	struct region all = map_pages(2 * number, true);
	struct region base = { all.start, number }, huge = { page_of(all, number).start, number };
	unsigned long mask = 1UL << nodes[1];
	struct clocks start;

	run_on(nodes[0]);
	madvise(base.start, number * page_size, MADV_NOHUGEPAGE);
	if (has_word("base"))
		touch(base);
	if (has_word("huge"))
		touch(huge);
	flush_to_lru();
	start = clocks_now();
	if (mbind(all.start, all.pages * page_size, MPOL_BIND, &mask, 64, MPOL_MF_MOVE | MPOL_MF_STRICT))
		fatal("mbind");
	write_clocks(start);
}
