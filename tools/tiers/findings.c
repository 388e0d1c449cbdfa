// SPDX-License-Identifier: GPL-2.0
/* The rules on memory tiers, and on the settings that govern them. */
#include "findings/findings.h"
#include "tiers/tiers.h"

static char *tier_thrashing(const struct facts *facts)
{
	struct tier_moves_row moves = sum_tier_moves(facts->window);
	u64 folios = sum_rows(row, facts->window, migration, folios,
			      route_crosses_tiers(facts->window, row->src, row->dst));

	if (!tiers_bounce_pages(facts->window) ||
	    !returns_matter(moves.back_up_pages + moves.back_down_pages,
			    moves.promoted_pages + moves.demoted_pages, folios))
		return NULL;
	return aprintf("Pages thrash between tiers: %s MiB were promoted and %s MiB demoted, which took %s. Within %s of a move, %s MiB came back up and %s MiB went back down. The memory in use does not fit the top tier.",
		       show_mib(facts->sum, moves.promoted_pages).s,
		       show_mib(facts->sum, moves.demoted_pages).s,
		       text_ns(moves.promoted_ns + moves.demoted_ns).s,
		       text_ns(GET(facts->window, module)->pingpong_ms * NS_PER_MS).s,
		       show_mib(facts->sum, MIN(moves.back_up_pages, moves.promoted_pages)).s,
		       show_mib(facts->sum, MIN(moves.back_down_pages, moves.demoted_pages)).s);
}

static char *tiering_without_tiers(const struct facts *facts)
{
	bool cpuless = sum_rows(node, facts->window, node, memory_bytes, !*node->cpus);

	/* Where the tiers are not known, a node without CPUs may be a slow one. */
	if (facts->machine->balancing != MODE_TIERING || facts->sum->tiered ||
	    (cpuless && !ROWS(facts->window, tier)))
		return NULL;
	return aprintf("kernel.numa_balancing is 2, which only promotes pages from a slower memory tier, and this machine has none. So nothing is balanced at all, though processes are still scanned.%s%s",
		       !cpuless ? "" :
		       " Nodes without CPUs become a tier only if the firmware (HMAT) or their driver says that they are slower.",
		       !strchr(balanced_nodes(facts->window).s, ',') ? "" :
		       REMEDY(mode_2_without_tiers, "to balance between nodes, run sysctl kernel.numa_balancing=1"));
}

static char *demotion_off(const struct facts *facts)
{
	u64 refused = sum_tier_moves(facts->window).top_full_pages;

	if (!facts->sum->tiered || !mode_has(facts->window, MODE_TIERING) ||
	    !demotion_is_off(facts->window))
		return NULL;
	return aprintf("Promotion is on, but demotion is off. Once the top tier is full, the kernel makes room for a hot page by dropping or swapping others, instead of moving them to %s.%s"
		       REMEDY(a_process_pays_for_its_own_demotions, "echo true >" PATH_DEMOTION),
		       slow_nodes(facts->window).s, !refused ? "" :
		       phrase(" Promotions found the top tier full %llu times, counting each base page at each attempt.",
			      refused).s);
}

static char *promotion_blocked(const struct facts *facts)
{
	struct tier_moves_row moves = sum_tier_moves(facts->window);
	struct phrase seen = phrase("Pages that are in use stay on the slower %s: the balancer found the top tier full %llu times, counting each base page at each attempt.",
				    slow_nodes(facts->window).s, moves.top_full_pages);

	if (moves.top_full_pages < MAX(MIN_PAGES, moves.promoted_pages))
		return NULL;
	/* Only in modes 2 and 3 does a refusal wake kswapd. */
	if (facts->machine->balancing == MODE_NORMAL)
		return aprintf("%s With NUMA balancing in mode 1 it makes no room there.%s", seen.s,
			       !list_has(facts->machine->balancing_modes, "3") ? "" :
			       REMEDY(mode_1_makes_no_room, "echo true >" PATH_DEMOTION " && sysctl kernel.numa_balancing=3"));
	if (!mode_has(facts->window, MODE_TIERING) || demotion_is_off(facts->window) ||
	    moves.demoted_pages || moves.top_full_pages < 10 * moves.promoted_pages)
		return NULL;
	return aprintf("%s Yet nothing was demoted to make room. The slower tier may be full too, the top tier may hold only memory that cannot move, or kswapd may have given up on it (node_unreclaimable in /proc/zoneinfo).",
		       seen.s);
}

const struct rule tiers_rules[] = {
	{ 12, "tier_thrashing", .judge = tier_thrashing },
	{ 44, "tiering_without_tiers", .judge = tiering_without_tiers, .of_machine = true },
	{ 45, "demotion_off", .judge = demotion_off, .of_machine = true },
	{ 46, "promotion_blocked", .judge = promotion_blocked },
	{}
};
