// SPDX-License-Identifier: GPL-2.0
/* Reads the JSON of numacost nodes, and checks that it is of the same machine. */
#include <json.h>

#include "lines/lines.h"
#include "nodes/nodes.h"

#define REMEDY "; make one with: numacost nodes --json -o FILE"
#define MAX_FIGURE 1e15

static size_t length_of(struct json_object *array)
{
	return json_object_is_type(array, json_type_array) ? json_object_array_length(array) : 0;
}

/* Returns NAN unless @key has a number from 0 to @max. */
static double number_in(struct json_object *object, const char *key, double max)
{
	struct json_object *value = json_object_object_get(object, key);
	double number = json_object_get_double(value);

	if (!json_object_is_type(value, json_type_int) &&
	    !json_object_is_type(value, json_type_double))
		return NAN;
	return number >= 0 && number <= max ? round(number) : NAN;
}

static struct error *parse_pair(const char *path, struct json_object *pair, struct snapshot *costs)
{
	double cpus = number_in(pair, "cpu_node", MAX_NODES - 1);
	double memory = number_in(pair, "memory_node", MAX_NODES - 1);
	double latency = number_in(pair, "latency_ns", MAX_FIGURE);
	struct node_cost_row row;

	if (isnan(cpus + memory) || !(latency >= 1))
		return error_new("%s: pair %zu needs a cpu_node, a memory_node and a latency_ns above 0",
				 path, ROWS(costs, node_cost) + 1);
	row = (struct node_cost_row) {
		(s64)cpus, (s64)memory, (u64)latency,
		(u64)fmax(number_in(pair, "spread_ns", MAX_FIGURE), 0),
		(u64)fmax(number_in(pair, "bytes_per_s", MAX_FIGURE), 0),
	};
	if (snapshot_find(costs, TABLE_node_cost, &row))
		return error_new("%s: the pair of nodes %lld and %lld is given twice", path,
				 row.cpu_node, row.memory_node);
	snapshot_put(costs, TABLE_node_cost, &row);
	return NULL;
}

static void parse_node(struct json_object *node, struct snapshot *costs)
{
	struct node_row row = { (s64)fmax(number_in(node, "id", MAX_NODES - 1), 0) };

	COPY(row.distances, json_object_get_string(json_object_object_get(node, "distances")) ?: "");
	snapshot_put(costs, TABLE_node, &row);
}

/* A file that is written by hand needs only its pairs. */
struct error *node_costs_load(const char *path, struct snapshot *costs)
{
	char *text __free = NULL;
	struct json_object *document, *pairs, *nodes;
	enum json_tokener_error problem;
	struct error *error = lines_read_all(path, &text);

	if (error)
		return error;
	document = json_tokener_parse_verbose(text, &problem);
	pairs = json_object_object_get(document, "pairs");
	nodes = json_object_object_get(json_object_object_get(document, "machine"), "nodes");
	if (problem != json_tokener_success)
		error = error_new("%s is no JSON (%s)" REMEDY, path, json_tokener_error_desc(problem));
	else if (!length_of(pairs))
		error = error_new("%s holds no pairs of nodes" REMEDY, path);
	for (size_t i = 0; !error && i < length_of(pairs); i++)
		error = parse_pair(path, json_object_array_get_idx(pairs, i), costs);
	for (size_t i = 0; i < length_of(nodes); i++)
		parse_node(json_object_array_get_idx(nodes, i), costs);
	json_object_put(document);
	return error;
}

/* CPUs and memory come and go, but a machine keeps its nodes and their distances. */
static bool same_nodes(const struct snapshot *costs, const struct snapshot *window)
{
	for_each_row(row, costs, node_cost)
		if (!snapshot_find(window, TABLE_node, &(struct node_row) { row->cpu_node }) ||
		    !snapshot_find(window, TABLE_node, &(struct node_row) { row->memory_node }))
			return false;
	for_each_row(row, costs, node)
		if (!same(row->distances, GET(window, node, row->id)->distances))
			return false;
	return true;
}

/* Puts @costs in place of any that @window has. */
struct error *node_costs_attach(const struct snapshot *costs, struct snapshot *window)
{
	if (!same_nodes(costs, window))
		return error_new("--nodes has the costs of another machine: its nodes or their distances are not these");
	snapshot_clear(window, TABLE_node_cost);
	snapshot_add_table(window, costs, TABLE_node_cost);
	return NULL;
}
