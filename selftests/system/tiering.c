// SPDX-License-Identifier: GPL-2.0
/* Memory for the kernel to move between tiers: tiering HOW PAGES NODE. */
#include <numa.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "memory.h"

static struct region prefer_pages(long pages, int node)
{
	struct region region = map_pages(pages, false);

	/* A policy, which also keeps the scanner away until all is in place. */
	numa_set_preferred(node);
	touch(region);
	flush_to_lru();
	return region;
}

int main(int argc, char **argv)
{
	struct region region;

	if (argc != 4) {
		fputs("usage: tiering HOW PAGES NODE; the pages start on NODE, and HOW is\n"
		      "  promote  use them until they are on the first node\n"
		      "  drift    the same, then leave them alone for as many new ones, until killed\n"
		      "  hot      use them until killed\n"
		      "  cold     stop, and leave them alone\n"
		      "  locked   the same, where reclaim cannot take them\n", stderr);
		return 2;
	}
	run_on(nodes[0]);
	region = prefer_pages(atol(argv[2]), atoi(argv[3]));
	if (!strcmp(argv[1], "locked") && mlock(region.start, region.pages * page_size))
		fatal("mlock");
	if (!strcmp(argv[1], "cold") || !strcmp(argv[1], "locked"))
		return raise(SIGSTOP);
	opt_out_of_balancing(false);
	while (!strcmp(argv[1], "hot"))
		touch(region);
	pull_to(region, nodes[0]);
	while (!strcmp(argv[1], "drift")) {
		region = prefer_pages(region.pages, atoi(argv[3]));
		opt_out_of_balancing(false);
		pull_to(region, nodes[0]);
	}
	return 0;
}
