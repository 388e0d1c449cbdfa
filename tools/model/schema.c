// SPDX-License-Identifier: GPL-2.0
/* The description of each kind of row, made from the lists in schema.h. */
#include "model/schema.h"

/* So that a field may give a name other than its member's. */
#pragma GCC diagnostic ignored "-Woverride-init"

#define TYPE_WORD TYPE_TEXT
#define TYPE_LINE TYPE_TEXT
#define TYPE_PROSE TYPE_TEXT
#define TYPE_PATH TYPE_TEXT
#define TYPE_COARSE TYPE_U64

#define DESCRIBE_FIELD(role, type, name, ...) \
	{ #name, role, TYPE_##type, offsetof(row, name), sizeof(((row *)0)->name), __VA_ARGS__ },

/* A block for each, so that "row" can name another type in each. */
#define DESCRIBE(name, ...)								\
	case TABLE_##name: {								\
		typedef struct name##_row row;						\
		static const struct field fields[] = { FIELDS_##name(DESCRIBE_FIELD) {} }; \
		static const struct schema schema = { #name, sizeof(row), fields, __VA_ARGS__ }; \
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
