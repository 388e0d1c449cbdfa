// SPDX-License-Identifier: GPL-2.0
/* Writes a recording, one sample at a time. */
#include "../module/version.h"
#include "core/base/text.h"
#include "record/recording.h"

static void write_field(FILE *out, const struct field *field, const void *row)
{
	char *word __free = NULL;
	const u64 *numbers = field_in(field, row);

	if (field->type == TYPE_CAUSES) {
		for_each_cause(cause)
			if (numbers[cause])
				fprintf(out, " %s=%llu", causes[cause].field, numbers[cause]);
	} else if (field->type == TYPE_TEXT) {
		word = text_escape(field_in(field, row), TEXT_WORD);
		if (*word || !field->sparse)
			fprintf(out, " %s=%s", field->name, word);
	} else if (*numbers || !field->sparse) {
		fprintf(out, field->type == TYPE_S64 ? " %s=%lld" : " %s=%llu", field->name, *numbers);
	}
}

/* Returns the number of lines. */
size_t rows_write(FILE *out, enum table_id table, const void *row)
{
	const struct hist *hist = NULL;
	size_t lines = 1;

	fprintf(out, "%s%s", table == TABLE_bucket ? "  " : "", schema_of(table)->name);
	for_each_field(field, table) {
		if (field->type == TYPE_HIST)
			hist = field_in(field, row);
		else
			write_field(out, field, row);
	}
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
	const struct schema *schema = schema_of(id);
	struct table list = {};

	for_each(row, window->tables[id].rows, window->tables[id].count) {
		const void *old = schema->presence == STATE ? snapshot_find(previous, id, *row) : NULL;

		if (!old || memcmp(*row, old, schema->row_size) != 0)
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
