// SPDX-License-Identifier: GPL-2.0
/* The description of each kind of row, made from the lists in schema.h. */
#include "model/schema.h"

#define TYPE_WORD TYPE_TEXT
#define TYPE_LINE TYPE_TEXT
#define TYPE_PATH TYPE_TEXT

#define DESCRIBE_FIELD(role, type, name) \
	{ #name, role, TYPE_##type, offsetof(row, name), sizeof(((row *)0)->name) },

/* A function for each, so that "row" can name another type in each. */
#define DESCRIBE(name, nature)								\
	static const struct schema *describe_##name(void)				\
	{										\
		typedef struct name##_row row;						\
		static const struct field fields[] = { FIELDS_##name(DESCRIBE_FIELD) {} }; \
		static const struct schema schema = { #name, nature, sizeof(row), fields }; \
											\
		return &schema;								\
	}
#define LIST(name, nature) describe_##name,

TABLES(DESCRIBE)

const struct schema *schema_of(enum table_id table)
{
	static const struct schema *(*const describe[])(void) = { TABLES(LIST) };

	return describe[table]();
}
