// SPDX-License-Identifier: GPL-2.0
/*
 * Recent moves, in sets of one cache line. A set that overflows raises its level
 * and from then on keeps one move in 2^level, picked by hash; a return then
 * counts 2^level times. That keeps the estimate fair at any size of working set.
 */
#include <linux/hash.h>
#include <linux/jiffies.h>
#include <linux/spinlock.h>
#include <linux/vmalloc.h>

#include "stats/counters.h"
#include "stats/pingpong.h"

#define NC_SET_BITS 12
#define NC_SET_WAYS 7
#define NC_MAX_LEVEL 15
#define NC_TICK_MS 20
#define NC_TICK_BITS 20

struct nc_trace {
	u32 tag;		/* 0 if empty */
	u32 tick : NC_TICK_BITS, level : 4, from : 8;
};

struct nc_trace_set {
	raw_spinlock_t lock;
	u32 level_tick : NC_TICK_BITS, level : 4;
	struct nc_trace ways[NC_SET_WAYS];
};

unsigned int nc_pingpong_ms __read_mostly = 10 * MSEC_PER_SEC;
static struct nc_trace_set *nc_traces __read_mostly;

/* Moves made while the probes were off would leave false traces. No probe may be running. */
void nc_pingpong_clear(void)
{
	unsigned int i;

	memset(nc_traces, 0, sizeof(*nc_traces) << NC_SET_BITS);
	for (i = 0; i < BIT(NC_SET_BITS); i++)
		raw_spin_lock_init(&nc_traces[i].lock);
}

int nc_pingpong_init(void)
{
	nc_traces = nc_table_alloc(BIT(NC_SET_BITS), sizeof(*nc_traces), NUMA_NO_NODE);
	return nc_traces ? 0 : -ENOMEM;
}

void nc_pingpong_exit(void)
{
	vfree(nc_traces);
}

/* A product's low bits are poor, and regular inputs give regular outputs: mix twice. */
static u64 nc_mix(u64 value)
{
	value *= GOLDEN_RATIO_64;
	return (value ^ value >> 32) * GOLDEN_RATIO_64;
}

/* From other bits of the hash than those that choose the set. */
static u32 nc_tag(u64 hash, unsigned long pfn)
{
	return ((hash >> 20) ^ pfn) | BIT(31);
}

static bool nc_in_sample(u32 tag, unsigned int level)
{
	return !(tag & (BIT(level) - 1));
}

static bool nc_expired(u32 tick, u32 now, u32 window)
{
	return ((now - tick) & (BIT(NC_TICK_BITS) - 1)) > window;
}

static struct nc_trace *nc_find_tag(struct nc_trace_set *set, u32 tag)
{
	int i;

#pragma GCC unroll 8
	for (i = 0; i < NC_SET_WAYS; i++)
		if (set->ways[i].tag == tag)
			return &set->ways[i];
	return NULL;
}

static struct nc_trace *nc_find_free(struct nc_trace_set *set, u32 now, u32 window)
{
	struct nc_trace *way;

	for (way = set->ways; way < set->ways + NC_SET_WAYS; way++)
		if (!way->tag || nc_expired(way->tick, now, window))
			return way;
	return NULL;
}

/* Halves the sample of a full set. Returns a way that this freed, if any. */
static noinline struct nc_trace *nc_raise_level(struct nc_trace_set *set, u32 now)
{
	struct nc_trace *way, *free = NULL;

	set->level++;
	set->level_tick = now;
	for (way = set->ways; way < set->ways + NC_SET_WAYS; way++) {
		way->level = max_t(u32, way->level, set->level);
		if (!nc_in_sample(way->tag, way->level)) {
			way->tag = 0;
			free = way;
		}
	}
	return free;
}

/**
 * nc_pingpong_note() - follow a folio from one node to another
 * @identity: the same for the folio's contents wherever they are
 * @old_pfn: where it was
 * @new_pfn: where it is now
 * @src: the node of @old_pfn
 * @dst: the node of @new_pfn
 * @order: its size
 *
 * Context: task, with preemption off. No interrupt takes a set's lock.
 */
void nc_pingpong_note(u64 identity, unsigned long old_pfn, unsigned long new_pfn, u8 src, u8 dst,
		      unsigned int order)
{
	u64 hash = nc_mix(identity);
	struct nc_trace_set *set = &nc_traces[hash >> (64 - NC_SET_BITS)];
	u32 now = jiffies / (HZ * NC_TICK_MS / MSEC_PER_SEC);
	u32 window = READ_ONCE(nc_pingpong_ms) / NC_TICK_MS;
	u32 old_tag = nc_tag(hash, old_pfn);
	u32 tag = nc_tag(hash, new_pfn);
	struct nc_trace *free;
	bool sampled = false;

	raw_spin_lock(&set->lock);
	free = nc_find_tag(set, old_tag);
	if (!free) {
		free = nc_find_free(set, now, window);
	} else {
		if (free->from == dst && !nc_expired(free->tick, now, window))
			nc_add_shared(&nc_pair(src, dst)->pingpong_pages,
				      BIT_ULL(order + free->level));
		sampled = free->level;
		free->tag = 0;
	}

	if (set->level && nc_expired(set->level_tick, now, window)) {
		set->level--;
		set->level_tick = now;
	}
	while (!free && set->level < NC_MAX_LEVEL && nc_in_sample(tag, set->level))
		free = nc_raise_level(set, now);
	if (free && nc_in_sample(tag, set->level))
		*free = (struct nc_trace) { tag, now, set->level, src };
	if (sampled || set->level)
		nc_add(&nc_this_cpu()->totals.pingpong_sampled, 1);
	raw_spin_unlock(&set->lock);
}
