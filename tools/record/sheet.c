// SPDX-License-Identifier: GPL-2.0
/* What writer and reader must do alike: match columns to fields, and remember and forget. */
#include <search.h>

#include "record/sheet.h"

/* Over three times today's. They bound the memory that a file can ask for. */
#define MAX_SHEET_COLUMNS 256
#define MAX_COLUMNS 2048

static enum type kind_of(const struct field *field)
{
	return field->type == TYPE_TEXT || field->type == TYPE_HIST ? field->type : TYPE_U64;
}

/* @text is NAME, NAME:text or NAME:hist. */
static bool add_column(struct sheet *sheet, char *text)
{
	static const struct cells none;
	const struct cells *cells = sheet->table < NR_TABLES ? cells_of(sheet->table) : &none;
	struct column column = { TYPE_U64 };
	const char *name = strsep(&text, ":");

	if (text && !same(text, "text") && !same(text, "hist"))
		return false;
	if (text)
		column.type = same(text, "text") ? TYPE_TEXT : TYPE_HIST;
	for_each(cell, cells->items, cells->count) {
		if (same(cell->name, name)) {
			column.field = cell->field;
			column.offset = cell->offset;
		}
	}
	for_each(other, sheet->columns, sheet->nr_columns)
		if (column.field && other->field && other->offset == column.offset)
			return false;
	sheet->has_hist |= column.type == TYPE_HIST;
	*push(sheet->columns, sheet->nr_columns) = column;
	return !column.field || kind_of(column.field) == column.type;
}

static bool has_keys(const struct sheet *sheet)
{
	size_t missing = 0;

	for_each_field(field, sheet->table)
		missing += field->role == KEY;
	for_each(column, sheet->columns, sheet->nr_columns)
		missing -= column->field && column->field->role == KEY;
	return !missing;
}

/* @heading is a kind of line and its columns, with spaces between. NULL if it is no good. */
struct sheet *sheets_add(struct sheets *sheets, const char *heading)
{
	char *words __free = must(strdup(heading)), *rest = words;
	struct sheet *sheet = push(sheets->items, sheets->count);

	*sheet = (struct sheet) { rows_table(strsep(&rest, " ")) };
	do {
		if (!rest || sheet->nr_columns == MAX_SHEET_COLUMNS ||
		    sheets->nr_columns++ == MAX_COLUMNS || !add_column(sheet, strsep(&rest, " ")))
			return NULL;
	} while (rest);
	return sheet->table == NR_TABLES || has_keys(sheet) ? sheet : NULL;
}

static void keep_node(void *word)
{
}

static void forget_words(struct column *column)
{
	tdestroy(column->by_text, keep_node);
	column->by_text = NULL;
	while (column->nr_words)
		free(column->words[--column->nr_words]);
	column->word_bytes = 0;
}

void sheets_free(struct sheets *sheets)
{
	for_each(sheet, sheets->items, sheets->count) {
		for_each(column, sheet->columns, sheet->nr_columns) {
			forget_words(column);
			free(column->words);
			free(column->memory);
		}
		free(sheet->columns);
	}
	free(sheets->items);
}

/* Makes room for values, which are not yet set. */
void sheet_begin(struct sheet *sheet, size_t nr_rows)
{
	sheet->nr_rows = nr_rows;
	sheet->values = must(reallocarray(NULL, sheet->nr_columns * nr_rows, sizeof(u64)));
	for (size_t i = 0; i < sheet->nr_columns; i++)
		sheet->columns[i].values = sheet->values + i * nr_rows;
}

void sheet_end(struct sheet *sheet)
{
	for_each(column, sheet->columns, sheet->nr_columns)
		if (column->word_bytes > SHEET_WORD_BYTES)
			forget_words(column);
	free(sheet->values);
}

void sheet_sum(const struct sheet *sheet, size_t first, size_t count, u64 *sums)
{
	size_t size = sheet->nr_rows * sizeof(u64);

	memset(sums, 0, size);
	for_each(column, sheet->columns + first, count)
		if (!column->empty)
			add_counters(sums, column->values, size);
}

struct word *column_add_word(struct column *column, const char *text)
{
	size_t size = strlen(text) + 1;
	struct word *word = must(calloc(1, sizeof(*word) + MAX(size, SHORT_WORD)));

	word->text = memcpy(word + 1, text, size);
	/* NOLINTNEXTLINE(bugprone-sizeof-expression) */
	*push(column->words, column->nr_words) = word;
	word->value = column->nr_words;
	column->word_bytes += size;
	return word;
}

/* Its last value for each value of the first column, modulo SHEET_MEMORY. */
u64 *column_memory(struct column *column)
{
	if (!column->memory)
		column->memory = must(calloc(SHEET_MEMORY, sizeof(u64)));
	return column->memory;
}
