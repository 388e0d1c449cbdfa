// SPDX-License-Identifier: GPL-2.0
/* Puts tables into a frame. It tries each predictor on each column, and takes the best. */
#include <json.h>

#include "record/small.h"

/* A predictor is tried on about this many rows. */
#define TRIAL_ROWS 128

struct prediction {
	enum predictor predictor;
	const u64 *values;
	u64 cost;		/* roughly in bits */
	size_t first, count;	/* the columns of a sum */
};

/*
 * Keys go first, as PREDICT_SAME_KEY goes by the first column; slow events repeat by thread.
 * Causes go before the rest, so that PREDICT_SUM can give their total.
 */
static int column_rank(enum table_id id, const struct field *field)
{
	if (id == TABLE_slow ? same(field->name, "tid") : field->role == KEY)
		return 0;
	return field->type == TYPE_CAUSES ? 1 : 2;
}

/* Puts the table's index, and its heading if the file has not had the table yet. */
static struct column_table *put_heading(struct column_store *store, enum table_id id)
{
	char *heading __free = NULL;
	const struct cells *cells = cells_of(id);
	size_t index = 0;

	while (index < store->nr_tables && store->tables[index].id != id)
		index++;
	frame_put(&store->frame, index);
	if (index < store->nr_tables)
		return &store->tables[index];
	heading = aprintf("%s", schema_of(id)->name);
	for (int rank = 0; rank < 3; rank++)
		for_each(cell, cells->items, cells->count)
			if (column_rank(id, cell->field) == rank)
				append(&heading, " ", "%s%s", cell->name,
				       column_suffix(cell->field->type));
	frame_put_string(&store->frame, heading);
	return must(column_table_add(store, heading));
}

/* Returns the position of @text in the dictionary. A new string also goes into the frame. */
static u64 intern(struct frame *frame, struct column *column, const char *text)
{
	struct json_object *position;

	if (!*text)
		return 0;
	if (json_object_object_get_ex(column->positions, text, &position))
		return json_object_get_int(position);
	frame_put_string(frame, text);
	column_add_string(column, text);
	column->positions = column->positions ?: must(json_object_new_object());
	json_object_object_add(column->positions, text, json_object_new_int64(column->nr_strings));
	return column->nr_strings;
}

static void fill_column(struct frame *frame, struct column *column, const struct table *rows)
{
	column->empty = true;
	for (size_t i = 0; i < rows->count; i++) {
		const void *from = (char *)rows->rows[i] + column->offset;

		column->values[i] = column->type == TYPE_TEXT ? intern(frame, column, from) :
				    column->type == TYPE_U64 ? *(u64 *)from : 0;
		column->empty &= !column->values[i];
	}
	if (column->type == TYPE_TEXT)
		frame_put_string(frame, "");
}

static u64 magnitude(u64 residual)
{
	return (s64)residual < 0 ? -residual : residual;
}

static void keep_cheaper(struct prediction *best, const u64 *values, size_t count,
			 struct prediction next)
{
	for (size_t i = 0; i < count && next.cost < best->cost; i += 1 + count / TRIAL_ROWS) {
		s64 residual = values[i] - next.values[i];

		if (residual)
			next.cost += 65 - __builtin_clzll(magnitude(residual)) + (residual < 0);
	}
	if (next.cost < best->cost)
		*best = next;
}

/* @zeroes has room for three columns, of which this fills the last two. */
static struct prediction predict(struct column_table *table, struct column *column, u64 *zeroes)
{
	size_t count = table->nr_rows, index = column - table->columns;
	u64 *previous = zeroes + count, *same_key = previous + count;
	u64 *slots = column_key_slots(table, column);
	struct prediction best = { PREDICT_ZERO, zeroes, -1ULL };
	const u64 *values = column->values;

	for (size_t i = 0; i < count; i++) {
		previous[i] = column->previous;
		same_key[i] = slots[table->keys[i]];
		column->previous = values[i];
		slots[table->keys[i]] = values[i];
	}
	keep_cheaper(&best, values, count, (struct prediction) { PREDICT_ZERO, zeroes });
	keep_cheaper(&best, values, count, (struct prediction) { PREDICT_PREVIOUS, previous });
	if (index)
		keep_cheaper(&best, values, count,
			     (struct prediction) { PREDICT_SAME_KEY, same_key });
	/* A sum is one other column, or all causes. It starts at the 8 bits that name them. */
	for (size_t i = 0; i < index; i++) {
		const struct column *other = &table->columns[i];

		if (!other->empty)
			keep_cheaper(&best, values, count,
				     (struct prediction) { PREDICT_SUM, other->values, 8, i, 1 });
		if (other->field->type == TYPE_CAUSES && other->offset == other->field->offset &&
		    i + NC_CAUSES <= index)
			keep_cheaper(&best, values, count, (struct prediction) {
				PREDICT_SUM, column_table_sum(table, i, NC_CAUSES), 8, i, NC_CAUSES });
	}
	return best;
}

static u64 gcd(u64 a, u64 b)
{
	return b ? gcd(b, a % b) : a;
}

static void put_column(struct frame *frame, struct column_table *table, struct column *column)
{
	u64 *zeroes __free = must(calloc(3 * table->nr_rows, sizeof(u64)));
	struct prediction best = predict(table, column, zeroes);
	u64 unit = 0;

	frame_put(frame, best.predictor);
	if (best.predictor == PREDICT_SUM) {
		frame_put(frame, best.first);
		frame_put(frame, best.count);
	}
	/* Residuals often have a common factor: a tick of the clock, or the size of a page. */
	for (size_t i = 0; i < table->nr_rows && unit != 1; i++)
		unit = gcd(magnitude(column->values[i] - best.values[i]), unit);
	frame_put(frame, unit);
	for (size_t i = 0; unit && i < table->nr_rows; i++)
		frame_put(frame, (s64)(column->values[i] - best.values[i]) / (s64)unit);
	frame_end_block(frame);
}

static void put_hist(struct frame *frame, const struct hist *hist)
{
	struct extent extent = extent_of(hist->buckets, NC_BUCKETS);

	frame_put(frame, extent.high);
	frame_put(frame, extent.peak ? extent.low : 0);
	for (int i = extent.low; i < extent.high; i++)
		frame_put(frame, hist->buckets[i]);
}

/* Adds @rows, of which there is at least one, to the frame. */
void pack_table(struct column_store *store, enum table_id id, const struct table *rows)
{
	struct column_table *table = put_heading(store, id);
	struct frame *frame = &store->frame;

	frame_put(frame, rows->count - 1);
	column_table_begin(table, rows->count);
	for_each(column, table->columns, table->nr_columns) {
		fill_column(frame, column, rows);
		if (column->empty)
			frame_put(frame, PREDICT_EMPTY);
		else
			put_column(frame, table, column);
		if (column == table->columns)
			column_table_number_keys(table);
	}
	for_each(row, rows->rows, rows->count)
		for_each(column, table->columns, table->nr_columns)
			if (column->type == TYPE_HIST)
				put_hist(frame, field_in(column->field, *row));
	frame_end_block(frame);
	column_table_end(table);
}
