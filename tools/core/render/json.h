/* SPDX-License-Identifier: GPL-2.0 */
/* Building JSON with json-c. Each adder takes its value over. */
#ifndef NC_RENDER_JSON_H
#define NC_RENDER_JSON_H

#include <json.h>

#include "core/render/sections.h"

#define JSON_FORMAT 1
#define ALL_MEASURED (~0ULL)

/* Each is null, in the document and as the result, unless it is @known. */
#define json_add_object_if(parent, key, known) json_add(parent, key, (known) ? must(json_object_new_object()) : NULL)
#define json_add_array_if(parent, key, known) json_add(parent, key, (known) ? must(json_object_new_array()) : NULL)
#define json_add_object(parent, key) json_add_object_if(parent, key, true)
#define json_add_array(parent, key) json_add_array_if(parent, key, true)

struct json_object *json_document(void);
struct json_object *json_add(struct json_object *parent, const char *key,
			     struct json_object *value);
void json_add_u64(struct json_object *parent, const char *key, u64 value);
void json_add_if(struct json_object *parent, const char *key, bool known, u64 value);
void json_add_real(struct json_object *parent, const char *key, double value);
void json_add_bool(struct json_object *parent, const char *key, bool value);
void json_add_text(struct json_object *parent, const char *key, const char *text);
void json_add_machine(struct json_object *parent, const struct snapshot *window);
void json_add_span(struct json_object *parent, const struct span *span);
void json_add_rows(struct json_object *parent, const char *key, enum table_id table,
		   const void *rows, size_t count);
struct json_object *json_row(enum table_id table, const void *row, u64 measured);
struct json_object *json_table(const struct snapshot *window, enum table_id table,
			       u64 measured);
struct json_object *json_seal(struct json_object *object);
void json_print(const struct output *out, struct json_object *document);

render_fn render_json;
void json_add_payers(struct json_object *array, const struct report *report, bool by_cgroup);

#endif
