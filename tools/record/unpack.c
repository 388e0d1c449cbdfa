// SPDX-License-Identifier: GPL-2.0
/* Makes the writer's guesses again. A row is then held to the same rules as a line of text. */
#include "record/unpack.h"

/* So many rows are put together at a time, which keeps them in the nearest cache. */
#define BATCH 32

static void get_words(struct frame *frame, struct column *column)
{
	const char *text;

	while (*(text = frame_get_word(frame))) {
		frame->bad |= column->nr_words >= SHEET_WORD_BYTES + MAX_ROWS ||
			      (column->field && !rows_text_fits(column->field, text));
		column_add_word(column, text);
	}
}

/* Turns misses into values. Inlined for each @guess, which takes the tests out of the loop. */
static __always_inline void correct(const struct sheet *sheet, struct column *column,
				    enum guess guess, u64 unit, const u64 *sums)
{
	u64 *values = column->values, *memory = column_memory(column), last = column->last;
	const u64 *firsts = sheet->values;
	size_t count = sheet->nr_rows;

	for (size_t i = 0; i < count; i++) {
		u64 *slot = &memory[firsts[i] % SHEET_MEMORY];

		last = values[i] * unit + (guess == GUESS_ABOVE ? last : guess == GUESS_RECALL ? *slot :
					   guess == GUESS_SUM ? sums[i] : 0);
		values[i] = last;
		*slot = last;
	}
	column->last = last;
}

static void get_column(struct frame *frame, struct sheet *sheet, struct column *column)
{
	size_t count = sheet->nr_rows, left = column - sheet->columns;
	enum guess guess = frame_get(frame, left ? GUESS_SUM : GUESS_ABOVE);
	u64 unit, *sums __free = NULL;

	if (guess == GUESS_SUM) {
		size_t first = frame_get(frame, left);

		sums = must(reallocarray(NULL, count, sizeof(*sums)));
		sheet_sum(sheet, first, frame_get(frame, left - first), sums);
	}
	column->empty = guess == GUESS_EMPTY;
	unit = column->empty ? 0 : frame_get(frame, -1ULL);
	if (unit)
		frame_get_many(frame, column->values, count);
	else
		memset(column->values, 0, count * sizeof(u64));
	if (guess == GUESS_ZERO)
		correct(sheet, column, GUESS_ZERO, unit, NULL);
	else if (guess == GUESS_ABOVE)
		correct(sheet, column, GUESS_ABOVE, unit, NULL);
	else if (guess == GUESS_RECALL)
		correct(sheet, column, GUESS_RECALL, unit, NULL);
	else if (guess == GUESS_SUM)
		correct(sheet, column, GUESS_SUM, unit, sums);
}

static void get_hist(struct frame *frame, struct hist *hist)
{
	size_t high = frame_get(frame, NC_BUCKETS), low = frame_get(frame, high);

	*hist = (struct hist) {};
	frame_get_many(frame, hist->buckets + low, high - low);
}

static bool is_valid(const struct column *column, size_t count)
{
	const struct field *field = column->field;
	u64 least = 0, range = column->nr_words;
	bool valid = true;

	if (field->type == TYPE_S64) {
		least = 1 - MAX_S64;
		range = 2 * (MAX_S64 - 1);
	} else if (field->type != TYPE_TEXT) {
		return true;
	} else if (field->role == KEY) {
		least = 1;
		valid = range--;
	}
	for (size_t i = 0; i < count; i++)
		valid &= column->values[i] - least <= range;
	return valid;
}

/* Sets @column in @count @rows, from its value at @first on. */
static void spread(const struct column *column, size_t first, size_t count, char *rows, size_t size)
{
	const u64 *values = column->values + first;
	size_t room = column->field->size;
	char *to = rows + column->offset;

	if (column->type == TYPE_U64) {
		for (size_t i = 0; i < count; i++)
			*(u64 *)(to + i * size) = values[i];
		return;
	}
	for (size_t i = 0; i < count; i++, to += size) {
		static const char none[SHORT_WORD];
		const char *text = values[i] ? column->words[values[i] - 1]->text : none;

		if (room == SHORT_WORD)
			memcpy(to, text, SHORT_WORD);
		else
			copy_text(to, room, text);
	}
}

static bool put_row(struct frame *frame, const struct sheet *sheet, struct row_parser *parser,
		    void *row)
{
	for (size_t i = 0; sheet->has_hist && i < sheet->nr_columns; i++) {
		const struct column *column = &sheet->columns[i];

		if (column->type == TYPE_HIST)
			get_hist(frame, column->field ? field_in(column->field, row) : &(struct hist) {});
	}
	return !frame->bad &&
	       (sheet->table == NR_TABLES || (rows_put(parser, sheet->table, row) && rows_end(parser)));
}

static bool get_rows(struct frame *frame, const struct sheet *sheet, struct row_parser *parser)
{
	char *rows __free = NULL;
	size_t size = sheet->table < NR_TABLES ? schema_of(sheet->table)->row_size : 1;

	rows = must(calloc(MIN(sheet->nr_rows, BATCH), size));
	for_each(column, sheet->columns, sheet->nr_columns)
		if (column->field && !is_valid(column, column->empty ? 1 : sheet->nr_rows))
			return lines_fail(parser->lines, "bad value for %s", column->field->name);
	for (size_t first = 0; first < sheet->nr_rows; first += BATCH) {
		size_t count = MIN(sheet->nr_rows - first, BATCH);

		for_each(column, sheet->columns, sheet->nr_columns)
			if (!column->empty && column->field && column->type != TYPE_HIST)
				spread(column, first, count, rows, size);
		for (size_t i = 0; i < count; i++)
			if (!put_row(frame, sheet, parser, rows + i * size))
				return false;
	}
	return true;
}

static bool get_table(struct sheets *sheets, struct row_parser *parser)
{
	struct frame *frame = &sheets->frame;
	size_t index = frame_get(frame, sheets->count);
	struct sheet *sheet = index < sheets->count ? &sheets->items[index] :
						      sheets_add(sheets, frame_get_word(frame));
	bool good;

	if (!sheet || sheet->nr_rows)
		return false;
	sheet_begin(sheet, 1 + frame_get(frame, MAX_ROWS - 1));
	for_each(column, sheet->columns, sheet->nr_columns) {
		if (column->type == TYPE_TEXT)
			get_words(frame, column);
		get_column(frame, sheet, column);
	}
	good = !frame->bad && get_rows(frame, sheet, parser);
	sheet_end(sheet);
	return good;
}

/* Of the frame that has been read. */
bool unpack_sample(struct sheets *sheets, struct row_parser *parser)
{
	for_each(sheet, sheets->items, sheets->count)
		sheet->nr_rows = 0;
	while (!frame_is_used_up(&sheets->frame))
		if (!get_table(sheets, parser))
			return lines_fail(parser->lines, "this sample does not follow the format");
	return true;
}
