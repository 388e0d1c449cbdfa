// SPDX-License-Identifier: GPL-2.0
/* Memory for the kernel to move between tiers: tiering HOW PAGES NODE. */
#include <numa.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "balancer.h"
#include "tasks.h"

static struct region new_pages(long pages, int node)
{
	struct region region = map_pages(pages, false);

	/* A policy, which also keeps the scanner away until all is in place. */
	numa_set_preferred(node);
	touch(region);
	flush_to_lru();
	return region;
}

/* Two sets are always cold. On a node where all is hot, kswapd may give up for good. */
static void rotate(long pages, int node)
{
	struct region sets[] = { new_pages(pages, node), new_pages(pages, node), new_pages(pages, node) };

	opt_out_of_balancing(false);
	for (int turn = 0; turn < 6; turn++)
		pull_to(sets[turn % 3], nodes[0]);
}

static void use_new_pages(const char *how, long pages, int node)
{
	struct region region = new_pages(pages, node);

	if (!strcmp(how, "locked") && mlock(region.start, region.pages * page_size))
		fatal("mlock");
	if (!strcmp(how, "cold") || !strcmp(how, "locked"))
		exit(raise(SIGSTOP));
	opt_out_of_balancing(false);
	while (!strcmp(how, "hot"))
		touch(region);
	pull_to(region, nodes[0]);
}

int main(int argc, char **argv)
{
	if (argc != 4) {
		fputs("usage: tiering HOW PAGES NODE; the pages start on NODE, and HOW is\n"
		      "  promote  use them until they are on the first node\n"
		      "  drift    the same, then leave them alone for as many new ones, until killed\n"
		      "  rotate   promote three such sets in turn, for two rounds\n"
		      "  hot      use them until killed\n"
		      "  cold     stop, and leave them alone\n"
		      "  locked   the same, where reclaim cannot take them\n", stderr);
		return 2;
	}
	run_on(nodes[0]);
	if (!strcmp(argv[1], "rotate")) {
		rotate(atol(argv[2]), atoi(argv[3]));
		return 0;
	}
	do {
		use_new_pages(argv[1], atol(argv[2]), atoi(argv[3]));
	} while (!strcmp(argv[1], "drift"));
	return 0;
}
