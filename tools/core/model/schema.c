// SPDX-License-Identifier: GPL-2.0
/* The description of each kind of row, made from the lists in schema.h. */
#include <assert.h>

#include "core/model/schema.h"

/* So that a field may give a name other than its member's. */
#pragma GCC diagnostic ignored "-Woverride-init"

#define TYPE_WORD TYPE_TEXT
#define TYPE_LINE TYPE_TEXT
#define TYPE_PROSE TYPE_TEXT
#define TYPE_PATH TYPE_TEXT
#define TYPE_COARSE TYPE_U64

#define DESCRIBE_FIELD(role, type, name, ...) \
	{ #name, role, TYPE_##type, offsetof(row, name), sizeof(((row *)0)->name), __VA_ARGS__ },

static inline void add_field(enum role role, void *sum, const void *value, size_t size)
{
	if (role == VALUE)
		memcpy(sum, value, size);
	else if (role != KEY)
		add_counters(sum, value, size);
}

/* Written out for each kind, as a long report spends much of its time here. */
#define ADD_FIELD(role, type, name, ...) add_field(role, &sum->name, &row->name, sizeof(sum->name));
#define DEFINE_ADD(name, ...)						\
	static void add_##name(void *restrict to, const void *restrict from)	\
	{								\
		const struct name##_row *row = from;			\
		struct name##_row *sum = to;				\
									\
		FIELDS_##name(ADD_FIELD)				\
	}

TABLES(DEFINE_ADD)
DERIVED(DEFINE_ADD)

/* A block for each, so that "row" can name another type in each. */
#define DESCRIBE(name, ...)								\
	case TABLE_##name: {								\
		typedef struct name##_row row;						\
		static const struct field fields[] = { FIELDS_##name(DESCRIBE_FIELD) {} }; \
		static const struct schema schema = {					\
			#name, sizeof(row), fields, fields + ARRAY_SIZE(fields) - 2,	\
			add_##name, __VA_ARGS__						\
		};									\
											\
		return &schema;								\
	}

const struct schema *schema_of(enum table_id table)
{
	switch (table) {
	default:
		__builtin_unreachable();
	TABLES(DESCRIBE)
	DERIVED(DESCRIBE)
	}
}

const struct cells *cells_of(enum table_id table)
{
	static struct cells all[NR_SCHEMAS];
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
