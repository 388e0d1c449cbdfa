/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Remembers where folios came from, to find those that go straight back. A set
 * of recent moves that overflows raises its level, and from then on keeps one
 * move in 2^level, picked by hash; a return then counts 2^level times. That
 * keeps the estimate fair at any size of working set.
 *
 * There is no lock. Each move is one word, which has its own level. So whichever of two CPUs
 * wins a word or sets the level, the weights stay right.
 */
#ifndef NC_PINGPONG_HISTORY_H
#define NC_PINGPONG_HISTORY_H

#include "core/base.h"

#define NC_HISTORY_BITS 12
#define NC_HISTORY_WAYS 7
#define NC_MAX_LEVEL 15
#define NC_TICK_BITS 20

/* A past move. Its tag stands for the folio and its frame. An empty way is 0. */
#define nc_past_move(tag, from, level, tick) \
	((tag) | (u64)(from) << 32 | (u64)(level) << 40 | (u64)(tick) << (64 - NC_TICK_BITS))
#define nc_past_tag(past) ((u32)(past))
#define nc_past_from(past) ((u8)((past) >> 32))
#define nc_past_level(past) ((past) >> 40 & NC_MAX_LEVEL)
#define nc_past_tick(past) ((past) >> (64 - NC_TICK_BITS))

/* One of the 2^NC_HISTORY_BITS sets. It fills a cache line. */
struct nc_history {
	u32 level, level_tick;
	u64 ways[NC_HISTORY_WAYS];
};

/* A folio's move from one node to another. */
struct nc_move {
	u32 hash;		/* of what identifies its contents */
	u32 old_pfn, new_pfn;	/* or any other numbers of its frames */
	u8 src;
};

struct nc_returns {
	u32 folios;		/* that this move stands for, if its folio had just moved */
	u8 from;		/* where it came from then; a move to there is a return */
	bool sampled;		/* the set is not keeping every move */
};

/* Other CPUs go on meanwhile, but only a cmpxchg() acts on a way that this has seen. */
#define nc_history_copy(set) data_race(*(set))
#define nc_move_tag(move, pfn) ((move)->hash ^ (move)->pfn)

static inline bool nc_in_sample(u32 tag, unsigned int level)
{
	return !(tag & (BIT(level) - 1));
}

static inline bool nc_expired(u32 tick, struct nc_window window)
{
	return ((window.now - tick) & (BIT(NC_TICK_BITS) - 1)) > window.length;
}

/* The way of the folio's last move in a copy of its set, or -1. */
static __always_inline int nc_history_find(const struct nc_history *seen, const struct nc_move *move)
{
	int i;

#pragma GCC unroll 8
	for (i = 0; i < NC_HISTORY_WAYS; i++)
		if (unlikely(nc_past_tag(seen->ways[i]) == nc_move_tag(move, old_pfn)))
			return i;
	return -1;
}

/* False if no way is free that was so when the set was @seen. */
static __always_inline bool nc_history_put(struct nc_history *set, const struct nc_history *seen,
					   const struct nc_move *move, u32 level, struct nc_window window)
{
	u64 new = nc_past_move(nc_move_tag(move, new_pfn), move->src, level, window.now);
	int i;

#pragma GCC unroll 8
	for (i = 0; i < NC_HISTORY_WAYS; i++) {
		u64 past = seen->ways[i];

		if ((!past || nc_expired(nc_past_tick(past), window)) &&
		    cmpxchg_relaxed(set->ways + i, past, new) == past)
			return true;
	}
	return false;
}

/* Those that are outside the sample of a higher @level go, and the others stand for them. */
static inline void nc_history_set_level(struct nc_history *set, u32 level, u32 now)
{
	u64 *way;

	WRITE_ONCE(set->level_tick, now);
	WRITE_ONCE(set->level, level);
	for (way = set->ways; way < set->ways + NC_HISTORY_WAYS; way++) {
		u64 past = READ_ONCE(*way), raised = past + nc_past_move(0, 0, level - nc_past_level(past), 0);

		if (past && nc_past_level(past) < level)
			cmpxchg_relaxed(way, past, nc_in_sample(nc_past_tag(past), level) ? raised : 0);
	}
}

/* As nc_history_add(), for a first move that changes no level: that is most. False for any other. */
static __always_inline bool nc_history_add_first(struct nc_history *set, const struct nc_move *move,
						 struct nc_window window, bool *sampled)
{
	const struct nc_history seen = nc_history_copy(set);

	*sampled = seen.level;
	if (nc_history_find(&seen, move) >= 0)
		return false;
	if (!seen.level)
		return nc_history_put(set, &seen, move, 0, window);
	return !nc_expired(seen.level_tick, window) && (!nc_in_sample(nc_move_tag(move, new_pfn), seen.level) ||
							nc_history_put(set, &seen, move, seen.level, window));
}

/* Enters @move, and finds the folio's last in the @window. */
static inline struct nc_returns nc_history_add(struct nc_history *set, const struct nc_move *move,
					       struct nc_window window)
{
	struct nc_history seen = nc_history_copy(set);
	int way = nc_history_find(&seen, move);
	u64 last = way < 0 ? 0 : seen.ways[way];
	u32 level = seen.level;
	struct nc_returns returns = {};

	if (last && cmpxchg_relaxed(set->ways + way, last, 0) == last) {
		if (!nc_expired(nc_past_tick(last), window))
			returns.folios = BIT(nc_past_level(last));
		returns.from = nc_past_from(last);
		returns.sampled = nc_past_level(last);
	}
	if (level && nc_expired(seen.level_tick, window))
		nc_history_set_level(set, --level, window.now);
	while (nc_in_sample(nc_move_tag(move, new_pfn), level)) {
		seen = nc_history_copy(set);
		if (nc_history_put(set, &seen, move, level, window) || level == NC_MAX_LEVEL)
			break;
		nc_history_set_level(set, ++level, window.now);
	}
	returns.sampled |= level != 0;
	return returns;
}

/*
 * Pages mostly move in order. So neighbours share a set in pairs, and a run of 512 takes the sets in
 * turn, which halves the cache lines that a CPU must take from another. Returns the set's number.
 */
static __always_inline u32 nc_history_place(struct nc_move *move, unsigned long mapping, unsigned long index)
{
	u64 run = (mapping + (index >> 9)) * GOLDEN_RATIO_64;

	move->hash = ((run ^ run >> 32) + index) * GOLDEN_RATIO_64 >> 32;
	return ((run >> (64 - NC_HISTORY_BITS)) + index % 512 / 2) % BIT(NC_HISTORY_BITS);
}

#endif
