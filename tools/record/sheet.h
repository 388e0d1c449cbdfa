/* SPDX-License-Identifier: GPL-2.0 */
/* A table as a small recording has it: column by column, each as it differs from a guess. */
#ifndef NC_COLLECT_SHEET_H
#define NC_COLLECT_SHEET_H

#include "record/frames.h"
#include "record/rows.h"

/* These and the guesses' numbers are part of the format. */
#define SHEET_MEMORY 16384
#define SHEET_WORD_BYTES 65536

/* A word is padded with zeroes to this size, which most text fields have. */
#define SHORT_WORD 32

enum guess {
	GUESS_EMPTY,	/* all are 0, and nothing follows */
	GUESS_ZERO,
	GUESS_ABOVE,	/* as in the row before */
	GUESS_RECALL,	/* as in the last row that had the same first column */
	GUESS_SUM,	/* of some neighbouring columns further left */
};

struct column {
	enum type type;			/* U64 for any number, TEXT or HIST */
	const struct field *field;	/* NULL if it is from a later release */
	size_t offset;			/* in a row */
	u64 *values;			/* of the sample at hand */
	bool empty;
	u64 last, *memory;
	/* A text's value is its place among these, from 1, or 0 if it is empty. */
	struct word {
		const char *text;
		u64 value;
	} **words;
	size_t nr_words, word_bytes;
	void *by_text;			/* the writer's tsearch() tree */
};

struct sheet {
	enum table_id table;		/* NR_TABLES if it is from a later release */
	struct column *columns;
	size_t nr_columns;
	bool has_hist;
	size_t nr_rows;			/* of the sample at hand */
	u64 *values;
};

/* What the writer or the reader of a small recording keeps from sample to sample. */
struct sheets {
	struct frame frame;
	struct sheet *items;
	size_t count, nr_columns;
};

struct sheet *sheets_add(struct sheets *sheets, const char *heading);
void sheets_free(struct sheets *sheets);
void sheet_begin(struct sheet *sheet, size_t nr_rows);
void sheet_end(struct sheet *sheet);
void sheet_sum(const struct sheet *sheet, size_t first, size_t count, u64 *sums);
struct word *column_add_word(struct column *column, const char *text);
u64 *column_memory(struct column *column);

#endif
