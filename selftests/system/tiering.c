// SPDX-License-Identifier: GPL-2.0
/* Memory for the kernel to move between tiers: tiering promote|hot|cold PAGES NODE. */
#include <numa.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "memory.h"

int main(int argc, char **argv)
{
	struct region region;

	if (argc != 4) {
		fputs("usage: tiering promote|hot|cold PAGES NODE\n"
		      "The pages start on NODE. They are used until they are on the first node,\n"
		      "or until the process is killed; or it stops, and leaves them alone.\n", stderr);
		return 2;
	}
	run_on(nodes[0]);
	region = map_pages(atol(argv[2]), false);
	/* A policy, which also keeps the scanner away until all is in place. */
	numa_set_preferred(atoi(argv[3]));
	touch(region);
	flush_to_lru();
	if (!strcmp(argv[1], "cold"))
		return raise(SIGSTOP);
	opt_out_of_balancing(false);
	while (!strcmp(argv[1], "hot"))
		touch(region);
	pull_to(region, nodes[0]);
	return 0;
}
