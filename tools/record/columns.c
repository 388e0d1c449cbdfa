// SPDX-License-Identifier: GPL-2.0
/* The state of column tables, which the writer and the reader must keep in the same way. */
#include <json.h>

#include "record/small.h"

/* These bound the memory that a file can ask for. The schema needs under half of them. */
#define MAX_TABLE_COLUMNS 256
#define MAX_COLUMNS 2048

/* What follows a column's name in a heading. */
const char *column_suffix(enum type type)
{
	return type == TYPE_TEXT ? ":text" : type == TYPE_HIST ? ":hist" : "";
}

void column_add_string(struct column *column, const char *text)
{
	size_t size = strlen(text) + 1;

	*push(column->strings, column->nr_strings) =
		memcpy(must(calloc(1, MAX(size, SHORT_STRING))), text, size);
	column->string_bytes += size;
}

static void clear_dictionary(struct column *column)
{
	json_object_put(column->positions);
	column->positions = NULL;
	while (column->nr_strings)
		free(column->strings[--column->nr_strings]);
	column->string_bytes = 0;
}

/* Once the first column has its values. Few tables use many of the KEY_SLOTS. */
void column_table_number_keys(struct column_table *table)
{
	for (size_t i = 0; i < table->nr_rows; i++) {
		uint16_t *number = &table->key_numbers[table->columns->values[i] % KEY_SLOTS];

		*number = *number ?: ++table->nr_keys;
		table->keys[i] = *number - 1;
	}
}

/* The column's last value for each of the table's keys. */
u64 *column_key_slots(const struct column_table *table, struct column *column)
{
	while (column->nr_keys < MAX(table->nr_keys, 1))
		*push(column->by_key, column->nr_keys) = 0;
	return column->by_key;
}

/* Adds the column NAME, NAME:text or NAME:hist, and marks which of the @cells it is in @seen. */
static bool add_column(struct column_table *table, const char *text, struct cells cells, bool *seen)
{
	char *name __free = must(strndup(text, strcspn(text, ":")));
	struct column *column = push(table->columns, table->nr_columns);
	const char *suffix = text + strlen(name);

	*column = (struct column) {
		same(suffix, ":text") ? TYPE_TEXT : same(suffix, ":hist") ? TYPE_HIST : TYPE_U64,
	};
	table->has_hist |= column->type == TYPE_HIST;
	for (size_t i = 0; i < cells.count; i++) {
		if (!same(name, cells.items[i].name))
			continue;
		if (seen[i])
			return false;
		seen[i] = true;
		column->field = cells.items[i].field;
		column->offset = cells.items[i].offset;
	}
	return same(suffix, column_suffix(column->field ? column->field->type : column->type));
}

/* @heading names a table and then its columns, with spaces between. NULL if it is invalid. */
struct column_table *column_table_add(struct column_store *store, const char *heading)
{
	char *words __free = must(strdup(heading)), *rest = words;
	struct column_table *table = push(store->tables, store->nr_tables);
	bool seen[MAX_CELLS] = {};
	struct cells cells;

	*table = (struct column_table) { table_named(strsep(&rest, " ")) };
	table->key_numbers = must(calloc(KEY_SLOTS, sizeof(*table->key_numbers)));
	cells = table->id < nr_tables ? *cells_of(table->id) : (struct cells) {};
	while (rest)
		if (table->nr_columns == MAX_TABLE_COLUMNS || store->nr_columns++ == MAX_COLUMNS ||
		    !add_column(table, strsep(&rest, " "), cells, seen))
			return NULL;
	for (size_t i = 0; i < cells.count; i++)
		if (cells.items[i].field->role == KEY && !seen[i])
			return NULL;
	return table->nr_columns ? table : NULL;
}

/* Makes room for a sample's values, which the caller then sets. */
void column_table_begin(struct column_table *table, size_t nr_rows)
{
	table->nr_rows = nr_rows;
	table->keys = must(reallocarray(NULL, (2 + table->nr_columns) * nr_rows, sizeof(u64)));
	table->sums = table->keys + nr_rows;
	memset(table->keys, 0, nr_rows * sizeof(u64));
	for (size_t i = 0; i < table->nr_columns; i++)
		table->columns[i].values = table->keys + (2 + i) * nr_rows;
}

void column_table_end(struct column_table *table)
{
	for_each(column, table->columns, table->nr_columns)
		if (column->string_bytes > MAX_DICTIONARY_BYTES)
			clear_dictionary(column);
	free(table->keys);
}

/* Sums @count columns, starting at @first, for each row. The next call overwrites that. */
const u64 *column_table_sum(struct column_table *table, size_t first, size_t count)
{
	size_t size = table->nr_rows * sizeof(u64);

	memset(table->sums, 0, size);
	for_each(column, table->columns + first, count)
		if (!column->empty)
			add_counters(table->sums, column->values, size);
	return table->sums;
}

void column_store_free(struct column_store *store)
{
	for_each(table, store->tables, store->nr_tables) {
		for_each(column, table->columns, table->nr_columns) {
			clear_dictionary(column);
			free(column->strings);
			free(column->by_key);
		}
		free(table->columns);
		free(table->key_numbers);
	}
	free(store->tables);
	frame_free(&store->frame);
}
