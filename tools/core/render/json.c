// SPDX-License-Identifier: GPL-2.0
/* JSON for values and rows. */
#include "core/render/json.h"

/* json-c 0.12 writes a slash as \/, which means the same. */
#ifndef JSON_C_TO_STRING_NOSLASHESCAPE
#define JSON_C_TO_STRING_NOSLASHESCAPE 0
#endif

struct json_object *json_document(void)
{
	struct json_object *document = must(json_object_new_object());

	json_add_u64(document, "format", JSON_FORMAT);
	return document;
}

/* Without a @key, @parent is an array. A NULL @value is null; and a null @parent takes nothing. */
struct json_object *json_add(struct json_object *parent, const char *key, struct json_object *value)
{
	if (!parent)
		json_object_put(value);
	else if (key)
		json_object_object_add(parent, key, value);
	else
		json_object_array_add(parent, value);
	return parent ? value : NULL;
}

/* Null unless it is @known. json-c has unsigned numbers only from 0.14. */
void json_add_if(struct json_object *parent, const char *key, bool known, u64 value)
{
	json_add(parent, key, !known ? NULL :
		 must(value <= INT64_MAX ? json_object_new_int64((s64)value) :
		      json_object_new_double_s((double)value, phrase("%llu", value).s)));
}

void json_add_u64(struct json_object *parent, const char *key, u64 value)
{
	json_add_if(parent, key, true, value);
}

void json_add_real(struct json_object *parent, const char *key, double value)
{
	json_add(parent, key, !isfinite(value) ? NULL :
		 must(json_object_new_double_s(value, phrase("%.12g", value).s)));
}

void json_add_bool(struct json_object *parent, const char *key, bool value)
{
	json_add(parent, key, must(json_object_new_boolean(value)));
}

void json_add_text(struct json_object *parent, const char *key, const char *text)
{
	char *safe __free = text ? text_escape(text, TEXT_DATA) : NULL;

	json_add(parent, key, safe ? must(json_object_new_string(safe)) : NULL);
}

/* In place of any that @object has. */
static void add_percentiles(struct json_object *object, struct latency latency)
{
	for_each_in(at, percentiles) {
		json_add_u64(object, phrase("%s_ns", at->name).s,
			     latency_percentile(&latency, at->percent));
		json_add_bool(object, phrase("%s_sure", at->name).s,
			      percentile_is_sure(&latency, at->percent));
	}
	json_add_u64(object, "max_ns", latency_percentile(&latency, 100));
	json_add_bool(object, "max_sure", !latency.batches);
}

static void add_hist(struct json_object *object, const struct hist *hist, u64 total_ns)
{
	struct json_object *buckets;

	add_percentiles(object, (struct latency) { .total_ns = total_ns, .hist = *hist });
	buckets = json_add_array(object, "buckets");
	for (int i = 0; i < NC_BUCKETS; i++)
		if (hist->buckets[i])
			json_add(buckets, NULL,
				 json_row(TABLE_bucket, &BUCKET(hist, i), ALL_MEASURED));
}

static void add_causes(struct json_object *object, const u64 *ns, u64 measured)
{
	for_each_cause(cause)
		json_add_if(object, causes[cause].field, ns[cause] || measured & FIGURE_CAUSE(cause),
			    ns[cause]);
}

/* A field is null if it needs a figure that was not @measured. */
struct json_object *json_row(enum table_id table, const void *row, u64 measured)
{
	struct json_object *object = must(json_object_new_object());

	for_each_field(field, table) {
		const void *value = field_in(field, row);

		if (field->internal)
			continue;
		if (field->needs & ~measured)
			json_add(object, field->name, NULL);
		else if (field->type == TYPE_HIST)
			add_hist(object, value, field_u64(field - 1, row));
		else if (field->type == TYPE_CAUSES)
			add_causes(json_add_object(object, field->name), value, measured);
		else if (field->type == TYPE_TEXT)
			json_add_text(object, field->name, value);
		else if (field->type == TYPE_REAL)
			json_add_real(object, field->name, *(const double *)value);
		else if (field->type == TYPE_S64)
			json_add(object, field->name,
				 must(json_object_new_int64(*(const s64 *)value)));
		else
			json_add_u64(object, field->name, *(const u64 *)value);
	}
	return object;
}

/* An array of rows; or, for a table without keys, its one row; or null, likewise. */
struct json_object *json_table(const struct snapshot *window, enum table_id table,
			       u64 measured)
{
	struct snapshot totals __cleanup(snapshot_free) = {};
	struct json_object *array;

	if ((schema_of(table)->needs | (schema_of(table)->presence == COUNTS ? FIGURE_DETAIL : 0)) &
	    ~measured ||
	    (schema_of(table)->optional && !window->tables[table].count))
		return NULL;
	if (schema_of(table)->fields->role != KEY)
		return json_row(table, snapshot_get(window, table, ""), measured);
	if (table == TABLE_pair) {
		snapshot_add_table(&totals, window, TABLE_calls);
		snapshot_sum(&totals, window, TABLE_migration, "src,dst");
	}
	array = must(json_object_new_array());
	for_each(row, window->tables[table].rows, window->tables[table].count) {
		struct json_object *object = json_row(table, *row, measured);

		/* A row alone does not tell whether its folios moved in batches. */
		if (table == TABLE_latency)
			add_percentiles(object, latency_of_reason(window, *row));
		if (table == TABLE_pair)
			add_percentiles(object, latency_of_pair(window, &totals, *row));
		json_add(array, NULL, json_seal(object));
	}
	return array;
}

void json_add_machine(struct json_object *parent, const struct snapshot *window)
{
	json_add(json_add(parent, "machine", json_table(window, TABLE_machine, ALL_MEASURED)),
		 "nodes", json_table(window, TABLE_node, ALL_MEASURED));
}

void json_add_span(struct json_object *parent, const struct span *span)
{
	json_add_u64(parent, "window_ns", span->ns - span->gap_ns);
	json_add_u64(parent, "gap_ns", span->gap_ns);
	json_add_u64(parent, "offset_ns", span->offset_ns);
	json_add_if(parent, "start_unix_ns", span->start.unix_ns, span->start.unix_ns);
}

void json_add_rows(struct json_object *parent, const char *key, enum table_id table,
		   const void *rows, size_t count)
{
	struct json_object *array = json_add_array(parent, key);

	for (const char *row = rows; count--; row += schema_of(table)->row_size)
		json_add(array, NULL, json_row(table, row, ALL_MEASURED));
}

/* It lasts as long as the @value. */
static const char *text_of(struct json_object *value)
{
	return must((char *)json_object_to_json_string_ext(value, JSON_C_TO_STRING_NOSLASHESCAPE));
}

/* Turns @object into its text, which takes a fraction of the memory. */
struct json_object *json_seal(struct json_object *object)
{
	struct json_object *sealed = must(json_object_new_boolean(true));

	json_object_set_serializer(sealed, json_object_userdata_to_json_string, must(strdup(text_of(object))),
				   json_object_free_userdata);
	json_object_put(object);
	return sealed;
}

/* Row by row, so that the text of a long array is never held whole. Frees its rows. */
static void print_array(FILE *file, struct json_object *array)
{
	fputc('[', file);
	for (size_t i = 0; i < (size_t)json_object_array_length(array); i++) {
		fprintf(file, "%s%s", i ? "," : "", text_of(json_object_array_get_idx(array, i)));
		json_object_array_put_idx(array, i, NULL);
	}
	fputc(']', file);
}

/* On one line, so that intervals make a JSON Lines stream. Frees @document, whose keys are plain names. */
void json_print(const struct output *out, struct json_object *document)
{
	char before = '{';

	json_object_object_foreach(document, key, value) {
		fprintf(out->file, "%c\"%s\":", before, key);
		if (json_object_is_type(value, json_type_array))
			print_array(out->file, value);
		else
			fputs(text_of(value), out->file);
		before = ',';
	}
	fputs("}\n", out->file);
	json_object_put(document);
}
