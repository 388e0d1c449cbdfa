// SPDX-License-Identifier: GPL-2.0
/* The description of each kind of row, made from the lists in schema.h. */
#include <assert.h>

#include "core/model/schema.h"

const struct schema *schemas[2 * MAX_TABLES];
enum table_id nr_tables;

enum table_id schema_register(const struct schema *schema)
{
	static enum table_id next_derived = MAX_TABLES;
	enum table_id id = schema->presence == DERIVED ? next_derived++ : nr_tables++;

	assert(nr_tables <= MAX_TABLES && id < ARRAY_SIZE(schemas));
	assert(schema->row_size <= sizeof(union any_row));
	schemas[id] = schema;
	return id;
}

CORE_TABLES(DEFINE_ADD)
CORE_DERIVED(DEFINE_ADD)

#define REGISTER_CORE(name, ...) schema_register(SCHEMA(name, __VA_ARGS__));

/* The core's come first, and so get the ids that their enum has. */
__attribute__((__constructor__(101))) static void register_tables(void)
{
	CORE_TABLES(REGISTER_CORE)
	CORE_DERIVED(REGISTER_CORE)
}

const struct cells *cells_of(enum table_id table)
{
	static struct cells all[ARRAY_SIZE(schemas)];
	struct cells *cells = &all[table];

	if (cells->count)
		return cells;
	for_each_field(field, table) {
		bool parts = field->type == TYPE_CAUSES;

		for (int i = 0; i < (parts ? NC_CAUSES : 1); i++)
			*push(cells->items, cells->count) = (struct cell) {
				parts ? causes[i].field : field->name, field,
				field->offset + i * sizeof(u64),
			};
	}
	assert(cells->count <= MAX_CELLS);
	return cells;
}

/* nr_tables if there is none. */
enum table_id table_named(const char *kind)
{
	enum table_id table = 0;

	while (table < nr_tables &&
	       !(*kind == *schema_of(table)->name && same(kind, schema_of(table)->name)))
		table++;
	return table;
}

/* NULL if the table has none. */
const struct field *field_named(enum table_id table, const char *name)
{
	for_each_field(field, table)
		if (*name == *field->name && same(name, field->name))
			return field;
	return NULL;
}
