// SPDX-License-Identifier: GPL-2.0
/* Reads the nodes' state with each sample, and shows it. */
#include "core/collect/system.h"
#include "memory/memory.h"

#define LISTED_NODES 12

DEFINE_TABLES(MEMORY_TABLES)

static void sample(struct snapshot *now, const struct snapshot *before)
{
	bool kernel_counts = !system_setting_is("/proc/sys/vm/numa_stat", "0");

	for_each_row(node, now, node) {
		char *info __free = system_read(phrase(PATH_NODES "/node%lld/meminfo", node->id).s);
		char *stats __free = system_read(phrase(PATH_NODES "/node%lld/numastat", node->id).s);

		if (info && node->memory_bytes)
			snapshot_put(now, TABLE_node_memory, &(struct node_memory_row) {
				node->id, 1024 * number_after(info, "MemFree:"), 1024 * number_after(info, "FilePages:"),
				1024 * number_after(info, " Shmem:"), number_after(stats, "numa_foreign"),
				number_after(stats, "numa_miss"), stats && kernel_counts,
			});
	}
	/* The kernel counts that with the direct reclaim of a machine that is short of memory. */
	if (nodes_reclaim(now))
		snapshot_put(now, TABLE_zone_reclaim,
			     &(struct zone_reclaim_row) { system_number("/proc/vmstat", "\npgsteal_direct ") });
}

/* The kernel counts from its boot, so a window that runs from the module's load has no counts. */
static void subtract(struct snapshot *window, const struct snapshot *before, const struct snapshot *after)
{
	for_each_row(now, after, node_memory) {
		const struct node_memory_row *then = snapshot_find(before, TABLE_node_memory, now);
		struct node_memory_row *row = snapshot_put(window, TABLE_node_memory, now);

		row_subtract(TABLE_node_memory, row, then ?: now);
		row->counted = then && now->counted;
	}
	if (ROWS(before, zone_reclaim) && ROWS(after, zone_reclaim))
		row_subtract(TABLE_zone_reclaim, snapshot_put(window, TABLE_zone_reclaim, GET(after, zone_reclaim)),
			     GET(before, zone_reclaim));
}

static void add(struct report *report, const struct snapshot *window, bool skipped)
{
	for_each_row(now, window, node_memory) {
		const struct node_memory_row *sum = snapshot_find(&report->window, TABLE_node_memory, now);
		bool fullest = !sum || now->free_bytes <= sum->least_free_bytes;
		struct node_memory_row row = *now;

		row.least_free_bytes = fullest ? now->free_bytes : sum->least_free_bytes;
		row.cache_bytes = fullest ? minus(now->file_bytes, now->shmem_bytes) : sum->cache_bytes;
		if (!skipped)
			snapshot_add_row(&report->window, TABLE_node_memory, &row);
	}
}

static const struct snapshot *machine_of(const struct report *report)
{
	return report->whole ? &report->whole->window : &report->window;
}

/* The kernel counts a folio of any size as one, so these cannot be given in bytes. */
static void put_spills(struct grid *grid, const char *heading, const struct node_memory_row *row, u64 folios)
{
	grid_cell(grid, heading, "%s", row->counted ? text_count(folios).s : "-");
}

static void render_nodes(const struct view *view)
{
	const struct snapshot *machine = machine_of(view->report);
	size_t listed = 0;

	for_each_row(row, machine, node_memory) {
		if (ROWS(machine, node_memory) < 2 || (listed++ >= LISTED_NODES && !row->spilled_pages))
			continue;
		grid_cell(view->grid, "THE MACHINE'S MEMORY", "node %lld", row->node);
		grid_cell(view->grid, ">FREE", "%s", text_bytes(row->free_bytes).s);
		grid_cell(view->grid, ">AT LEAST", "%s", text_bytes(row->least_free_bytes).s);
		grid_cell(view->grid, ">PAGE CACHE", "%s", text_bytes(row->file_bytes).s);
		put_spills(view->grid, ">SPILLS OUT", row, row->spilled_pages);
		put_spills(view->grid, ">SPILLS IN", row, row->received_pages);
	}
}

static void add_json(struct json_object *document, const struct report *report)
{
	const struct snapshot *machine = machine_of(report);
	struct json_object *array = json_add_array_if(document, "node_memory", ROWS(machine, node_memory));

	for_each_row(row, machine, node_memory) {
		struct json_object *object = json_add(array, NULL, json_row(TABLE_node_memory, row, ALL_MEASURED));

		json_add_if(object, "spilled_pages", row->counted, row->spilled_pages);
		json_add_if(object, "received_pages", row->counted, row->received_pages);
	}
}

const struct subject memory_subject = {
	.sections = {
		{ CHAPTER_OUTCOMES, render_nodes, .json = add_json },
	},
	.sample = sample,
	.subtract = subtract,
	.add = add,
};
