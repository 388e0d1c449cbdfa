// SPDX-License-Identifier: GPL-2.0
/*
 * Takes tables out of a frame, by making the writer's predictions again. Each row must then
 * pass the same checks as a line of text.
 */
#include "record/small.h"

/* Rows are assembled this many at a time, which keeps them in the L1 cache. */
#define BATCH 32

static void get_new_strings(struct frame *frame, struct column *column)
{
	const char *text;

	while (*(text = frame_get_string(frame))) {
		frame->bad |= column->nr_strings >= MAX_DICTIONARY_BYTES + MAX_ROWS ||
			      (column->field && !rows_text_fits(column->field, text));
		column_add_string(column, text);
	}
}

/* Turns residuals into values. */
static void add_predictions(const struct column_table *table, struct column *column,
			    enum predictor predictor, u64 unit, const u64 *sums)
{
	u64 *values = column->values, *slots = column_key_slots(table, column), value = column->previous;
	size_t count = table->nr_rows;

	for (size_t i = 0; i < count; i++) {
		u64 *slot = &slots[table->keys[i]];

		value = values[i] * unit + (predictor == PREDICT_PREVIOUS ? value :
					    predictor == PREDICT_SAME_KEY ? *slot : sums ? sums[i] : 0);
		values[i] = value;
		*slot = value;
	}
	column->previous = value;
}

static void get_column(struct frame *frame, struct column_table *table, struct column *column)
{
	size_t count = table->nr_rows, index = column - table->columns;
	enum predictor predictor = frame_get(frame, index ? PREDICT_SUM : PREDICT_PREVIOUS);
	size_t first = predictor == PREDICT_SUM ? frame_get(frame, index) : 0;
	const u64 *sums = NULL;
	u64 unit;

	if (predictor == PREDICT_SUM)
		sums = column_table_sum(table, first, frame_get(frame, index - first));
	column->empty = predictor == PREDICT_EMPTY;
	unit = column->empty ? 0 : frame_get(frame, -1ULL);
	if (unit)
		frame_get_many(frame, column->values, count);
	else
		memset(column->values, 0, count * sizeof(u64));
	if (!column->empty)
		add_predictions(table, column, predictor, unit, sums);
	if (!index)
		column_table_number_keys(table);
}

/* A signed number must be small, and a text must be in the dictionary. A key must have a text. */
static bool values_are_valid(const struct column *column, size_t count)
{
	bool text = column->type == TYPE_TEXT, valid = true;
	s64 min = text ? column->field->role == KEY : 1 - (s64)MAX_S64;
	s64 max = text ? column->nr_strings : MAX_S64 - 1;

	if (!text && column->field->type != TYPE_S64)
		return true;
	for (size_t i = 0; i < count; i++)
		valid &= column->values[i] - min <= (u64)(max - min);
	return valid && min <= max;
}

/* Copies the values from @first on into @count @rows, each of @size bytes. */
static void fill_rows(const struct column *column, size_t first, size_t count, char *rows,
		      size_t size)
{
	const u64 *values = column->values + first;
	size_t field_size = column->field->size;
	char *to = rows + column->offset;

	if (column->type == TYPE_U64) {
		for (size_t i = 0; i < count; i++)
			*(u64 *)(to + i * size) = values[i];
		return;
	}
	for (size_t i = 0; i < count; i++, to += size) {
		static const char none[SHORT_STRING];
		const char *text = values[i] ? column->strings[values[i] - 1] : none;

		if (field_size == SHORT_STRING)
			memcpy(to, text, SHORT_STRING);
		else
			copy_text(to, field_size, text);
	}
}

static void get_hist(struct frame *frame, struct hist *hist)
{
	size_t high = frame_get(frame, NC_BUCKETS), low = frame_get(frame, high);

	*hist = (struct hist) {};
	frame_get_many(frame, hist->buckets + low, high - low);
}

/* Completes @row with its histograms, and stores it unless its table is unknown. */
static bool finish_row(struct frame *frame, const struct column_table *table,
		       struct row_parser *parser, void *row)
{
	struct hist unknown;

	for (size_t i = 0; table->has_hist && i < table->nr_columns; i++) {
		const struct column *column = &table->columns[i];

		if (column->type == TYPE_HIST)
			get_hist(frame, column->field ? field_in(column->field, row) : &unknown);
	}
	return !frame->bad &&
	       (table->id == nr_tables || (rows_put(parser, table->id, row) && rows_end(parser)));
}

static bool get_rows(struct frame *frame, const struct column_table *table,
		     struct row_parser *parser)
{
	char *rows __free = NULL;
	size_t size = table->id < nr_tables ? schema_of(table->id)->row_size : 1;

	rows = must(calloc(MIN(table->nr_rows, BATCH), size));
	for_each(column, table->columns, table->nr_columns)
		if (column->field && !values_are_valid(column, column->empty ? 1 : table->nr_rows))
			return rows_fail(parser, "bad value for %s", column->field->name);
	for (size_t first = 0; first < table->nr_rows; first += BATCH) {
		size_t count = MIN(table->nr_rows - first, BATCH);

		for_each(column, table->columns, table->nr_columns)
			if (!column->empty && column->field && column->type != TYPE_HIST)
				fill_rows(column, first, count, rows, size);
		for (size_t i = 0; i < count; i++)
			if (!finish_row(frame, table, parser, rows + i * size))
				return false;
	}
	return true;
}

static bool get_table(struct column_store *store, struct row_parser *parser)
{
	struct frame *frame = &store->frame;
	size_t index = frame_get(frame, store->nr_tables);
	struct column_table *table = index < store->nr_tables ? &store->tables[index] :
				     column_table_add(store, frame_get_string(frame));
	bool valid;

	/* A sample has each table only once. */
	if (!table || table->nr_rows)
		return false;
	column_table_begin(table, 1 + frame_get(frame, MAX_ROWS - 1));
	for_each(column, table->columns, table->nr_columns) {
		if (column->type == TYPE_TEXT)
			get_new_strings(frame, column);
		get_column(frame, table, column);
	}
	valid = !frame->bad && get_rows(frame, table, parser);
	column_table_end(table);
	return valid;
}

/* Gives @parser the rows of the frame that was read last. */
bool unpack_sample(struct column_store *store, struct row_parser *parser)
{
	for_each(table, store->tables, store->nr_tables)
		table->nr_rows = 0;
	while (!frame_at_end(&store->frame))
		if (!get_table(store, parser))
			return rows_fail(parser, "this sample does not follow the format");
	return true;
}
