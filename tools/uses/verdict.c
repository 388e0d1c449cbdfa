// SPDX-License-Identifier: GPL-2.0
/* Adds a mapping's uses up by node, and says what pattern they make, if the samples bear one out. */
#include "uses/uses.h"

/* Of tracked folios, each of which stands for 256 KiB or more. */
#define ENOUGH_MOVES 12

const struct verdict_words verdicts[] = {
	[USE_UNCLEAR] = { NULL, "", "" },
	[USE_WANDERS] = { "wanders", "wanders", "threads on several nodes share" },
	[USE_FANS_OUT] = { "fans_out", "fans out", "was filled in one place, and is used in parts from several nodes" },
	[USE_FOLLOWS] = { "follows", "follows", "follows its threads from node to node" },
	[USE_SETTLED] = { "settled", "settled", "lies where it is used" },
};

/* A row's parts are those of the mapping as it was then. */
int part_in_area(const struct site *site, int part)
{
	const struct site_row *row = site->row;
	double middle = (double)(start_of(row) - site->start) + (part + 0.5) * minus(row->end, row->start) / NC_PARTS;

	return (int)fmin(middle * NC_PARTS / MAX(site->size, 1), NC_PARTS - 1);
}

#define ADD_COUNT(role, type, name, ...) .name = row->name,

static void add_site(struct node_use *node, const struct site *site)
{
	const struct use_row *row = (const void *)site->row;
	struct use_sum_row sum = { .filled_pages = row->pages, .spilled_pages = row->spilled_pages };

	if (is_hint(site->row)) {
		sum = (struct use_sum_row) { .samples = row->samples, .total_ns = row->total_ns, USE_COUNTS(ADD_COUNT) };
		node->tid = node->tid ?: row->tid;
		for (int part = 0; part < NC_PARTS; part++)
			node->parts[part_in_area(site, part)] += PARTS_OF(row)[part];
	} else {
		node->filler = node->filler ?: row->tid;
	}
	sum.huge_pages = row->huge ? row->pages : 0;
	row_add(TABLE_use_sum, &node->sum, &sum);
}

static int by_node(const void *a, const void *b)
{
	return COMPARE(((const struct node_use *)a)->node, ((const struct node_use *)b)->node);
}

static struct use add_uses(const struct site_group *area)
{
	struct site_list nodes __sites = sites_within(area, BY_NODE), areas __sites = sites_within(area, BY_AREA);
	struct use use = { area, areas.count, must(calloc(nodes.count, sizeof(*use.nodes))), nodes.count };

	for_each_group(group, nodes) {
		struct node_use *node = &use.nodes[group - nodes.groups];

		node->node = group->row->node;
		for_each(site, group->sites, group->count)
			add_site(node, site);
		row_add(TABLE_use_sum, &use.all, &node->sum);
	}
	qsort(use.nodes, use.count, sizeof(*use.nodes), by_node);
	return use;
}

static u64 count_at(const struct node_use *node, size_t offset)
{
	return *(const u64 *)((const char *)&node->sum + offset);
}

static const struct node_use *leader_by(const struct use *use, size_t offset)
{
	const struct node_use *leader = use->nodes;

	for_each_node_use(node, use)
		if (count_at(node, offset) > count_at(leader, offset))
			leader = node;
	return leader;
}

#define leader_in(use, member) leader_by(use, offsetof(struct use_sum_row, member))

struct nodes nodes_by(const struct use *use, size_t offset)
{
	u64 most = count_at(leader_by(use, offset), offset);
	struct nodes nodes = {};

	for_each_node_use(node, use)
		nodes.has[node->node % NC_MAX_NODES] = count_at(node, offset) > most / 20;
	return nodes;
}

/*
 * Pages are taken over by other nodes' threads, and those nodes lose as many in turn. Pages that
 * change hands just once, or that travel with their thread, make no such circle.
 */
static bool wanders(const struct use *use)
{
	u64 circling = 0;

	for_each_node_use(node, use)
		circling += MIN(node->sum.taken_pages, node->sum.given_pages);
	return circling > use->all.taken_pages / 3 && circling >= known_pages(&use->all) / 5 &&
	       (double)circling / MAX(use->all.pages, 1) * use->all.samples >= ENOUGH_MOVES;
}

/* Whether the nodes keep to different parts. Where samples are few, so many neighbouring parts count as one. */
static bool has_bands(const struct use *use, int width)
{
	u64 leading = 0, bands = 0;

	for (int first = 0; first < NC_PARTS; first += width) {
		u64 most = 0;

		for_each_node_use(node, use) {
			u64 samples = 0;

			for_each(part, node->parts + first, width)
				samples += *part;
			most = MAX(most, samples);
		}
		leading += most;
		bands += most > 0;
	}
	if (use->all.samples < 3 * bands)
		return width < 4 && has_bands(use, 2 * width);
	return leading >= use->all.samples / 5 * 4;
}

/* Likewise, where the parts are whole mappings. */
static bool has_own_mappings(const struct use *use)
{
	struct site_list areas __sites = sites_within(use->area, BY_AREA);
	u64 leading = 0;

	for_each_group(area, areas) {
		struct use part __use = add_uses(area);

		leading += leader_in(&part, samples)->sum.samples;
	}
	return leading >= use->all.samples / 5 * 4;
}

/* Whether each page has one node. Where those take turns within a part, only a second scan can tell. */
static bool is_partitioned(const struct use *use)
{
	return (use->mappings > 1 ? has_own_mappings(use) : has_bands(use, 1)) ||
	       (use->all.again_pages >= use->all.pages / 5 && use->all.again_pages >= 3 * use->all.taken_pages);
}

/* Whether a thread other than that of the node @one has a fair share of the hint faults. */
static bool has_other_user(const struct use *use, const struct node_use *one, const struct node_use *but)
{
	for_each_node_use(node, use)
		if (node != but && node->tid != one->tid && node->sum.pages > one->sum.pages / 10)
			return true;
	return false;
}

/*
 * With one destination, the source must go on using a part of its own. The pages that leave then
 * have had no hint fault from there, as those of a process that moves away have.
 */
static bool fans_out(const struct use *use)
{
	const struct use_sum_row *all = &use->all;
	bool saw_fill = all->filled_pages >= all->left_pages / 2;
	const struct node_use *source = saw_fill ? leader_in(use, filled_pages) : leader_in(use, left_pages);
	const struct node_use *target = leader_in(use, arrived_pages);
	u64 net_pages = 0, filled_pages = 0;

	for_each_node_use(node, use) {
		if (saw_fill || node == source)
			net_pages += minus(node->sum.left_pages, node->sum.arrived_pages);
		/* The scheduler may move a thread as it fills. */
		if (node->filler == source->filler)
			filled_pages += node->sum.filled_pages;
	}
	if ((saw_fill && filled_pages < all->filled_pages / 5 * 4) || target == source ||
	    net_pages <= all->left_pages / 2 || all->followed_pages >= net_pages / 2 || !is_partitioned(use))
		return false;
	return has_other_user(use, target, source) ||
	       (has_other_user(use, target, NULL) &&
		minus(target->sum.pages, known_pages(&target->sum)) > target->sum.arrived_pages / 2);
}

static bool follows(const struct use *use)
{
	const struct use_sum_row *all = &use->all;

	return (all->followed_pages >= all->left_pages / 2 && all->followed_pages > all->taken_pages) ||
	       leader_in(use, pages)->sum.pages >= all->pages / 10 * 9 ||
	       (leader_in(use, arrived_pages)->sum.arrived_pages >= all->arrived_pages / 10 * 9 &&
		leader_in(use, arrived_pages)->sum.taken_pages >= all->arrived_pages / 2);
}

static enum use_verdict judge(const struct use *use)
{
	const struct use_sum_row *all = &use->all;

	if (wanders(use))
		return USE_WANDERS;
	if (all->move_samples >= ENOUGH_MOVES && fans_out(use))
		return USE_FANS_OUT;
	if (enough(all->samples) && all->local_pages > all->pages / 10 * 9 && all->left_pages < MIN_PAGES)
		return USE_SETTLED;
	return all->move_samples >= ENOUGH_MOVES && follows(use) ? USE_FOLLOWS : USE_UNCLEAR;
}

/* Of a group of rows of uses, which is mostly one area. It lasts as long as that. */
struct use use_of(const struct site_group *area)
{
	struct use use = add_uses(area);

	use.verdict = judge(&use);
	return use;
}

void use_free(struct use *use)
{
	free(use->nodes);
}
