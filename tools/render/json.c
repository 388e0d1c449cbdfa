// SPDX-License-Identifier: GPL-2.0
/* JSON for values and rows. */
#include <math.h>

#include "render/json.h"

struct json_object *json_document(void)
{
	struct json_object *document = must(json_object_new_object());

	json_add_u64(document, "format", JSON_FORMAT);
	return document;
}

/* Without a @key, @parent is an array. A NULL @value is null. */
struct json_object *json_add(struct json_object *parent, const char *key, struct json_object *value)
{
	if (key)
		json_object_object_add(parent, key, value);
	else
		json_object_array_add(parent, value);
	return value;
}

struct json_object *json_add_object(struct json_object *parent, const char *key)
{
	return json_add(parent, key, must(json_object_new_object()));
}

struct json_object *json_add_array(struct json_object *parent, const char *key)
{
	return json_add(parent, key, must(json_object_new_array()));
}

void json_add_u64(struct json_object *parent, const char *key, u64 value)
{
	json_add(parent, key, must(json_object_new_uint64(value)));
}

void json_add_real(struct json_object *parent, const char *key, double value)
{
	json_add(parent, key,
		 isfinite(value) ? must(json_object_new_double_s(value, fmt("%.12g", value))) :
				   NULL);
}

void json_add_bool(struct json_object *parent, const char *key, bool value)
{
	json_add(parent, key, must(json_object_new_boolean(value)));
}

void json_add_text(struct json_object *parent, const char *key, const char *text)
{
	json_add(parent, key,
		 text ? must(json_object_new_string(text_escape(text, TEXT_DATA))) : NULL);
}

static void add_hist(struct json_object *object, const struct hist *hist)
{
	struct json_object *buckets;

	json_add_u64(object, "p50_ns", hist_percentile(hist, 50));
	json_add_u64(object, "p99_ns", hist_percentile(hist, 99));
	json_add_u64(object, "max_ns", hist_max(hist));
	buckets = json_add_array(object, "buckets");
	for (int i = 0; i < NC_BUCKETS; i++) {
		struct json_object *bucket;

		if (!hist->buckets[i])
			continue;
		bucket = json_add_object(buckets, NULL);
		json_add_u64(bucket, "from_ns", nc_bucket_start(i));
		json_add_u64(bucket, "to_ns", nc_bucket_start(i + 1));
		json_add_u64(bucket, "count", hist->buckets[i]);
	}
}

struct json_object *json_row(enum table_id table, const void *row)
{
	struct json_object *object = must(json_object_new_object());

	for_each_field(field, table) {
		const void *value = field_in(field, row);

		if (field->type == TYPE_HIST)
			add_hist(object, value);
		else if (field->type == TYPE_TEXT)
			json_add_text(object, field->name, value);
		else if (field->type == TYPE_S64)
			json_add(object, field->name,
				 must(json_object_new_int64(*(const s64 *)value)));
		else
			json_add_u64(object, field->name, *(const u64 *)value);
	}
	return object;
}

/* An array of rows; or, for a table without keys, its one row. */
struct json_object *json_table(const struct snapshot *window, enum table_id table)
{
	struct json_object *array;

	if (schema_of(table)->fields->role != KEY)
		return json_row(table, snapshot_get(window, table, ""));
	array = must(json_object_new_array());
	for (size_t i = 0; i < window->tables[table].count; i++)
		json_add(array, NULL, json_row(table, window->tables[table].rows[i]));
	return array;
}

void json_add_machine(struct json_object *parent, const struct snapshot *window)
{
	json_add(json_add(parent, "machine", json_table(window, TABLE_machine)), "nodes",
		 json_table(window, TABLE_node));
}

void json_add_findings(struct json_object *parent, const struct findings *findings)
{
	struct json_object *array = json_add_array(parent, "findings");

	for (size_t i = 0; i < findings->count; i++) {
		struct json_object *object = json_add_object(array, NULL);

		json_add_text(object, "id", findings->items[i].id);
		json_add_text(object, "text", findings->items[i].text);
	}
}

/* On one line, so that intervals make a JSON Lines stream. Frees @document. */
void json_print(const struct output *out, struct json_object *document)
{
	fprintf(out->file, "%s\n",
		json_object_to_json_string_ext(document, JSON_C_TO_STRING_NOSLASHESCAPE));
	json_object_put(document);
}
