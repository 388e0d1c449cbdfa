// SPDX-License-Identifier: GPL-2.0
/* The balancer's test of a destination, which the core asks for when a move has not happened. */
#include <linux/mm.h>

#include "core/hint.h"

/* It leaves a node alone once no zone is above its high mark. */
bool nc_node_is_full(int node, unsigned long pages)
{
	struct zone *zones = NODE_DATA(node)->node_zones, *zone;

	for (zone = zones; zone < zones + MAX_NR_ZONES; zone++)
		/* These change as we look; the obstacle is a judgement, the count is exact. */
		if (data_race(populated_zone(zone) && zone_page_state(zone, NR_FREE_PAGES) >
			      high_wmark_pages(zone) + zone->lowmem_reserve[ZONE_MOVABLE] +
			      zone->nr_reserved_highatomic + pages))
			return false;
	return true;
}
