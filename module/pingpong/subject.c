// SPDX-License-Identifier: GPL-2.0
/* The table of recent moves. history.h has the method. */
#include "compat/tiers.h"
#include "core/debugfs/files.h"
#include "core/nodes.h"
#include "core/params.h"
#include "core/probes/probe.h"
#include "core/tables.h"
#include "pingpong/history.h"

static struct nc_history *nc_histories __read_mostly;
static unsigned int nc_pingpong_ms = 10 * MSEC_PER_SEC;
static u32 nc_window_ticks __read_mostly;

static void nc_set_window(void)
{
	WRITE_ONCE(nc_window_ticks, nc_ms_to_ticks(READ_ONCE(nc_pingpong_ms)));
}

NC_RANGE_PARAM(pingpong_ms, 100, 3600 * MSEC_PER_SEC, 0644,
	       "a page that returns within this time is ping-pong (10000)", nc_set_window);

int nc_pingpong_init(void)
{
	nc_set_window();
	nc_histories = nc_table_alloc(&nc_tables, BIT(NC_HISTORY_BITS), sizeof(*nc_histories));
	return nc_histories ? 0 : -ENOMEM;
}

/* Moves that are made while the probe is off would make later ones look like returns. */
void nc_pingpong_after_switch(void)
{
	if (!nc_probe_is_attached("routes"))
		memset(nc_histories, 0, sizeof(*nc_histories) << NC_HISTORY_BITS);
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

#define nc_window_now() ((struct nc_window) { nc_ticks(), READ_ONCE(nc_window_ticks) })

/* Returns its set. The address of a page's structure tells frames apart as well as the PFN, and is cheaper. */
static __always_inline struct nc_history *nc_describe_move(struct nc_move *move, nc_folio_t *new, nc_folio_t *old)
{
	move->old_pfn = (unsigned long)old / sizeof(struct page);
	move->new_pfn = (unsigned long)new / sizeof(struct page);
	move->src = folio_nid(old);
	return nc_histories + nc_history_place(move, (unsigned long)new->mapping, new->index);
}

static noinline void nc_count_sampled(void)
{
	nc_count(pingpong.sampled_moves, 1);
}

static noinline void nc_count_any_move(nc_folio_t *new, nc_folio_t *old)
{
	struct nc_move move;
	struct nc_history *set = nc_describe_move(&move, new, old);
	struct nc_returns returns = nc_history_add(set, &move, nc_window_now());

	if (returns.sampled)
		nc_count_sampled();
	if (returns.folios)
		nc_count_return(new, old, returns.from, returns.folios);
}

/* Preemption is off. Whatever needs a stack frame is a tail call. */
void nc_pingpong_folio_left_node(nc_folio_t *new, nc_folio_t *old)
{
	struct nc_move move;
	struct nc_history *set = nc_describe_move(&move, new, old);
	bool sampled;

	if (unlikely(!nc_history_add_first(set, &move, nc_window_now(), &sampled)))
		nc_count_any_move(new, old);
	else if (sampled)
		nc_count_sampled();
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
