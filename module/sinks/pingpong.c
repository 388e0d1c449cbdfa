// SPDX-License-Identifier: GPL-2.0
/* The table of recent moves, with a lock for each set. core/pingpong.h has the method. */
#include <linux/spinlock.h>

#include "core/pingpong.h"
#include "sinks/counters.h"
#include "sinks/pingpong.h"
#include "sinks/ticks.h"
#include "sinks/tiers.h"
#include "tables.h"

static struct nc_locked_history {
	raw_spinlock_t lock;
	struct nc_history history;
} *nc_histories __read_mostly;

unsigned int nc_pingpong_ms __read_mostly = 10 * MSEC_PER_SEC;

/* Moves made while the probes were off would make later ones look like returns. */
void nc_pingpong_clear(void)
{
	unsigned int i;

	memset(nc_histories, 0, sizeof(*nc_histories) << NC_HISTORY_BITS);
	for (i = 0; i < BIT(NC_HISTORY_BITS); i++)
		raw_spin_lock_init(&nc_histories[i].lock);
}

int nc_pingpong_init(void)
{
	nc_histories = nc_table_alloc(BIT(NC_HISTORY_BITS), sizeof(*nc_histories), NUMA_NO_NODE);
	return nc_histories ? 0 : -ENOMEM;
}

void nc_pingpong_exit(void)
{
	vfree(nc_histories);
}

/* Demotion picks any node of the next tier, and promotion the thread's own. */
static noinline void nc_count_tier_return(int from, int src, int dst, u64 pages)
{
	if (nc_tier_of(from) == nc_tier_of(dst) && nc_tier_of(src) != nc_tier_of(dst))
		nc_add_shared(&nc_pair(src, dst)->tier_return_pages, pages);
}

/**
 * nc_count_move() - follow a folio from one node to another
 * @identity: the same for the folio's contents wherever they are
 * @old_pfn: where it was
 * @new_pfn: where it is now
 * @src: the node of @old_pfn
 * @dst: the node of @new_pfn
 * @order: its size
 *
 * Context: task, with preemption off. No interrupt takes a set's lock.
 */
void nc_count_move(u64 identity, unsigned long old_pfn, unsigned long new_pfn, u8 src, u8 dst,
		   unsigned int order)
{
	struct nc_move move = { nc_mix(identity), old_pfn, new_pfn, src, dst };
	struct nc_locked_history *set = &nc_histories[nc_history_index(move.hash)];
	u32 now = nc_ticks();
	struct nc_returns returns;

	raw_spin_lock(&set->lock);
	returns = nc_history_add(&set->history, &move, now, READ_ONCE(nc_pingpong_ms) / NC_TICK_MS);
	raw_spin_unlock(&set->lock);
	if (returns.sampled)
		nc_add(&nc_this_totals()->pingpong_sampled, 1);
	if (!returns.folios)
		return;
	if (returns.from == dst)
		nc_add_shared(&nc_pair(src, dst)->pingpong_pages, (u64)returns.folios << order);
	else if (nc_may_have_tiers())
		nc_count_tier_return(returns.from, src, dst, (u64)returns.folios << order);
}
