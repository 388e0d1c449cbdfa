// SPDX-License-Identifier: GPL-2.0
/* Prints the measured costs beside the firmware's distances, as text or as JSON. */
#include "core/render/grid.h"
#include "core/render/json.h"
#include "nodes/nodes.h"

/* A node lists its distances in the order of the nodes. Returns 0 if it has no such list. */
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
static void print_omissions(const struct output *out, const struct node_results *results)
{
	for_each(omission, results->omissions, results->nr_omissions) {
		char *nodes __free = NULL;
		bool first = true;

		for_each(other, results->omissions, results->nr_omissions) {
			if (!same(other->part, omission->part) ||
			    !same(other->why.s, omission->why.s))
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

void nodes_print_text(const struct output *out, const struct node_results *results)
{
	const struct snapshot *machine = &results->machine;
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
		    text_bytes(results->min_buffer_bytes).s, !results->cache_bytes ? "" :
		    phrase(", and a node's CPUs have up to %s of cache",
			   text_bytes(results->cache_bytes).s).s,
		    !results->checked_pages ? "" :
		    phrase(" Of %llu pages checked, %llu were on another node.",
			   results->checked_pages, results->stray_pages).s);
	print_omissions(out, results);
	if (ROWS(machine, node) > 1)
		output_wrap(out, "For a report's break-even, save these with --json -o FILE, and give the report --nodes FILE.");
}

void nodes_print_json(const struct output *out, const struct node_results *results)
{
	struct json_object *document = json_document(), *array, *object;

	json_add_machine(document, &results->machine);
	array = json_add_array(document, "pairs");
	for_each_row(cost, &results->machine, node_cost) {
		u64 distance = distance_of(&results->machine, cost);

		object = json_add(array, NULL, json_row(TABLE_node_cost, cost, ALL_MEASURED));
		json_add_if(object, "distance", distance, distance);
	}
	array = json_add_array(document, "omitted");
	for_each(omission, results->omissions, results->nr_omissions) {
		object = json_add_object(array, NULL);
		json_add_u64(object, "node", omission->node);
		json_add_text(object, "part", omission->part);
		json_add_text(object, "why", omission->why.s);
	}
	json_add_u64(document, "min_buffer_bytes", results->min_buffer_bytes);
	json_add_if(document, "cache_bytes", results->cache_bytes, results->cache_bytes);
	json_add_u64(document, "checked_pages", results->checked_pages);
	json_add_u64(document, "stray_pages", results->stray_pages);
	json_print(out, document);
}
