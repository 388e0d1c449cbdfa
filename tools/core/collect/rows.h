/* SPDX-License-Identifier: GPL-2.0 */
/* Rows as text: the lines of debugfs, which recordings use too. */
#ifndef NC_COLLECT_ROWS_H
#define NC_COLLECT_ROWS_H

#include "core/model/snapshot.h"

#define MAX_ROWS 100000
/* Far above any real one, and safe to use as a size or an index. */
#define MAX_S64 (1ULL << 31)

/* Set the first, and zero the rest. */
struct row_parser {
	struct snapshot *snapshot;
	enum table_id table;	/* of the last row */
	struct hist *hist;	/* of that, to which bucket lines belong */
	u64 hist_count;
	bool skipping;		/* the last row was of a kind from a later release */
	char problem[300];	/* why a call returned false */
};

bool rows_text_fits(const struct field *field, const char *text);
bool rows_put(struct row_parser *parser, enum table_id table, const void *row);
bool rows_parse(struct row_parser *parser, char *line);
bool rows_end(struct row_parser *parser);
bool rows_header(const char *line, const char *prefix, u64 *number);
PRINTF(2) bool rows_fail(struct row_parser *parser, const char *format, ...);
__must_check struct error *rows_read_debugfs(FILE *file, const char *name, struct snapshot *to);

#endif
