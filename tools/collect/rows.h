/* SPDX-License-Identifier: GPL-2.0 */
/* Rows as text: the lines of debugfs, which recordings use too. */
#ifndef NC_COLLECT_ROWS_H
#define NC_COLLECT_ROWS_H

#include "collect/lines.h"
#include "model/snapshot.h"

#define MAX_ROWS 100000

/* Set the first two, and zero the rest. */
struct row_parser {
	struct lines *lines;
	struct snapshot *snapshot;
	struct hist *hist;	/* of the last row, to which bucket lines belong */
	u64 hist_count;
	bool skipping;		/* the last row was of a kind from a later release */
};

bool rows_parse(struct row_parser *parser, char *line);
bool rows_end(struct row_parser *parser);
bool rows_header(const char *line, const char *prefix, u64 *number);
bool rows_read_debugfs(struct lines *lines, struct snapshot *snapshot);
size_t rows_write(FILE *out, enum table_id table, const void *row);

#endif
