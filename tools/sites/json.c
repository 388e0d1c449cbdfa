// SPDX-License-Identifier: GPL-2.0
/* The three tables of sites, as JSON. docs/reference.md is their contract. */
#include "sites/sites.h"

static void add_file(struct json_object *object, const char *path)
{
	json_add_text(object, "file", file_name(path));
	json_add_text(object, "path", path);
}

/* An array with an object for each group within @group, which @add completes. */
static void add_parts(struct json_object *object, const char *key, const struct site_group *group,
		      unsigned int keys, void (*add)(struct json_object *part, const struct site_row *row))
{
	struct site_list parts __sites = sites_within(group, keys);
	struct json_object *array = json_add_array(object, key);

	for_each_group(part, parts) {
		struct json_object *item = json_add_object(array, NULL);

		add(item, part->row);
		json_add_u64(item, "count", part->cost.count);
		json_add_u64(item, "total_ns", part->ns);
	}
}

static void add_process(struct json_object *object, const struct site_row *row)
{
	json_add_u64(object, "pid", row->pid);
	json_add_text(object, "comm", row->comm);
}

static void add_class(struct json_object *object, const struct site_row *row)
{
	json_add_text(object, "class", row->class);
	json_add_text(object, "kind", row->kind);
}

static void add_node(struct json_object *object, const struct site_row *row)
{
	json_add_u64(object, "node", row->node);
}

/* Says which mapping it is, as its dearest process has it. */
void json_add_area(struct json_object *object, const struct site_group *area)
{
	struct site_list processes __sites = sites_within(area, BY_PID);
	const struct site_row *row = processes.groups->row;
	const struct site *site = area->sites;

	add_process(object, row);
	json_add_text(object, "mapping", row->mapping);
	add_file(object, row->path);
	json_add_u64(object, "start", row->file_id ? row->start : site->start);
	json_add_u64(object, "end", row->file_id ? row->end : site->start + site->size);
	json_add_if(object, "size_bytes", site->size, site->size);
	json_add_text(object, "own_policy", row->policy);
}

static void add_mapping(struct json_object *object, const struct site_group *group)
{
	u64 huge_ns = 0;

	for_each(each, group->sites, group->count)
		huge_ns += each->row->huge ? each->row->total_ns : 0;
	json_add_area(object, group);
	json_add_u64(object, "huge_ns", huge_ns);
	add_parts(object, "processes", group, BY_PID, add_process);
	add_parts(object, "classes", group, BY_CLASS, add_class);
	add_parts(object, "nodes", group, BY_NODE, add_node);
}

static void add_code(struct json_object *object, const struct site_group *group)
{
	add_process(object, group->row);
	add_file(object, group->row->code_file);
	json_add_u64(object, "offset", group->row->code_offset);
	json_add_text(object, "symbol", group->row->symbol);
}

static void add_sleep(struct json_object *object, const struct site_group *group)
{
	add_process(object, group->row);
	json_add_text(object, "symbol", group->row->slept_in);
}

static const struct {
	const char *key;
	unsigned int keys;
	u64 needs;
	void (*add)(struct json_object *object, const struct site_group *group);
} tables[] = {
	{ "mappings", BY_AREA | WITH_MAPPING, FIGURE_SITES | FIGURE_FAULT_PAYERS, add_mapping },
	{ "code_sites", BY_PID | BY_COMM | BY_OFFSET | WITH_CODE, FIGURE_SITES, add_code },
	{ "kernel_sites", BY_PID | BY_COMM | BY_SLEEP | WITH_SLEEP, FIGURE_SITES | FIGURE_COST, add_sleep },
};

void json_add_sites(struct json_object *document, const struct report *report)
{
	const struct summary *sum = &report->summary;
	struct json_object *sample = has(sum, FIGURE_SITES) ? json_add_object(document, "site_sample") :
							      json_add(document, "site_sample", NULL);

	if (sample) {
		json_add_u64(sample, "samples", sum_rows(row, &report->window, site, samples, true));
		json_add_u64(sample, "total_ns", sampled_ns(report));
	}
	for_each_in(table, tables) {
		struct site_list list __sites = sites_by(&report->window, table->keys);
		struct json_object *array;
		u64 covered_ns = 0;

		if (!has(sum, table->needs)) {
			json_add(document, table->key, NULL);
			continue;
		}
		array = json_add_array(document, table->key);
		for_each_group(group, list) {
			struct json_object *object = json_row(TABLE_site_cost, &group->cost, sum->measured);

			table->add(object, group);
			json_add_u64(object, "total_ns", group->ns);
			json_add_u64(object, "error_ns", site_error_ns(group));
			json_add(array, NULL, json_seal(object));
			covered_ns += group->ns;
		}
		json_add_u64(sample, phrase("%s_ns", table->key).s, covered_ns);
	}
}
