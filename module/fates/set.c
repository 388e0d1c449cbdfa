// SPDX-License-Identifier: GPL-2.0
/* Decides fates, and makes room among the folios that are being followed. */
#include "fates/set.h"

/*
 * The fate was seen of 2^@order of its pages. A merger of the weights a and b has the
 * variance a * b, which the loser is charged at once. The winner is charged here, as
 * its fate may fall in a later window: this is the sum over all mergers that made it.
 */
static void nc_fate_settle(const struct nc_followed *folio, enum nc_fate fate, unsigned int order)
{
	u64 pages = folio->pages, seen = BIT(min_t(unsigned int, order, folio->order));

	nc_fate_count(folio, fate == NC_FREED_AT_EXIT ? NC_FREED : fate, pages,
		     pages * (pages - seen) / 2);
	if (fate == NC_FREED_AT_EXIT)
		nc_fate_count(folio, fate, pages, 0);
	if (fate == NC_KEPT && folio->progress != NC_UNHINTED)
		nc_fate_count(folio, folio->progress == NC_HINTED_LOCAL ? NC_KEPT_LOCAL :
			     NC_KEPT_REMOTE, pages, 0);
}

static bool nc_fate_is_pending(const struct nc_followed *way)
{
	return way->tag && way->progress != NC_OUTLASTED;
}

/* Nothing watches the clock: a folio is found to be kept when its entry is next looked at. */
void nc_fate_age(struct nc_followed *way, struct nc_window horizon)
{
	u32 age = (horizon.now - way->tick) & (BIT(NC_FATE_TICK_BITS) - 1);

	if (!nc_fate_is_pending(way) || age <= horizon.length)
		return;
	nc_fate_settle(way, NC_KEPT, way->order);
	if (way->progress != NC_UNHINTED)
		way->tag = 0;
	way->progress = NC_OUTLASTED;
}

void nc_fate_hint(struct nc_followed *way, bool local, struct nc_window horizon)
{
	nc_fate_age(way, horizon);
	if (way->progress == NC_UNHINTED) {
		way->progress = local ? NC_HINTED_LOCAL : NC_HINTED_REMOTE;
	} else if (way->tag && way->progress == NC_OUTLASTED) {
		nc_fate_count(way, local ? NC_KEPT_LOCAL : NC_KEPT_REMOTE, way->pages, 0);
		way->tag = 0;
	}
}

/* The folio, or its piece of 2^@order pages, has left its frame for good. */
void nc_fate_end(struct nc_followed *way, enum nc_fate fate, unsigned int order,
		 struct nc_window horizon)
{
	nc_fate_age(way, horizon);
	if (nc_fate_is_pending(way))
		nc_fate_settle(way, fate, order);
	way->tag = 0;
}

/* Returns the one that lost, which is to be overwritten or dropped. */
static struct nc_followed *nc_fate_merge(struct nc_fate_set *set, struct nc_followed *newcomer)
{
	struct nc_followed *way, *lightest = newcomer, *second = NULL, *winner, *loser;
	u64 sum;

	for (way = set->ways; way < set->ways + NC_FATE_WAYS; way++) {
		if (way->pages < lightest->pages) {
			second = lightest;
			lightest = way;
		} else if (!second || way->pages < second->pages) {
			second = way;
		}
	}
	sum = (u64)lightest->pages + second->pages;
	set->dice = nc_mix((u64)set->dice << 32 | newcomer->tag) >> 32;
	winner = set->dice * sum >> 32 < lightest->pages ? lightest : second;
	loser = winner == lightest ? second : lightest;
	nc_fate_count(loser, NC_KEPT, 0, (u64)winner->pages * loser->pages);
	winner->pages = sum;
	return loser;
}

/* A folio that only awaits a hint fault gives way to any other, and takes no other's place. */
void nc_fate_enter(struct nc_fate_set *set, struct nc_followed folio, struct nc_window horizon)
{
	struct nc_followed *way, *place = NULL;

	for (way = set->ways; way < set->ways + NC_FATE_WAYS; way++) {
		if (!way->tag) {
			*way = folio;
			return;
		}
		nc_fate_age(way, horizon);
		if (!nc_fate_is_pending(way))
			place = way;
	}
	if (!place && nc_fate_is_pending(&folio))
		place = nc_fate_merge(set, &folio);
	if (place)
		*place = folio;
}
