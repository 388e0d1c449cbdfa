/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A small recording stores each table column by column. Each value is predicted from those
 * before it, and only the difference from the prediction, its residual, is written.
 */
#ifndef NC_RECORD_COLUMNS_H
#define NC_RECORD_COLUMNS_H

#include "core/collect/rows.h"
#include "record/frame.h"

/* These two, and the numbers of the predictors, are part of the format. */
#define KEY_SLOTS 16384
#define MAX_DICTIONARY_BYTES 65536

/* Most text fields have this size. Strings are padded to it, so that they are copied quickly. */
#define SHORT_STRING 32

enum predictor {
	PREDICT_EMPTY,		/* all values are 0, and no residuals follow */
	PREDICT_ZERO,
	PREDICT_PREVIOUS,	/* the value in the row before */
	PREDICT_SAME_KEY,	/* the value in the last row that had the same first column */
	PREDICT_SUM,		/* the sum of some adjacent columns further left */
};

struct column {
	enum type type;			/* TYPE_TEXT, TYPE_HIST, or TYPE_U64 for any number */
	const struct field *field;	/* NULL if this release does not know the column */
	size_t offset;			/* within a row */
	u64 *values;			/* in the current sample */
	bool empty;
	u64 previous, *by_key;		/* what the predictors remember */

	/* The dictionary. A text's value is its position in it, from 1; that of no text is 0. */
	char **strings;
	size_t nr_strings, string_bytes;
	struct json_object *positions;	/* the writer's hash table from string to position */
};

struct column_table {
	enum table_id id;		/* nr_tables if this release does not know the table */
	struct column *columns;
	size_t nr_columns;
	bool has_hist;
	size_t nr_rows;			/* in the current sample */
	u64 *values;			/* of all columns, starting with the first */
};

/* What the writer or the reader of a small recording keeps from one sample to the next. */
struct column_store {
	struct frame frame;
	struct column_table *tables;
	size_t nr_tables, nr_columns;
};

const char *column_suffix(enum type type);
void column_add_string(struct column *column, const char *text);
u64 *column_key_slots(struct column *column);
struct column_table *column_table_add(struct column_store *store, const char *heading);
void column_table_begin(struct column_table *table, size_t nr_rows);
void column_table_end(struct column_table *table);
void column_table_sum(const struct column_table *table, size_t first, size_t count, u64 *sums);
void column_store_free(struct column_store *store);

void pack_table(struct column_store *store, enum table_id id, const struct table *rows);
bool unpack_sample(struct column_store *store, struct row_parser *parser);

#endif
