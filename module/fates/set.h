/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Follows the folios that the balancer has moved, by their frames, until their fate is
 * known. A full set merges its two lightest entries: one of them, drawn in proportion
 * to their weights, stands for both from then on. No page is lost that way, and each
 * count stays a fair estimate, whose variance is counted too.
 */
#ifndef NC_FATES_SET_H
#define NC_FATES_SET_H

#include "subjects.h"

#define NC_FATE_WAYS 7
#define NC_FATE_TICK_BITS 24

enum nc_progress {
	NC_UNHINTED,		/* within the horizon, with no hint fault so far */
	NC_HINTED_LOCAL,	/* within it, and its first hint fault was local */
	NC_HINTED_REMOTE,
	NC_OUTLASTED,		/* counted as kept; only its first hint fault is awaited */
};

struct nc_followed {
	u32 tag;		/* of its frame; 0 if empty */
	u32 pages : 28;		/* that it stands for */
	u32 order : 4;
	u64 tick : NC_FATE_TICK_BITS, pid : 22, src : 8, dst : 8, progress : 2;
};

/* With a lock, it fills two cache lines. */
struct nc_fate_set {
	u32 dice;
	struct nc_followed ways[NC_FATE_WAYS];
};

/* In counts.c. Each fate that becomes known is counted through this. */
void nc_fate_count(const struct nc_followed *folio, enum nc_fate fate, u32 pages, u64 variance);

void nc_fate_enter(struct nc_fate_set *set, struct nc_followed folio, struct nc_window horizon);
void nc_fate_age(struct nc_followed *way, struct nc_window horizon);
void nc_fate_hint(struct nc_followed *way, bool local, struct nc_window horizon);
void nc_fate_end(struct nc_followed *way, enum nc_fate fate, unsigned int order,
		 struct nc_window horizon);

/*
 * The base page by which a folio is followed. Each step draws one half, so if the
 * folio is split, the piece that holds this page still draws the same one.
 */
static inline unsigned long nc_fate_frame(unsigned long pfn, unsigned int order)
{
	while (order--)
		pfn += nc_mix(pfn + BIT(order)) >> 63 << order;
	return pfn;
}

static inline u32 nc_fate_tag(unsigned long frame)
{
	return frame << 1 | 1;
}

/* An entry keeps its way, so whoever owns the folio may look for it without the lock. */
static inline struct nc_followed *nc_fate_find(struct nc_fate_set *set, unsigned long frame)
{
	int i;

#pragma GCC unroll 8
	for (i = 0; i < NC_FATE_WAYS; i++)
		/* Other folios come and go meanwhile. */
		if (data_race(set->ways[i].tag) == nc_fate_tag(frame))
			return &set->ways[i];
	return NULL;
}

#endif
