// SPDX-License-Identifier: GPL-2.0
/* The table of recent moves, with a lock for each set. history.h has the method. */
#include "compat/tiers.h"
#include "core/debugfs/files.h"
#include "core/nodes.h"
#include "core/params.h"
#include "core/probes/probe.h"
#include "core/tables.h"
#include "pingpong/history.h"

#define NC_RUN_BITS 9

static struct nc_locked_history {
	raw_spinlock_t lock;
	struct nc_history history;
} *nc_histories __read_mostly;

static unsigned int nc_pingpong_ms __read_mostly = 10 * MSEC_PER_SEC;

NC_RANGE_PARAM(pingpong_ms, 100, 3600 * MSEC_PER_SEC, 0644,
	       "a page that returns within this time is ping-pong (10000)");

int nc_pingpong_init(void)
{
	return nc_sets_alloc(&nc_tables, nc_histories, BIT(NC_HISTORY_BITS));
}

/* Moves that are made while the probe is off would make later ones look like returns. */
void nc_pingpong_after_switch(void)
{
	unsigned int i;

	if (nc_probe_is_attached("routes"))
		return;
	for (i = 0; i < BIT(NC_HISTORY_BITS); i++)
		nc_histories[i].history = (struct nc_history) {};
}

/* Demotion picks any node of the next tier, and promotion the thread's own. */
static noinline void nc_count_return(nc_folio_t *new, nc_folio_t *old, int from, u64 folios)
{
	int src = folio_nid(old), dst = folio_nid(new);
	u64 pages = folios << folio_order(old);

	if (from == dst)
		nc_count_pair(src, dst, pingpong.pages, pages);
	else if (nc_may_have_tiers() && nc_tier_of(from) == nc_tier_of(dst) &&
		 nc_tier_of(src) != nc_tier_of(dst))
		nc_count_pair(src, dst, pingpong.tier_return_pages, pages);
}

#define nc_window() (READ_ONCE(nc_pingpong_ms) / NC_TICK_MS)

/*
 * Pages mostly move in order. So neighbours share a set in pairs, and a run of them takes the sets in
 * turn, which halves the cache lines that a CPU must take from another.
 */
static __always_inline u64 nc_hash_of(nc_folio_t *folio)
{
	u64 place = (unsigned long)folio->mapping * GOLDEN_RATIO_64 + folio->index;
	u64 set = (nc_mix(place >> NC_RUN_BITS) >> (64 - NC_HISTORY_BITS)) + place / 2;

	return set << (64 - NC_HISTORY_BITS) | nc_mix(place) >> NC_HISTORY_BITS;
}

/* The address of a page's structure tells frames apart as well as the PFN, and is cheaper. */
static __always_inline struct nc_move nc_move_of(nc_folio_t *new, nc_folio_t *old)
{
	return (struct nc_move) {
		.hash = nc_hash_of(new),
		.old_pfn = (unsigned long)old / sizeof(struct page),
		.new_pfn = (unsigned long)new / sizeof(struct page),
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
		nc_count(pingpong.sampled_moves, 1);
	if (returns.folios)
		nc_count_return(new, old, returns.from, returns.folios);
}

/* Most moves on a quiet machine are a folio's first, which need no call. False for any other. */
static __always_inline bool nc_count_first_move(struct nc_move move)
{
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

/* Task context, with preemption off: no interrupt takes the lock. */
void nc_pingpong_folio_left_node(nc_folio_t *new, nc_folio_t *old)
{
	if (unlikely(!nc_count_first_move(nc_move_of(new, old))))
		nc_count_any_move(new, old);
}

void nc_pingpong_show_migrations(struct seq_file *file, struct nc_scratch *scratch)
{
	seq_printf(file, "pingpong sampled_moves=%llu\n", scratch->totals.pingpong.sampled_moves);
}

void nc_pingpong_put_info(struct seq_file *file)
{
	seq_printf(file, " pingpong_ms=%u", READ_ONCE(nc_pingpong_ms));
}

void nc_pingpong_put_pair(struct seq_file *file, const struct nc_pair_counts *counts)
{
	seq_printf(file, " pingpong_pages=%llu tier_return_pages=%llu", counts->pingpong.pages,
		   counts->pingpong.tier_return_pages);
}
