// SPDX-License-Identifier: GPL-2.0
/* Has NUMA balancing mark and move known pages. */
#include <fnmatch.h>
#include <numaif.h>
#include <sys/uio.h>
#include <unistd.h>

#include "balancer.h"
#include "counters.h"
#include "tasks.h"

void opt_out_of_balancing(bool out)
{
	if (set_mempolicy(out ? MPOL_LOCAL : MPOL_DEFAULT, NULL, 0))
		fatal("set_mempolicy");
}

/* Pages on the first node, for a caller that goes on to the second, out of balancing. */
struct region place_remote(long pages)
{
	struct region region;

	opt_out_of_balancing(true);
	region = place_pages(nodes[0], pages, false);
	flush_to_lru();
	run_on(nodes[1]);
	return region;
}

/*
 * Opts in to balancing until the scanner has marked that many pages, and then out again.
 * The caller must have been out since it last touched them, so that one scan marks them all.
 */
void await_marks(long pages)
{
	long long deadline = now_ns() + PATIENCE_NS, before = vmstat("numa_pte_updates"), marks = 0;

	opt_out_of_balancing(false);
	while (marks < pages) {
		if (now_ns() > deadline)
			give_up("expected the scanner to mark %ld pages, saw %lld", pages, marks);
		/* Scans are paced by CPU time. */
		spin_ms(10);
		marks = vmstat("numa_pte_updates") - before;
	}
	opt_out_of_balancing(true);
}

/* Waits for a scan, and writes at each @stride bytes. Returns the time of those hint faults. */
long long take_hint_faults(struct region region, long stride)
{
	long long ns;

	await_marks(region.pages);
	opt_out_of_balancing(false);
	ns = now_ns();
	for (long at = 0; at < region.pages * page_size; at += stride)
		touch((struct region) { region.start + at, 1 });
	ns = now_ns() - ns;
	opt_out_of_balancing(true);
	return ns;
}

static void *end_at_once(void *unused)
{
	return NULL;
}

/*
 * Linux 6.4 to 6.6 never scan a mapping that came after a process's second scan. Any
 * clone() of a lone thread starts that count again.
 */
void restart_scans(void)
{
	if (!fnmatch("6.[456].*", slurp("/proc/sys/kernel/osrelease"), 0))
		run_in_thread(end_at_once, NULL);
}

/* Works on the pages from @node until the balancer has brought them all there. */
void pull_to(struct region region, int node)
{
	long long deadline = now_ns() + PATIENCE_NS;
	long arrived;

	restart_scans();
	flush_to_lru();
	run_on(node);
	while ((arrived = pages_on(region, node)) < region.pages) {
		if (now_ns() > deadline)
			give_up("expected the balancer to bring %ld pages to node %d, saw %ld",
				region.pages, node, arrived);
		touch_for(region, 20);
	}
}

/*
 * Reaches the pages only through get_user_pages(), as KVM does. Newer kernels let
 * that read past a hint, so a fork first makes it need a write fault.
 */
void migrate_through_gup(long pages)
{
	struct region region = place_remote(pages);
	char byte = 1;
	pid_t pid = fork();

	if (!pid)
		_exit(0);
	child_succeeded(pid);
	await_marks(pages);
	opt_out_of_balancing(false);
	for (long i = 0; i < pages; i++)
		if (process_vm_writev(getpid(), &(struct iovec) { &byte, 1 }, 1,
				      &(struct iovec) { region.start + i * page_size, 1 }, 1, 0) < 0)
			fatal("process_vm_writev");
	if (pages_on(region, nodes[1]) < pages / 2)
		give_up("expected the balancer to move at least %ld pages, saw %ld", pages / 2,
			pages_on(region, nodes[1]));
}
