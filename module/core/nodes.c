// SPDX-License-Identifier: GPL-2.0
/* Whether the machine has tiers, and the balancer's tests of a node that it would move to. */
#include <linux/mm.h>

#include "compat/balancer.h"
#include "core/nodes.h"

DEFINE_STATIC_KEY_FALSE(nc_tiers_key);

/* A slower tier is made of nodes without CPUs, and those that come later are possible now. */
void nc_nodes_init(void)
{
	if (__is_defined(NC_HAVE_DEMOTION) && num_possible_nodes() > num_node_state(N_CPU))
		static_branch_enable(&nc_tiers_key);
}

static bool nc_zone_has_room(struct zone *zone, unsigned long pages)
{
	unsigned long needed = high_wmark_pages(zone) + zone->lowmem_reserve[NC_RESERVE_ZONE] +
			       zone->nr_reserved_highatomic + pages;

	if (IS_ENABLED(CONFIG_CMA) && !NC_CMA_IS_ROOM)
		needed += zone_page_state(zone, NR_FREE_CMA_PAGES);
	return populated_zone(zone) && zone_page_state(zone, NR_FREE_PAGES) > needed;
}

/* The balancer leaves a node alone once no zone is above its high mark. */
bool nc_node_is_full(int node, unsigned long pages)
{
	struct zone *zones = NODE_DATA(node)->node_zones, *zone;

	for (zone = zones; zone < zones + MAX_NR_ZONES; zone++)
		/* Zones change as we look; the obstacle is a judgement, the count is exact. */
		if (data_race(nc_zone_has_room(zone, pages)))
			return false;
	return true;
}

/* The balancer neither reclaims nor compacts for a large folio. */
bool nc_node_has_block(int node, unsigned int order)
{
	struct zone *zones = NODE_DATA(node)->node_zones, *zone;
	unsigned int i;

	for (zone = zones; zone < zones + MAX_NR_ZONES; zone++)
		for (i = order; i < ARRAY_SIZE(zone->free_area); i++)
			/* Likewise. */
			if (data_race(zone->free_area[i].nr_free))
				return true;
	return false;
}
