// SPDX-License-Identifier: GPL-2.0
/* The uses of mappings, and the memory that the scanner has not reached, as text and as JSON. */
#include "uses/uses.h"

#define NODE_COLUMNS 7

static void put_nodes(struct grid *grid, const char *heading, struct nodes nodes)
{
	struct phrase list = list_nodes(nodes);

	grid_name(grid, heading, *list.s ? list.s : "-", NODE_COLUMNS);
}

static void put_use(struct grid *grid, const struct use *use)
{
	const struct use_sum_row *all = &use->all;

	grid_name(grid, "USE BY", use->area->row->comm, 10);
	put_memory(grid, "MEMORY", use->area->sites, 16);
	put_nodes(grid, "FILLED", nodes_with(use, filled_pages));
	put_nodes(grid, "USED", nodes_with(use, pages));
	grid_figure(grid, ">MiB", UNIT_PAGES, all->left_pages);
	put_nodes(grid, "FROM", nodes_with(use, left_pages));
	put_nodes(grid, "TO", nodes_with(use, arrived_pages));
	grid_cell(grid, ">TAKEN", "%s", known_pages(all) ? text_percent(all->taken_pages, known_pages(all)).s : "-");
	grid_cell(grid, ">HUGE", "%s", text_percent(all->huge_pages, MAX(all->pages + all->filled_pages, 1)).s);
	grid_cell(grid, "IT", "%s", verdicts[use->verdict].label);
}

void render_uses(const struct view *view)
{
	struct site_list areas __sites = sites_in(view->window, TABLE_use, BY_AREA);
	u64 samples = 0, ns = 0;
	size_t shown = 0;

	for_each_group(area, areas) {
		struct use use __use = use_of(area);

		if (use.all.samples < ENOUGH_SAMPLES / 3 || (view->out->max_payers && shown == view->out->max_payers))
			continue;
		put_use(view->grid, &use);
		samples += use.all.samples;
		ns += use.all.total_ns;
		shown++;
	}
	if (shown)
		say(view, "The nodes are those that filled it, took its hint faults, and had MiB moved. TAKEN pages were last used by another node's thread. This is from %s samples, which stand for %s.",
		    text_count(samples).s, text_ns(ns).s);
}

void render_unreached(const struct view *view)
{
	struct unreached *list __free = NULL;
	size_t count = find_unreached(view->window, &list);

	for_each(item, list, MIN(count, view->out->max_payers ?: count))
		say(view, "The scanner has not reached about %s MiB of the %s of %s, in %llu mapping%s; %s.%s",
		    text_mib(item->bytes).s, obstacles[item->why].memory, name_process(item->process).s,
		    item->mappings, item->mappings > 1 ? "s" : "", obstacles[item->why].reason,
		    !item->stranded_bytes ? "" : phrase(" About %s MiB lie on %s, away from its threads.",
							text_mib(item->stranded_bytes).s, describe_nodes(item->nodes).s).s);
}

static struct json_object *json_use(const struct use *use)
{
	struct json_object *object = json_row(TABLE_use_sum, &use->all, ALL_MEASURED), *nodes;

	json_add_area(object, use->area);
	json_add_text(object, "verdict", verdicts[use->verdict].name);
	nodes = json_add_array(object, "nodes");
	for_each_node_use(node, use) {
		struct json_object *item = json_add(nodes, NULL, json_row(TABLE_use_sum, &node->sum, ALL_MEASURED));
		struct json_object *parts = json_add_array(item, "parts");

		json_add_u64(item, "node", node->node);
		for_each_in(part, node->parts)
			json_add_u64(parts, NULL, *part);
	}
	return json_seal(object);
}

static void add_unreached(struct json_object *array, const struct snapshot *window)
{
	struct unreached *list __free = NULL;
	size_t count = find_unreached(window, &list);

	for_each(item, list, count) {
		struct json_object *object = json_add_object(array, NULL);

		json_add_u64(object, "pid", item->process->pid);
		json_add_text(object, "comm", item->process->comm);
		json_add_text(object, "why", obstacles[item->why].name);
		json_add_u64(object, "mappings", item->mappings);
		json_add_u64(object, "bytes", item->bytes);
		json_add_u64(object, "stranded_bytes", item->stranded_bytes);
		json_add_text(object, "stranded_nodes", list_nodes(item->nodes).s);
	}
}

void json_add_uses(struct json_object *document, const struct report *report)
{
	struct site_list areas __sites = sites_in(&report->window, TABLE_use, BY_AREA);
	struct json_object *uses = json_add_array_if(document, "mapping_uses", has(&report->summary, FIGURE_USES));

	for_each(area, areas.groups, uses ? areas.count : 0) {
		struct use use __use = use_of(area);

		json_add(uses, NULL, json_use(&use));
	}
	add_unreached(json_add_array_if(document, "unreached", has(&report->summary, FIGURE_USES | FIGURE_SCANS)),
		      &report->window);
}
