// SPDX-License-Identifier: GPL-2.0
/* Work of a fixed size, for comparing kernels. A kernel that lacks a feature does the rest of it. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "scenario.h"

#define ROUNDS 4

/* The balancer has one try at bringing the pages to the second node, and each is written again. */
static void pull_once(struct region region, long stride)
{
	flush_to_lru();
	run_on(nodes[1]);
	if (exists(BALANCING) && atoi(slurp(BALANCING)) & 1)
		take_hint_faults(region, stride);
	touch(region);
}

SCENARIO(hint_faults)
{
	opt_out_of_balancing(true);
	pull_once(place_pages(nodes[0], number, false), page_size);
}

/* NUMBER MiB in huge pages are pulled by the balancer, and then moved to and fro. */
SCENARIO(huge_moves)
{
	struct region region;

	opt_out_of_balancing(true);
	region = place_pages(nodes[0], number * MIB / page_size, thp_size);
	pull_once(region, thp_size ?: page_size);
	for (int round = 0; round < ROUNDS; round++)
		move_to(region, nodes[round % 2]);
}

/* Each visit is to another page, as a service's requests are. */
static void *serve(void *region)
{
	long pages = ((struct region *)region)->pages;

	for (long page = gettid();; page += 257) {
		touch(page_of(*(struct region *)region, page % pages));
		usleep(200);
	}
	return NULL;
}

/* migratepages moves NUMBER pages to and fro, under four threads that use them. */
SCENARIO(moved_service)
{
	static struct region region;

	opt_out_of_balancing(true);
	region = place_pages(nodes[0], number, false);
	run_on(-1);
	for (int i = 0; i < 4; i++)
		start_thread(serve, &region);
	for (int round = 0; round < ROUNDS; round++)
		if (system(text("exec migratepages %d %d %d", getpid(), nodes[round % 2], nodes[!(round % 2)])))
			give_up("migratepages failed");
}
