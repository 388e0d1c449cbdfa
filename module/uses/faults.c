// SPDX-License-Identifier: GPL-2.0
/*
 * Counts first touches and hint faults by mapping and node. A fault concerns up to three nodes: its
 * CPU's, its page's, and that of the page's last user. Each has its own row, and gets its own part.
 */
#include "uses/uses.h"

/* Those of pages are estimates, in base pages. The time is without waits for a CPU. */
#define NC_USE_COUNTS(X)								\
	NC_SAMPLE_COUNTS(X)								\
	X(pages)		/* that the node's CPUs touched */			\
	X(local_pages)		/* those of them that lay on the node */		\
	X(spilled_pages)	/* that were meant for it, and landed on another */	\
	X(move_samples) X(arrived_pages) X(left_pages)					\
	X(again_pages)		/* whose last hint fault came from this node too */	\
	X(followed_pages)	/* from another node, and from the same thread */	\
	X(taken_pages)		/* from another node, and another thread */		\
	X(given_pages)		/* that another node took from this one */

struct nc_use_counts {
	NC_USE_COUNTS(NC_SITE_COUNT)
	u32 parts[NC_PARTS];	/* the samples in each equal part of the mapping */
};

static void nc_put_use_counts(struct seq_file *file, const void *row)
{
	const struct nc_use_counts *counts = row;
	unsigned int i;

	BUILD_BUG_ON(sizeof(*counts) > NC_MAX_COUNTS * sizeof(u64));
	NC_USE_COUNTS(NC_PUT_COUNT)
	for (i = 0; i < NC_PARTS; i++)
		if (counts->parts[i])
			seq_printf(file, " part%u=%u", i, counts->parts[i]);
}

struct nc_site_table nc_uses __read_mostly = { "use", sizeof(struct nc_use_counts), nc_put_use_counts };

/* Adds @pages to one counter of another @node's row. */
static noinline void nc_add_to_node(struct nc_site_key key, int node, size_t offset, u64 pages)
{
	struct nc_use_counts counts = {};

	*(u64 *)((void *)&counts + offset) = pages;
	key.node = node;
	nc_site_add(&nc_uses, &key, &counts);
}

#define nc_add_at(key, node, member, pages) \
	nc_add_to_node(*(key), node, offsetof(struct nc_use_counts, member), pages)

static void nc_count_hint(const struct nc_site_key *key, struct nc_use_counts *counts,
			  const struct nc_event *event)
{
	struct nc_user last = nc_last_user(&key->area, event->fault.address, event->pages, key->node);
	u64 pages = max_t(u64, event->pages, NC_BLOCK_PAGES);

	counts->pages = pages;
	counts->local_pages = event->fault.local ? pages : 0;
	if (event->fault.moved_pages) {
		counts->move_samples = 1;
		nc_add_at(key, event->src, left_pages, pages);
		if (event->dst == key->node)
			counts->arrived_pages = pages;
		else
			nc_add_at(key, event->dst, arrived_pages, pages);
	}
	if (!last.tid)
		return;
	if (last.node == key->node) {
		counts->again_pages = pages;
	} else if (last.tid == current->pid) {
		counts->followed_pages = pages;
	} else {
		counts->taken_pages = pages;
		nc_add_at(key, last.node, given_pages, pages);
	}
}

/* Only an anonymous page is sure to be new, and so to have been meant for any node. */
static void nc_count_fill(const struct nc_site_key *key, struct nc_use_counts *counts,
			  const struct nc_event *event, struct nc_mapped mapped)
{
	int node = page_to_nid(mapped.head), meant_node = nc_own_policy().meant_node;
	/* The page may have been freed meanwhile. */
	unsigned int order = mapped.anonymous || mapped.huge ? data_race(compound_order(mapped.head)) : 0;
	u64 pages = BIT(min_t(unsigned int, order, PMD_SHIFT - PAGE_SHIFT));

	counts->pages = nc_is_tracked(event) ? pages : nc_scale(event, pages);
	counts->local_pages = node == key->node ? counts->pages : 0;
	if (mapped.anonymous && !key->area.policy && meant_node != NUMA_NO_NODE && node != meant_node &&
	    numa_node_id() == key->node)
		nc_add_at(key, meant_node, spilled_pages, counts->pages);
}

static bool nc_is_fill(const struct nc_fault_record *fault)
{
	return fault->class == NC_THP_ALLOC || fault->kind == NC_ANON || fault->kind == NC_HUGETLB ||
	       (fault->kind == NC_FILE && fault->shared);
}

/*
 * For a fault that is drawn or tracked. Time comes from the drawn ones, and pages from the tracked;
 * but base pages are filled untracked. It runs in the fault's thread, with preemption off.
 */
void nc_note_use(const struct nc_event *event)
{
	const struct nc_fault_record *fault = &event->fault;
	bool fill = nc_is_fill(fault), tracked = nc_is_tracked(event);
	struct nc_site_key key = nc_own_site_key();
	struct nc_use_counts counts = {};
	struct nc_mapped mapped = {};
	unsigned long size;

	if (!fill && !nc_is_hint(event) && fault->class != NC_FOLLOWUP)
		return;
	nc_find_data(&key.area, fault->address);
	size = key.area.end - key.area.start;
	if (size < NC_MIN_AREA)
		return;
	if (fill)
		mapped = nc_mapped_at(fault->address);
	/* Another thread had just mapped it. */
	if (mapped.huge && fault->kind == NC_ANON)
		return;
	key.class = fill ? "fill" : "hint";
	key.node = fault->node;
	key.huge = fill ? mapped.huge : event->pages >= BIT(PMD_SHIFT - PAGE_SHIFT);
	counts.total_ns = event->weight_ns ? nc_scale(event, nc_event_cost(event)) : 0;
	counts.samples = fill ? !!mapped.head : tracked;
	counts.parts[(fault->address - key.area.start) / (size / NC_PARTS) % NC_PARTS] = counts.samples;
	if (counts.samples && fill)
		nc_count_fill(&key, &counts, event, mapped);
	else if (counts.samples)
		nc_count_hint(&key, &counts, event);
	nc_site_add(&nc_uses, &key, &counts);
}
