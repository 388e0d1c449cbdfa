// SPDX-License-Identifier: GPL-2.0
/* Node costs, beside the firmware's distances, as text and as JSON. */
#include "core/render/grid.h"
#include "core/render/json.h"
#include "core/render/render.h"

/* A node lists its distances in the order of the nodes. 0 if it has no such list. */
static u64 distance_of(const struct snapshot *machine, const struct node_cost_row *cost)
{
	const char *text = GET(machine, node, cost->cpu_node)->distances;
	char *end;

	for_each_row(node, machine, node) {
		u64 distance = strtoull(text, &end, 10);

		if (node->id == cost->memory_node)
			return distance;
		text = end;
	}
	return 0;
}

/* One line for all nodes with the same reason. */
static void print_omissions(const struct output *out, const struct survey *survey)
{
	for_each(omission, survey->omissions, survey->nr_omissions) {
		char *nodes __free = NULL;
		bool first = true;

		for_each(other, survey->omissions, survey->nr_omissions) {
			if (!same(other->part, omission->part) || !same(other->why.s, omission->why.s))
				continue;
			first &= other >= omission;
			append(&nodes, ", ", "%lld", other->node);
		}
		if (first)
			output_wrap(out, "Not measured: the %s of node %s (%s).",
				    same(omission->part, "cpus") ? "CPUs" : "memory", nodes,
				    omission->why.s);
	}
}

void render_survey(const struct output *out, const struct survey *survey)
{
	const struct snapshot *machine = &survey->machine;
	struct grid grid = { out };

	output_wrap(out, "%s", describe_machine(machine).s);
	for_each_row(cost, machine, node_cost) {
		u64 local_ns = GET(machine, node_cost, cost->cpu_node, cost->cpu_node)->latency_ns;
		u64 distance = distance_of(machine, cost);

		grid_cell(&grid, "CPUS", "node %lld", cost->cpu_node);
		grid_cell(&grid, "MEMORY", "node %lld", cost->memory_node);
		grid_cell(&grid, ">DISTANCE", "%s", distance ? text_count(distance).s : "-");
		grid_cell(&grid, ">MEASURED", "%s", !local_ns ? "-" :
			  phrase("%.0f", 10.0 * cost->latency_ns / local_ns).s);
		grid_cell(&grid, ">LATENCY", "%lluns", cost->latency_ns);
		grid_cell(&grid, ">SPREAD", "%lluns", cost->spread_ns);
		grid_cell(&grid, ">GB/s", "%.2f", cost->bytes_per_s / 1e9);
	}
	grid_print(&grid);
	output_wrap(out, "\nDISTANCE is the firmware's; MEASURED is the latency on its scale, where local is 10. Each node's buffer had at least %s%s.%s",
		    text_bytes(survey->min_buffer_bytes).s, !survey->cache_bytes ? "" :
		    phrase(", and a node's CPUs have up to %s of cache",
			   text_bytes(survey->cache_bytes).s).s,
		    !survey->checked_pages ? "" :
		    phrase(" Of %llu pages checked, %llu were on another node.",
			   survey->checked_pages, survey->stray_pages).s);
	print_omissions(out, survey);
	if (ROWS(machine, node) > 1)
		output_wrap(out, "For a report's break-even, save these with --json -o FILE, and give the report --nodes FILE.");
}

void render_survey_json(const struct output *out, const struct survey *survey)
{
	struct json_object *document = json_document(), *array, *object;

	json_add_machine(document, &survey->machine);
	array = json_add_array(document, "pairs");
	for_each_row(cost, &survey->machine, node_cost) {
		u64 distance = distance_of(&survey->machine, cost);

		object = json_add(array, NULL, json_row(TABLE_node_cost, cost, ALL_MEASURED));
		json_add_if(object, "distance", distance, distance);
	}
	array = json_add_array(document, "omitted");
	for_each(omission, survey->omissions, survey->nr_omissions) {
		object = json_add_object(array, NULL);
		json_add_u64(object, "node", omission->node);
		json_add_text(object, "part", omission->part);
		json_add_text(object, "why", omission->why.s);
	}
	json_add_u64(document, "min_buffer_bytes", survey->min_buffer_bytes);
	json_add_if(document, "cache_bytes", survey->cache_bytes, survey->cache_bytes);
	json_add_u64(document, "checked_pages", survey->checked_pages);
	json_add_u64(document, "stray_pages", survey->stray_pages);
	json_print(out, document);
}
