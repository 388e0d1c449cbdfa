// SPDX-License-Identifier: GPL-2.0
/* Finds a cgroup's place, or makes one. */
#include "core/stats/evicted.h"

/* To move a cost up one more level is as bad as to move 2^this times as much. */
#define NC_LEVEL_BITS 8

/* What a fold needs to know of each place. It tries every two, so this is worked out first. */
struct nc_candidate {
	struct nc_evicted_cgroup *place;
	int depth;
	bool has_descendant;
};

/* Two places, and the level of the deepest cgroup that holds both. */
struct nc_fold {
	const struct nc_candidate *kept, *freed;
	int level;		/* -1 if they are in different hierarchies */
	unsigned int harm;
};

static struct nc_candidate nc_examine(struct nc_evicted_cgroup *places, unsigned int index)
{
	struct nc_candidate own = { &places[index] };
	const struct nc_cgroup *cgroup = &own.place->cgroup;
	unsigned int i;

	while (own.depth < NC_ANCESTORS && cgroup->ancestors[own.depth])
		own.depth++;
	for (i = 0; i < NC_CGROUPS && own.depth < NC_ANCESTORS; i++)
		own.has_descendant |= nc_ancestor_id(&places[i].cgroup, own.depth) == cgroup->id;
	return own;
}

static u64 nc_id_at(const struct nc_candidate *candidate, int level)
{
	const struct nc_cgroup *cgroup = &candidate->place->cgroup;

	return level < candidate->depth ? nc_ancestor_id(cgroup, level) : cgroup->id;
}

/* A parent may be light, but its total is what its children are folded for. So it goes last. */
static unsigned int nc_harm(const struct nc_candidate *candidate, unsigned int levels)
{
	if (!levels)
		return 0;
	if (candidate->has_descendant)
		return U8_MAX;
	return 64 - __builtin_clzll(candidate->place->weight) + NC_LEVEL_BITS * levels;
}

/* @a is no lighter than @b, which is dropped if they have nothing in common. */
static struct nc_fold nc_weigh_fold(const struct nc_candidate *a, const struct nc_candidate *b)
{
	unsigned int harm_a, harm_b;
	int level = -1;

	while (level < min(a->depth, b->depth) && nc_id_at(a, level + 1) == nc_id_at(b, level + 1))
		level++;
	harm_a = level < 0 ? 0 : nc_harm(a, a->depth - level);
	harm_b = nc_harm(b, level < 0 ? NC_ANCESTORS + 1 : b->depth - level);
	return (struct nc_fold) { a, b, level, max_t(unsigned int, harm_a, harm_b) };
}

static struct nc_evicted_cgroup *nc_find_place(struct nc_evicted_cgroup *places, u64 id)
{
	struct nc_evicted_cgroup *place;

	for (place = places; place < places + NC_CGROUPS; place++)
		if (place->weight && place->cgroup.id == id)
			return place;
	return NULL;
}

static void nc_absorb(struct nc_evicted_cgroup *into, struct nc_evicted_cgroup *place)
{
	if (into == place)
		return;
	into->weight += place->weight;
	nc_sum(&into->cost, &place->cost, sizeof(place->cost));
	*place = (struct nc_evicted_cgroup) {};
}

/* Frees at least one place. */
static void nc_fold_least_harmful(struct nc_evicted_cgroup *places)
{
	struct nc_candidate all[NC_CGROUPS], *a, *b;
	struct nc_fold fold, best = { .harm = ~0U };
	struct nc_cgroup ancestor = {};
	struct nc_evicted_cgroup *into;

	for (a = all; a < all + NC_CGROUPS; a++) {
		*a = nc_examine(places, a - all);
		for (b = all; b < a; b++) {
			fold = a->place->weight < b->place->weight ? nc_weigh_fold(b, a) :
								     nc_weigh_fold(a, b);
			if (fold.harm < best.harm)
				best = fold;
		}
	}
	if (best.level < 0) {
		*best.freed->place = (struct nc_evicted_cgroup) {};
		return;
	}
	ancestor.id = nc_id_at(best.kept, best.level);
	memcpy(ancestor.ancestors, best.kept->place->cgroup.ancestors, best.level * sizeof(u32));
	into = nc_find_place(places, ancestor.id) ?: best.kept->place;
	into->cgroup = ancestor;
	nc_absorb(into, best.kept->place);
	nc_absorb(into, best.freed->place);
}

/* @places has NC_CGROUPS entries. */
void nc_evicted_add(struct nc_evicted_cgroup *places, const struct nc_cgroup *cgroup,
		    const struct nc_cost *cost)
{
	struct nc_evicted_cgroup *place;

	while (!(place = nc_find_place(places, cgroup->id))) {
		for (place = places; place < places + NC_CGROUPS && place->weight; place++)
			;
		if (place < places + NC_CGROUPS) {
			place->cgroup = *cgroup;
			break;
		}
		nc_fold_least_harmful(places);
	}
	place->weight += nc_causes_total(cost->fault_ns) + cost->scan_ns + cost->migrate_ns +
			 cost->throttle_ns + 1;
	nc_sum(&place->cost, cost, sizeof(*cost));
}
