// SPDX-License-Identifier: GPL-2.0
/* The three tables of sites, as JSON. docs/reference.md is their contract. */
#include "sites/sites.h"

static void add_file(struct json_object *object, const char *path)
{
	json_add_text(object, "file", file_name(path));
	json_add_text(object, "path", path);
}

/* What the sites of a group by those @keys have in common, as its @row has it. */
static void add_keys(struct json_object *object, const struct site_row *row, unsigned int keys)
{
	if (keys & BY_PID) {
		json_add_u64(object, "pid", row->pid);
		json_add_text(object, "comm", row->comm);
	}
	if (keys & BY_CLASS) {
		json_add_text(object, "class", row->class);
		json_add_text(object, "kind", row->kind);
	}
	if (keys & BY_NODE)
		json_add_u64(object, "node", row->node);
	if (keys & BY_OFFSET) {
		add_file(object, row->code_file);
		json_add_u64(object, "offset", row->code_offset);
	}
	if (keys & (BY_OFFSET | BY_SLEEP))
		json_add_text(object, "symbol", keys & BY_SLEEP ? row->slept_in : row->symbol);
}

/* An array with an object for each group within @group. */
static void add_parts(struct json_object *object, const char *key, const struct site_group *group, unsigned int keys)
{
	struct site_list parts __sites = sites_within(group, keys);
	struct json_object *array = json_add_array(object, key);

	for_each_group(part, parts) {
		struct json_object *item = json_add_object(array, NULL);

		add_keys(item, part->row, keys);
		json_add_u64(item, "count", part->cost.count);
		json_add_u64(item, "total_ns", part->ns);
	}
}

/* Says which mapping it is, as its dearest process has it. */
void json_add_area(struct json_object *object, const struct site_group *area)
{
	struct site_list processes __sites = sites_within(area, BY_PID);
	const struct site_row *row = processes.groups->row;
	const struct site *site = area->sites;

	add_keys(object, row, BY_PID);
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
	add_parts(object, "processes", group, BY_PID);
	add_parts(object, "classes", group, BY_CLASS);
	add_parts(object, "nodes", group, BY_NODE);
}

static void add_table(struct json_object *document, struct json_object *sample, const struct report *report,
		      const char *key, unsigned int keys, u64 needs)
{
	struct json_object *array = json_add_array_if(document, key, has(&report->summary, FIGURE_SITES | needs));
	struct site_list list __sites = sites_by(&report->window, keys);
	u64 covered_ns = 0;

	if (!array)
		return;
	for_each_group(group, list) {
		struct json_object *object = json_row(TABLE_site_cost, &group->cost, report->summary.measured);

		add_keys(object, group->row, keys);
		if (keys & BY_AREA)
			add_mapping(object, group);
		json_add_u64(object, "total_ns", group->ns);
		json_add_u64(object, "error_ns", site_error_ns(group));
		json_add(array, NULL, json_seal(object));
		covered_ns += group->ns;
	}
	json_add_u64(sample, phrase("%s_ns", key).s, covered_ns);
}

void json_add_sites(struct json_object *document, const struct report *report)
{
	struct json_object *sample = json_add_object_if(document, "site_sample", has(&report->summary, FIGURE_SITES));

	json_add_u64(sample, "samples", sum_rows(row, &report->window, site, samples, true));
	json_add_u64(sample, "total_ns", sampled_ns(report));
	add_table(document, sample, report, "mappings", BY_AREA | WITH_MAPPING, FIGURE_FAULT_PAYERS);
	add_table(document, sample, report, "code_sites", BY_PID | BY_COMM | BY_OFFSET | WITH_CODE, 0);
	add_table(document, sample, report, "kernel_sites", BY_PID | BY_COMM | BY_SLEEP | WITH_SLEEP, FIGURE_COST);
}
