/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Remembers where folios came from, to find those that go straight back. A set
 * of recent moves that overflows raises its level, and from then on keeps one
 * move in 2^level, picked by hash; a return then counts 2^level times. That
 * keeps the estimate fair at any size of working set.
 */
#ifndef NC_PINGPONG_HISTORY_H
#define NC_PINGPONG_HISTORY_H

#include "core/base.h"

#define NC_HISTORY_BITS 12
#define NC_HISTORY_WAYS 7
#define NC_MAX_LEVEL 15
#define NC_TICK_BITS 20

struct nc_past_move {
	u32 tag;		/* the folio and its frame; 0 if empty */
	u32 tick : NC_TICK_BITS, level : 4, from : 8;
};

/* One of the 2^NC_HISTORY_BITS sets. With a lock, it fills a cache line. */
struct nc_history {
	u32 level_tick : NC_TICK_BITS, level : 4;
	struct nc_past_move ways[NC_HISTORY_WAYS];
};

/* A folio's move from one node to another. */
struct nc_move {
	u64 hash;		/* of what identifies its contents */
	unsigned long old_pfn, new_pfn;	/* or any other numbers of its frames */
	u8 src;
};

struct nc_returns {
	u32 folios;		/* that this move stands for, if its folio had just moved */
	u8 from;		/* where it came from then; a move to there is a return */
	bool sampled;		/* the set is not keeping every move */
};

static inline unsigned int nc_history_index(u64 hash)
{
	return hash >> (64 - NC_HISTORY_BITS);
}

/* From other bits of the hash than those that choose the set. */
static inline u32 nc_move_tag(u64 hash, unsigned long pfn)
{
	return ((hash >> 20) ^ pfn) | BIT(31);
}

static inline bool nc_in_sample(u32 tag, unsigned int level)
{
	return !(tag & (BIT(level) - 1));
}

static inline bool nc_expired(u32 tick, u32 now, u32 window)
{
	return ((now - tick) & (BIT(NC_TICK_BITS) - 1)) > window;
}

static inline struct nc_past_move *nc_history_find(struct nc_history *set, u32 tag)
{
	int i;

#pragma GCC unroll 8
	for (i = 0; i < NC_HISTORY_WAYS; i++)
		if (set->ways[i].tag == tag)
			return &set->ways[i];
	return NULL;
}

static inline struct nc_past_move *nc_history_find_free(struct nc_history *set, u32 now, u32 window)
{
	struct nc_past_move *way;

	for (way = set->ways; way < set->ways + NC_HISTORY_WAYS; way++)
		if (!way->tag || nc_expired(way->tick, now, window))
			return way;
	return NULL;
}

/* Halves the sample of a full set. Returns a way that this freed, if any. */
static inline struct nc_past_move *nc_history_halve(struct nc_history *set, u32 now)
{
	struct nc_past_move *way, *free = NULL;

	set->level++;
	set->level_tick = now;
	for (way = set->ways; way < set->ways + NC_HISTORY_WAYS; way++) {
		way->level = max_t(u32, way->level, set->level);
		if (!nc_in_sample(way->tag, way->level)) {
			way->tag = 0;
			free = way;
		}
	}
	return free;
}

/*
 * Whether nc_history_add() would do no more than say that the set samples. That holds for
 * most moves on a busy machine. It needs no lock, as the folio's own entry stays in its way.
 */
static __always_inline bool nc_history_skips(struct nc_history *set, const struct nc_move *move,
					     u32 now, u32 window)
{
	return set->level && !nc_in_sample(nc_move_tag(move->hash, move->new_pfn), set->level) &&
	       !nc_expired(set->level_tick, now, window) &&
	       !nc_history_find(set, nc_move_tag(move->hash, move->old_pfn));
}

/* As nc_history_add(), for a folio's first move into a set that keeps all. False for any other. */
static __always_inline bool nc_history_add_first(struct nc_history *set, const struct nc_move *move,
						 u32 now, u32 window)
{
	struct nc_past_move *way;

	if (set->level || nc_history_find(set, nc_move_tag(move->hash, move->old_pfn)))
		return false;
	way = nc_history_find_free(set, now, window);
	if (way)
		*way = (struct nc_past_move) { nc_move_tag(move->hash, move->new_pfn), now, 0, move->src };
	return way;
}

/* Enters @move, and finds the folio's move of the last @window ticks before @now. */
static __always_inline struct nc_returns nc_history_add(struct nc_history *set,
							const struct nc_move *move, u32 now,
							u32 window)
{
	struct nc_past_move *way = nc_history_find(set, nc_move_tag(move->hash, move->old_pfn));
	u32 tag = nc_move_tag(move->hash, move->new_pfn);
	struct nc_returns returns = {};

	if (way) {
		if (!nc_expired(way->tick, now, window))
			returns.folios = BIT(way->level);
		returns.from = way->from;
		returns.sampled = way->level;
		way->tag = 0;
	} else {
		way = nc_history_find_free(set, now, window);
	}

	if (set->level && nc_expired(set->level_tick, now, window)) {
		set->level--;
		set->level_tick = now;
	}
	while (!way && set->level < NC_MAX_LEVEL && nc_in_sample(tag, set->level))
		way = nc_history_halve(set, now);
	if (way && nc_in_sample(tag, set->level))
		*way = (struct nc_past_move) { tag, now, set->level, move->src };
	returns.sampled |= set->level != 0;
	return returns;
}

#endif
