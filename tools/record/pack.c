// SPDX-License-Identifier: GPL-2.0
/* Tries each guess on each column, and writes what the best one leaves. */
#include <search.h>

#include "record/pack.h"

/* So many rows tell how good a guess is. */
#define TRIAL_ROWS 128

struct choice {
	enum guess guess;
	size_t first, count;	/* of a sum */
	const u64 *guesses;
	u64 cost;
};

/* Rows are recalled by the first column, and a total costs nothing after its causes. */
static int rank_of(enum table_id table, const struct field *field)
{
	if (table == TABLE_slow ? same(field->name, "tid") : field->role == KEY)
		return 0;
	return field->type == TYPE_CAUSES ? 1 : 2;
}

static char *heading_of(enum table_id table)
{
	char *heading = aprintf("%s", schema_of(table)->name);
	const struct cells *cells = cells_of(table);

	for (int rank = 0; rank < 3; rank++)
		for_each(cell, cells->items, cells->count)
			if (rank_of(table, cell->field) == rank)
				append(&heading, " ", "%s%s", cell->name,
				       cell->field->type == TYPE_TEXT ? ":text" :
				       cell->field->type == TYPE_HIST ? ":hist" : "");
	return heading;
}

static struct sheet *put_sheet(struct sheets *sheets, enum table_id table)
{
	char *heading __free = NULL;
	size_t i = 0;

	while (i < sheets->count && sheets->items[i].table != table)
		i++;
	frame_put(&sheets->frame, i);
	if (i < sheets->count)
		return &sheets->items[i];
	heading = heading_of(table);
	frame_put_word(&sheets->frame, heading);
	return must(sheets_add(sheets, heading));
}

static int by_text(const void *a, const void *b)
{
	return strcmp(((const struct word *)a)->text, ((const struct word *)b)->text);
}

static u64 value_of(struct frame *frame, struct column *column, const char *text)
{
	struct word **found;

	if (!*text)
		return 0;
	found = tfind(&(struct word) { text }, &column->by_text, by_text);
	if (!found) {
		frame_put_word(frame, text);
		found = must(tsearch(column_add_word(column, text), &column->by_text, by_text));
	}
	return (*found)->value;
}

/* Writes the words that are new. */
static void fill_column(struct frame *frame, struct column *column, const struct table *rows)
{
	column->empty = true;
	for (size_t i = 0; i < rows->count; i++) {
		const void *from = (char *)rows->rows[i] + column->offset;

		column->values[i] = column->type == TYPE_TEXT ? value_of(frame, column, from) :
				    column->type == TYPE_U64 ? *(u64 *)from : 0;
		column->empty &= !column->values[i];
	}
	if (column->type == TYPE_TEXT)
		frame_put_word(frame, "");
}

static u64 magnitude(u64 miss)
{
	return (s64)miss < 0 ? -miss : miss;
}

/* The cost is roughly in bits. */
static void consider(struct choice *best, struct choice choice, const u64 *values, size_t count)
{
	for (size_t i = 0; i < count && choice.cost < best->cost; i += 1 + count / TRIAL_ROWS) {
		u64 miss = values[i] - choice.guesses[i];

		if (miss)
			choice.cost += 65 - __builtin_clzll(magnitude(miss)) + ((s64)miss < 0);
	}
	if (choice.cost < best->cost)
		*best = choice;
}

/* @room is zeroed, and holds four columns. */
static struct choice choose(struct sheet *sheet, struct column *column, u64 *room)
{
	size_t count = sheet->nr_rows, left = column - sheet->columns;
	u64 *above = room + count, *recalled = above + count, *sums = recalled + count;
	struct choice best = { GUESS_ZERO, .guesses = room, .cost = -1ULL };
	const u64 *values = column->values;

	for (size_t i = 0; i < count; i++) {
		u64 *memory = column_memory(column) + sheet->values[i] % SHEET_MEMORY;

		above[i] = column->last;
		recalled[i] = *memory;
		column->last = values[i];
		*memory = values[i];
	}
	consider(&best, (struct choice) { GUESS_ZERO, .guesses = room }, values, count);
	consider(&best, (struct choice) { GUESS_ABOVE, .guesses = above }, values, count);
	if (left)
		consider(&best, (struct choice) { GUESS_RECALL, .guesses = recalled }, values, count);
	for (size_t i = 0; i < left; i++) {
		const struct column *other = &sheet->columns[i];

		/* It costs a few bits to name the column. */
		if (!other->empty)
			consider(&best, (struct choice) { GUESS_SUM, i, 1, other->values, 8 }, values,
				 count);
		if (other->field->type == TYPE_CAUSES && other->offset == other->field->offset &&
		    i + NC_CAUSES <= left) {
			sheet_sum(sheet, i, NC_CAUSES, sums);
			consider(&best, (struct choice) { GUESS_SUM, i, NC_CAUSES, sums, 8 }, values,
				 count);
		}
	}
	return best;
}

static u64 common_divisor(u64 a, u64 b)
{
	return b ? common_divisor(b, a % b) : a;
}

static void put_column(struct frame *frame, struct sheet *sheet, struct column *column)
{
	u64 *room __free = must(calloc(4 * sheet->nr_rows, sizeof(u64)));
	struct choice best = choose(sheet, column, room);
	u64 unit = 0;

	frame_put(frame, best.guess);
	if (best.guess == GUESS_SUM) {
		frame_put(frame, best.first);
		frame_put(frame, best.count);
	}
	/* Times are whole ticks of the clock, and many addresses whole pages. */
	for (size_t i = 0; i < sheet->nr_rows && unit != 1; i++)
		unit = common_divisor(magnitude(column->values[i] - best.guesses[i]), unit);
	frame_put(frame, unit);
	for (size_t i = 0; unit && i < sheet->nr_rows; i++)
		frame_put(frame, (s64)(column->values[i] - best.guesses[i]) / (s64)unit);
	frame_part(frame);
}

static void put_hist(struct frame *frame, const struct hist *hist)
{
	struct extent extent = extent_of(hist->buckets, NC_BUCKETS);

	frame_put(frame, extent.high);
	frame_put(frame, extent.peak ? extent.low : 0);
	for (int i = extent.low; i < extent.high; i++)
		frame_put(frame, hist->buckets[i]);
}

/* Adds at least one row to the frame. */
void pack_table(struct sheets *sheets, enum table_id table, const struct table *rows)
{
	struct sheet *sheet = put_sheet(sheets, table);
	struct frame *frame = &sheets->frame;

	frame_put(frame, rows->count - 1);
	sheet_begin(sheet, rows->count);
	for_each(column, sheet->columns, sheet->nr_columns) {
		fill_column(frame, column, rows);
		if (column->empty)
			frame_put(frame, GUESS_EMPTY);
		else
			put_column(frame, sheet, column);
	}
	for_each(row, rows->rows, rows->count)
		for_each(column, sheet->columns, sheet->nr_columns)
			if (column->type == TYPE_HIST)
				put_hist(frame, field_in(column->field, *row));
	frame_part(frame);
	sheet_end(sheet);
}
