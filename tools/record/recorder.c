// SPDX-License-Identifier: GPL-2.0
/* Writes recordings. docs/reference.md gives the formats. */
#include "../module/version.h"
#include "record/pack.h"
#include "record/recorder.h"

void recorder_begin(struct recorder *recorder, FILE *out, enum recording_version version)
{
	*recorder = (struct recorder) { out, version };
	if (version == RECORDING_SMALL)
		frame_init_writer(&recorder->sheets.frame);
	fprintf(out, "numacost-recording version=%d writer=%s\n", version, NC_VERSION);
}

/* The rows are borrowed, and the caller frees their list. */
static struct table news_of(enum table_id id, const struct snapshot *window,
			    const struct snapshot *previous)
{
	const struct schema *schema = schema_of(id);
	struct table news = {};

	for_each(row, window->tables[id].rows, window->tables[id].count) {
		const void *old = schema->presence == STATE ? snapshot_find(previous, id, *row) : NULL;

		if (!old || memcmp(*row, old, schema->row_size) != 0)
			*push(news.rows, news.count) = *row;
	}
	return news;
}

/* What describes the machine is written only when it differs from @previous. */
struct error *recorder_write(struct recorder *recorder, const struct snapshot *window,
			     const struct snapshot *previous)
{
	size_t lines = 0;

	for (enum table_id id = 0; id < NR_TABLES; id++) {
		struct table news = news_of(id, window, previous);

		if (recorder->version == RECORDING_TEXT)
			for_each(row, news.rows, news.count)
				lines += rows_write(recorder->out, id, *row);
		else if (news.count)
			pack_table(&recorder->sheets, id, &news);
		free(news.rows);
	}
	if (recorder->version == RECORDING_TEXT)
		fprintf(recorder->out, "end lines=%zu\n", lines);
	else if (!frame_write(&recorder->sheets.frame, recorder->out))
		return error_new("a sample is too large for a small recording; leave out --small");
	return NULL;
}

void recorder_end(struct recorder *recorder)
{
	if (recorder->version == RECORDING_TEXT)
		fputs("done\n", recorder->out);
	else
		frame_write(&recorder->sheets.frame, recorder->out);
}

void recorder_free(struct recorder *recorder)
{
	frame_free_writer(&recorder->sheets.frame);
	sheets_free(&recorder->sheets);
}
