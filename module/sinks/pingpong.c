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
static noinline void nc_count_return(nc_folio_t *new, nc_folio_t *old, int from, u64 folios)
{
	int src = folio_nid(old), dst = folio_nid(new);
	u64 pages = folios << folio_order(old);
	struct nc_inflow *inflow = nc_inflow(src, dst);

	if (from == dst)
		nc_add_shared(inflow ? &inflow->pingpong_pages : &nc_pair(src, dst)->pingpong_pages,
			      pages);
	else if (nc_may_have_tiers() && nc_tier_of(from) == nc_tier_of(dst) &&
		 nc_tier_of(src) != nc_tier_of(dst))
		nc_add_shared(&nc_pair(src, dst)->tier_return_pages, pages);
}

static u32 nc_window(void)
{
	return READ_ONCE(nc_pingpong_ms) / NC_TICK_MS;
}

/* As good as the PFN for telling frames apart, and cheaper. */
static unsigned long nc_frame_number(const nc_folio_t *folio)
{
	return (unsigned long)folio / sizeof(struct page);
}

static __always_inline struct nc_move nc_move_of(nc_folio_t *new, nc_folio_t *old)
{
	return (struct nc_move) {
		.hash = nc_mix((unsigned long)new->mapping * GOLDEN_RATIO_64 + new->index),
		.old_pfn = nc_frame_number(old),
		.new_pfn = nc_frame_number(new),
		.src = folio_nid(old),
	};
}

static noinline void nc_count_any_move(nc_folio_t *new, nc_folio_t *old)
{
	struct nc_move move = nc_move_of(new, old);
	struct nc_locked_history *set = &nc_histories[nc_history_index(move.hash)];
	u32 now = nc_ticks(), window = nc_window();
	struct nc_returns returns = { .sampled = true };

	/* Other folios come and go meanwhile. */
	if (!data_race(nc_history_skips(&set->history, &move, now, window))) {
		raw_spin_lock(&set->lock);
		returns = nc_history_add(&set->history, &move, now, window);
		raw_spin_unlock(&set->lock);
	}
	if (returns.sampled)
		nc_add(&nc_this_totals()->pingpong_sampled, 1);
	if (returns.folios)
		nc_count_return(new, old, returns.from, returns.folios);
}

static __always_inline bool nc_count_first_move(nc_folio_t *new, nc_folio_t *old)
{
	struct nc_move move = nc_move_of(new, old);
	struct nc_locked_history *set = &nc_histories[nc_history_index(move.hash)];
	bool done;

	/* The level may change meanwhile, and is tested again. */
	if (data_race((bool)set->history.level))
		return false;
	if (!raw_spin_trylock(&set->lock))
		return false;
	done = nc_history_add_first(&set->history, &move, nc_ticks(), nc_window());
	raw_spin_unlock(&set->lock);
	return done;
}

/* A folio has gone to another node. Task context, with preemption off: no interrupt takes the lock. */
void nc_count_move(nc_folio_t *new, nc_folio_t *old)
{
	if (unlikely(!nc_count_first_move(new, old)))
		nc_count_any_move(new, old);
}
