// SPDX-License-Identifier: GPL-2.0
/* The rules on memory tiers, and on the settings that govern them. */
#include "core/base/text.h"
#include "core/model/evidence.h"
#include "findings/rules.h"

char *rule_tier_thrashing(const struct facts *facts)
{
	const struct tier_moves_row *moves = &facts->sum->tiers;
	u64 back = moves->back_up_pages + moves->back_down_pages, size = facts->sum->page_size;

	/* One huge page that goes back is no pattern. */
	if (!tiers_bounce_pages(moves) || back < MIN_PAGES ||
	    back < (moves->promoted_pages + moves->demoted_pages) / 5 ||
	    !enough(sum_rows(row, facts->window, migration, folios,
			     route_crosses_tiers(facts->window, row->src, row->dst))))
		return NULL;
	return aprintf("Pages thrash between tiers: %s MiB were promoted and %s MiB demoted, in %s; within %s, %s MiB came back up and %s MiB went back down. The memory in use does not fit the top tier.",
		       text_mib(moves->promoted_pages * size).s, text_mib(moves->demoted_pages * size).s,
		       text_ns(moves->promoted_ns + moves->demoted_ns).s,
		       text_ns(GET(facts->window, module)->pingpong_ms * NS_PER_MS).s,
		       text_mib(MIN(moves->back_up_pages, moves->promoted_pages) * size).s,
		       text_mib(MIN(moves->back_down_pages, moves->demoted_pages) * size).s);
}

/* Where the tiers are not known, a node without CPUs may be a slow one. */
char *rule_tiering_without_tiers(const struct facts *facts)
{
	const struct snapshot *window = facts->window;
	bool cpuless = sum_rows(node, window, node, memory_bytes, !*node->cpus);

	if (GET(window, machine)->balancing != MODE_TIERING || facts->sum->tiered ||
	    (cpuless && !ROWS(window, tier)))
		return NULL;
	return aprintf("kernel.numa_balancing is 2, which only promotes pages from a slower memory tier, and this machine has none. So nothing is balanced at all, though processes are still scanned.%s%s",
		       !cpuless ? "" :
		       " Nodes without CPUs become a tier only if the firmware (HMAT) or their driver says that they are slower.",
		       !strchr(home_nodes(window).s, ',') ? "" :
		       REMEDY(mode_2_without_tiers, "to balance between nodes, run sysctl kernel.numa_balancing=1"));
}

char *rule_demotion_off(const struct facts *facts)
{
	u64 refused = facts->sum->tiers.top_full_pages;

	if (!facts->sum->tiered || !mode_has(facts->window, MODE_TIERING) ||
	    !demotion_is_off(facts->window))
		return NULL;
	return aprintf("Promotion is on, but demotion is off. Once the top tier is full, room for a hot page is made by dropping or swapping others, and not by moving them to %s.%s"
		       REMEDY(a_process_pays_for_its_own_demotions, "echo true >" PATH_DEMOTION),
		       slow_nodes(facts->window).s, !refused ? "" :
		       phrase(" Promotions found it full %llu times, counting each base page at each attempt.",
			      refused).s);
}

/* Only in the tiering modes does a refusal have kswapd make room. */
static struct phrase why_no_room(const struct snapshot *window, const struct tier_moves_row *moves)
{
	const struct machine_row *machine = GET(window, machine);

	if (machine->balancing == MODE_NORMAL)
		return phrase("in mode 1 it makes no room there.%s",
			      !list_has(machine->balancing_modes, "3") ? "" :
			      REMEDY(mode_1_makes_no_room, "echo true >" PATH_DEMOTION " && sysctl kernel.numa_balancing=3"));
	if (mode_has(window, MODE_TIERING) && !demotion_is_off(window) && !moves->demoted_pages &&
	    moves->top_full_pages >= 10 * moves->promoted_pages)
		return phrase("nothing was demoted to make room. The slower tier may be full too, or the top one may hold only memory that cannot move; or kswapd has given up on it, which /proc/zoneinfo shows as node_unreclaimable.");
	return (struct phrase) {};
}

char *rule_promotion_blocked(const struct facts *facts)
{
	const struct tier_moves_row *moves = &facts->sum->tiers;
	struct phrase why = why_no_room(facts->window, moves);

	if (!*why.s || moves->top_full_pages < MAX(MIN_PAGES, moves->promoted_pages))
		return NULL;
	return aprintf("Pages that are in use stay on the slower %s: the balancer found the top tier full %llu times, counting each base page at each attempt, and %s",
		       slow_nodes(facts->window).s, moves->top_full_pages, why.s);
}
