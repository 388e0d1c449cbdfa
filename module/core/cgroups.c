// SPDX-License-Identifier: GPL-2.0
/* Finds a cgroup's place, or makes one. */
#include "core/cgroups.h"

/* To move a cost up one more level is as bad as to move 2^this times as much. */
#define NC_LEVEL_BITS 8

static unsigned int nc_depth(const struct nc_cgroup *cgroup)
{
	unsigned int depth = 0;

	while (depth < NC_ANCESTORS && cgroup->ancestors[depth])
		depth++;
	return depth;
}

static u64 nc_id_at(const struct nc_cgroup *cgroup, unsigned int depth, unsigned int level)
{
	return level < depth ? nc_ancestor_id(cgroup, level) : cgroup->id;
}

/* Two places, and the level of the deepest cgroup that holds both. */
struct nc_fold {
	struct nc_remains *kept, *freed;
	int level;		/* -1 if they are in different hierarchies */
	unsigned int harm;
};

static bool nc_has_descendant(const struct nc_remains *places, const struct nc_cgroup *cgroup)
{
	unsigned int i, depth = nc_depth(cgroup);

	for (i = 0; i < NC_CGROUPS && depth < NC_ANCESTORS; i++)
		if (nc_ancestor_id(&places[i].cgroup, depth) == cgroup->id)
			return true;
	return false;
}

/* A parent may be light, but its total is what its children are folded for. So it goes last. */
static unsigned int nc_harm(const struct nc_remains *places, const struct nc_remains *place,
			    unsigned int levels)
{
	if (!levels)
		return 0;
	if (nc_has_descendant(places, &place->cgroup))
		return U8_MAX;
	return 64 - __builtin_clzll(place->weight) + NC_LEVEL_BITS * levels;
}

/* @a is no lighter than @b, which is dropped if they have nothing in common. */
static struct nc_fold nc_weigh_fold(const struct nc_remains *places, struct nc_remains *a,
				    struct nc_remains *b)
{
	int level = -1, depth_a = nc_depth(&a->cgroup), depth_b = nc_depth(&b->cgroup);
	unsigned int harm_a, harm_b;

	while (level < min(depth_a, depth_b) &&
	       nc_id_at(&a->cgroup, depth_a, level + 1) == nc_id_at(&b->cgroup, depth_b, level + 1))
		level++;
	harm_a = level < 0 ? 0 : nc_harm(places, a, depth_a - level);
	harm_b = nc_harm(places, b, level < 0 ? NC_ANCESTORS + 1 : depth_b - level);
	return (struct nc_fold) { a, b, level, max_t(unsigned int, harm_a, harm_b) };
}

static struct nc_remains *nc_find_place(struct nc_remains *places, u64 id)
{
	struct nc_remains *place;

	for (place = places; place < places + NC_CGROUPS; place++)
		if (place->weight && place->cgroup.id == id)
			return place;
	return NULL;
}

static void nc_absorb(struct nc_remains *into, struct nc_remains *place)
{
	if (into == place)
		return;
	into->weight += place->weight;
	nc_sum(&into->cost, &place->cost, sizeof(place->cost));
	*place = (struct nc_remains) {};
}

/* Frees at least one place. */
static void nc_fold_least_harmful(struct nc_remains *places)
{
	struct nc_fold fold, best = { .harm = ~0U };
	struct nc_remains *a, *b, *into;
	struct nc_cgroup ancestor = {};

	for (a = places; a < places + NC_CGROUPS; a++) {
		for (b = places; b < a; b++) {
			fold = a->weight < b->weight ? nc_weigh_fold(places, b, a) :
						       nc_weigh_fold(places, a, b);
			if (fold.harm < best.harm)
				best = fold;
		}
	}
	if (best.level < 0) {
		*best.freed = (struct nc_remains) {};
		return;
	}
	ancestor.id = nc_id_at(&best.kept->cgroup, nc_depth(&best.kept->cgroup), best.level);
	memcpy(ancestor.ancestors, best.kept->cgroup.ancestors, best.level * sizeof(u32));
	into = nc_find_place(places, ancestor.id) ?: best.kept;
	into->cgroup = ancestor;
	nc_absorb(into, best.kept);
	nc_absorb(into, best.freed);
}

/* @places has NC_CGROUPS entries. */
void nc_remains_add(struct nc_remains *places, const struct nc_cgroup *cgroup,
		    const struct nc_cost *cost)
{
	struct nc_remains *place;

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
