// SPDX-License-Identifier: GPL-2.0
/* Finds, from the module's looks, the memory of busy processes that the scanner has not reached. */
#include "uses/uses.h"

/* One look may have come just before the mapping's turn. */
#define ENOUGH_LOOKS 2
/* Those with most stranded memory come first. */
#define JUDGED_PROCESSES 64

const struct obstacle_words obstacles[] = {
	[WHY_UNKNOWN] = { "unknown", "memory", "its turn may not have come" },
	[WHY_PID_INACTIVE] = { "pid_inactive", "memory", "it passes over old mappings" },
	[WHY_PINNED] = { "pinned", "pinned memory", "it skips pinned pages" },
	[WHY_SHARED] = { "shared", "shared memory", "in most kernels it skips shared memory" },
	[WHY_HUGETLB] = { "hugetlb", "hugetlb memory", "it skips hugetlb pages" },
	[WHY_FILE] = { "file", "mapped files", "it skips dirty pages of files" },
};

#define LOOK(site) ((const struct look_row *)(const void *)(site)->row)

/* All that is known of one process's mapping. */
struct looked {
	struct look_row sum;
	struct nodes nodes;	/* with stranded pages */
	u64 hinted_pages, remote_pages;
};

/* Whether another busy process maps it from another node, in which case no node is right for it. */
static bool is_used_elsewhere(const struct snapshot *window, const struct site_row *own, const struct nodes *busy)
{
	return own->file_id && sum_rows(row, window, look, samples, row->file_id == own->file_id &&
					row->pid != own->pid && !busy->has[row->node % NC_MAX_NODES]);
}

static struct looked add_looks(const struct snapshot *window, const struct site_group *looks,
			       const struct snapshot *uses, u64 busy_nodes)
{
	struct nodes busy = nodes_of_mask(busy_nodes);
	bool shared = is_used_elsewhere(window, looks->row, &busy), on_one_node = !(busy_nodes & (busy_nodes - 1));
	struct looked looked = {};

	for_each(site, looks->sites, looks->count) {
		struct look_row row = *LOOK(site);

		/* The process may have come back to its memory since. */
		if (shared || (on_one_node && busy.has[row.node % NC_MAX_NODES]) || holds_cold_pages(window, (s64)row.node))
			row.stranded_pages = 0;
		looked.nodes.has[row.node % NC_MAX_NODES] |= row.stranded_pages > 0;
		row_add(TABLE_look, &looked.sum, &row);
	}
	for_each_row(use, uses, use) {
		if (!is_in_area((const void *)use, looks->sites) || !is_hint((const void *)use))
			continue;
		looked.hinted_pages += use->pages;
		looked.remote_pages += minus(use->pages, use->local_pages);
	}
	return looked;
}

static enum obstacle why_unreached(const struct look_row *sum, const struct process_row *process)
{
	if (same(sum->kind, "hugetlb"))
		return WHY_HUGETLB;
	if (same(sum->mapping, "shared"))
		return WHY_SHARED;
	if (sum->pinned_pages > sum->unmarked_pages / 2)
		return WHY_PINNED;
	if (same(sum->mapping, "file"))
		return WHY_FILE;
	return process->skips_pid_inactive ? WHY_PID_INACTIVE : WHY_UNKNOWN;
}

/* Those that stayed away from their threads for a good part of the time, and not for want of hint faults. */
static u64 stranded_pages(const struct looked *looked)
{
	const struct look_row *sum = &looked->sum;
	u64 pages = sum->stranded_pages / MAX(sum->stranded_looks, 1);

	return sum->stranded_looks >= MAX(ENOUGH_LOOKS, sum->samples / 4) && looked->remote_pages < pages / 2 ? pages : 0;
}

static void add_mapping(struct unreached *item, const struct looked *looked, const struct site *area, u64 page_size)
{
	const struct look_row *sum = &looked->sum;
	u64 stranded = stranded_pages(looked);

	if (sum->samples < ENOUGH_LOOKS ||
	    (!stranded && (looked->hinted_pages || sum->unmarked_pages < sum->pages / 10 * 9)))
		return;
	item->mappings++;
	item->bytes += MAX(sum->unmarked_pages / sum->samples, stranded) * page_size;
	item->stranded_bytes += stranded * page_size;
	for (int node = 0; stranded && node < NC_MAX_NODES; node++)
		item->nodes.has[node] |= looked->nodes.has[node];
	if (!item->largest.row || area->size > item->largest.size)
		item->largest = *area;
}

/* The uses in @window are sorted by pid. */
static void add_process(const struct snapshot *window, const struct site_group *looks, struct unreached **list,
			size_t *count)
{
	struct site_list areas __sites = sites_within(looks, BY_AREA);
	struct snapshot uses = snapshot_where(window, TABLE_use, "pid", looks->row->pid);
	const struct process_row *process = latest_row_of(window, looks->row->pid);
	u64 page_size = GET(window, machine)->page_size, resident_bytes = 0;
	struct unreached items[NR_OBSTACLES] = {};

	for_each_group(area, areas) {
		struct looked looked = add_looks(window, area, &uses, process->busy_nodes);

		add_mapping(&items[why_unreached(&looked.sum, process)], &looked, area->sites, page_size);
		resident_bytes += looked.sum.pages / MAX(looked.sum.samples, 1) * page_size;
	}
	for_each_in(item, items) {
		/* The process may be allowed no nearer memory; and a small part of its memory is noise. */
		if (!(process->busy_nodes & process->cpuset_nodes) ||
		    item->stranded_bytes < MAX(MIN_USE_BYTES, resident_bytes / 10)) {
			item->stranded_bytes = 0;
			item->nodes = (struct nodes) {};
		}
		item->process = process;
		item->why = (enum obstacle)(item - items);
		if (process->pid && item->bytes >= MIN_USE_BYTES)
			*push(*list, *count) = *item;
	}
}

/* Returns their number. The largest come first, and the caller frees the @list. */
size_t find_unreached(const struct snapshot *window, struct unreached **list)
{
	struct site_list processes __sites = sites_in(window, TABLE_look, BY_PID);
	struct snapshot by_pid = *window;
	size_t count = 0;

	if (!processes.count || !mode_has(window, MODE_NORMAL))
		return 0;
	by_pid.tables[TABLE_use] = snapshot_sorted(window, TABLE_use, "pid");
	for_each_group(process, processes)
		for_each(site, process->sites, process->count)
			process->ns += LOOK(site)->stranded_pages + LOOK(site)->unmarked_pages / 16;
	SORT_BY(processes.groups, processes.count, ns);
	for_each(process, processes.groups, MIN(processes.count, JUDGED_PROCESSES))
		add_process(&by_pid, process, list, &count);
	free(by_pid.tables[TABLE_use].rows);
	if (count)
		SORT_BY(*list, count, bytes);
	return count;
}
