/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The small format, which docs/reference.md defines. Each sample is a frame: a series of numbers
 * and strings, compressed and under a checksum. It holds each table column by column. A value is
 * predicted from those before it, and only the difference, its residual, is written.
 */
#ifndef NC_RECORD_SMALL_H
#define NC_RECORD_SMALL_H

#include "core/collect/rows.h"
#include "lines/lines.h"

struct bytes {
	unsigned char *data;
	size_t size, capacity;
};

/*
 * A number is stored in two parts. Its symbol is a byte that gives its sign, its length and its
 * two top bits, and is deflated. Its lower bits would not compress, so they are stored raw.
 * One struct frame serves all the frames of a file in turn.
 */
struct frame {
	struct bytes symbols, deflated, raw;
	size_t symbols_done;	/* how many have been deflated, or read */
	size_t raw_bits_done;	/* how many have been written, or read */
	bool writing;
	bool bad;		/* the reader asked for something that the frame does not have */
	unsigned long crc;	/* of the file so far */
	z_stream zlib;
};

void frame_init(struct frame *frame, bool writing);
void frame_free(struct frame *frame);

void frame_put(struct frame *frame, s64 number);
void frame_put_string(struct frame *frame, const char *string);
void frame_end_block(struct frame *frame);
bool frame_write(struct frame *frame, FILE *out);

bool frame_read(struct frame *frame, struct lines *lines);
void frame_get_many(struct frame *frame, u64 *numbers, size_t count);
u64 frame_get(struct frame *frame, u64 max);
const char *frame_get_string(struct frame *frame);
bool frame_at_end(const struct frame *frame);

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
	size_t nr_keys;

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
	uint16_t *key_numbers;		/* for each of KEY_SLOTS, from 1 as they are first used */
	size_t nr_keys;
	size_t nr_rows;			/* in the current sample */
	u64 *keys, *sums;		/* for each of those rows: its key's index, and room for a sum */
};

/* What the writer or the reader of a small recording keeps from one sample to the next. */
struct column_store {
	struct frame frame;
	struct column_table *tables;
	size_t nr_tables, nr_columns;
};

const char *column_suffix(enum type type);
void column_add_string(struct column *column, const char *text);
void column_table_number_keys(struct column_table *table);
u64 *column_key_slots(const struct column_table *table, struct column *column);
struct column_table *column_table_add(struct column_store *store, const char *heading);
void column_table_begin(struct column_table *table, size_t nr_rows);
void column_table_end(struct column_table *table);
const u64 *column_table_sum(struct column_table *table, size_t first, size_t count);
void column_store_free(struct column_store *store);

void pack_table(struct column_store *store, enum table_id id, const struct table *rows);
bool unpack_sample(struct column_store *store, struct row_parser *parser);

#endif
