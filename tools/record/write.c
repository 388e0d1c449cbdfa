// SPDX-License-Identifier: GPL-2.0
/* Writes a recording, one sample at a time. */
#include "../module/version.h"
#include "record/record.h"

/* fprintf() would take more than half of the time of writing text. */
static void write_number(FILE *out, u64 value, bool negative)
{
	char digits[sizeof("-18446744073709551615")], *end = digits + sizeof(digits), *at = end;

	for (value = negative ? -value : value; value || at == end; value /= 10)
		*--at = (char)('0' + value % 10);
	if (negative)
		*--at = '-';
	fwrite_unlocked(at, 1, end - at, out);
}

/* A sparse field, and each cause, is left out if it is 0 or empty. */
static void write_cell(FILE *out, const struct cell *cell, const void *value)
{
	char *word __free = NULL;
	enum type type = cell->field->type;

	if ((cell->field->sparse || type == TYPE_CAUSES) &&
	    (type == TYPE_TEXT ? !*(const char *)value : !*(const u64 *)value))
		return;
	fputc_unlocked(' ', out);
	fputs_unlocked(cell->name, out);
	fputc_unlocked('=', out);
	word = type == TYPE_TEXT ? text_escape(value, TEXT_WORD) : NULL;
	if (word)
		fputs_unlocked(word, out);
	else
		write_number(out, *(const u64 *)value, type == TYPE_S64 && *(const s64 *)value < 0);
}

/* Writes a row as text, and returns the number of lines that it took. */
size_t rows_write(FILE *out, enum table_id table, const void *row)
{
	const struct cells *cells = cells_of(table);
	const struct hist *hist = NULL;
	size_t lines = 1;

	fprintf(out, "%s%s", table == TABLE_bucket ? "  " : "", schema_of(table)->name);
	for_each(cell, cells->items, cells->count)
		if (cell->field->type == TYPE_HIST)
			hist = field_in(cell->field, row);
		else
			write_cell(out, cell, (char *)row + cell->offset);
	fputc('\n', out);
	for (int i = 0; hist && i < NC_BUCKETS; i++)
		if (hist->buckets[i])
			lines += rows_write(out, TABLE_bucket, &BUCKET(hist, i));
	return lines;
}

void recorder_begin(struct recorder *recorder, FILE *out, enum recording_version version)
{
	*recorder = (struct recorder) { out, version };
	if (version == RECORDING_SMALL)
		frame_init(&recorder->store.frame, true);
	fprintf(out, "numacost-recording version=%d writer=%s\n", version, NC_VERSION);
}

/*
 * Rows that describe the machine's state are left out if @previous has them too. The caller
 * frees the list, but not the rows in it.
 */
static struct table rows_to_write(enum table_id id, const struct snapshot *window,
				  const struct snapshot *previous)
{
	bool is_state = schema_of(id)->presence == STATE;
	struct table list = {};

	for_each(row, window->tables[id].rows, window->tables[id].count) {
		const void *old = is_state ? snapshot_find(previous, id, *row) : NULL;

		if (!old || memcmp(*row, old, schema_of(id)->row_size) != 0)
			*push(list.rows, list.count) = *row;
	}
	return list;
}

struct error *recorder_write(struct recorder *recorder, const struct snapshot *window,
			     const struct snapshot *previous)
{
	size_t lines = 0;

	for (enum table_id id = 0; id < nr_tables; id++) {
		struct table list = rows_to_write(id, window, previous);

		if (recorder->version == RECORDING_TEXT)
			for_each(row, list.rows, list.count)
				lines += rows_write(recorder->out, id, *row);
		else if (list.count)
			pack_table(&recorder->store, id, &list);
		free(list.rows);
	}
	if (recorder->version == RECORDING_TEXT)
		fprintf(recorder->out, "end lines=%zu\n", lines);
	else if (!frame_write(&recorder->store.frame, recorder->out))
		return error_new("a sample is too large for a small recording; leave out --small");
	return NULL;
}

void recorder_end(struct recorder *recorder)
{
	if (recorder->version == RECORDING_TEXT)
		fputs("done\n", recorder->out);
	else
		frame_write(&recorder->store.frame, recorder->out);
}

void recorder_free(struct recorder *recorder)
{
	column_store_free(&recorder->store);
}
