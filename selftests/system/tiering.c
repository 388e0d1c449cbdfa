// SPDX-License-Identifier: GPL-2.0
/* Memory for the kernel to move between tiers: tiering HOW PAGES NODE. */
#include <numa.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "memory.h"

int main(int argc, char **argv)
{
	struct region region;

	if (argc != 4) {
		fputs("usage: tiering HOW PAGES NODE; the pages start on NODE, and HOW is\n"
		      "  promote  use them until they are on the first node\n"
		      "  hot      use them until killed\n"
		      "  cold     stop, and leave them alone\n"
		      "  locked   the same, where reclaim cannot take them\n", stderr);
		return 2;
	}
	run_on(nodes[0]);
	region = map_pages(atol(argv[2]), false);
	/* A policy, which also keeps the scanner away until all is in place. */
	numa_set_preferred(atoi(argv[3]));
	touch(region);
	flush_to_lru();
	if (!strcmp(argv[1], "locked") && mlock(region.start, region.pages * page_size))
		fatal("mlock");
	if (!strcmp(argv[1], "cold") || !strcmp(argv[1], "locked"))
		return raise(SIGSTOP);
	opt_out_of_balancing(false);
	while (!strcmp(argv[1], "hot"))
		touch(region);
	pull_to(region, nodes[0]);
	return 0;
}
