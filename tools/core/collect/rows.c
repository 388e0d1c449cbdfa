// SPDX-License-Identifier: GPL-2.0
/*
 * Parses "kind field=value ..." lines. Unknown kinds and fields are
 * passed over, so that a reader works with the recordings of later releases, and without
 * the subject that a line is for.
 */
#include "../module/version.h"
#include "core/collect/rows.h"

/* Keeps the first problem. Returns false. */
bool rows_fail(struct row_parser *parser, const char *format, ...)
{
	char *problem __free = format_arguments(format);

	if (!*parser->problem)
		COPY(parser->problem, problem);
	return false;
}

static bool ends_word(char c)
{
	return c <= ' ' && (c == ' ' || !c || c == '\t');
}

/* strspn() and strcspn() build a table on each call, which costs more than a word. */
static char *skip_blanks(char *text)
{
	while (*text == ' ' || *text == '\t')
		text++;
	return text;
}

/* The word at *@line, which may be empty. */
static char *cut_word(char **line)
{
	char *word = *line, *end = word;

	while (!ends_word(*end))
		end++;
	*line = end + !!*end;
	*end = '\0';
	return word;
}

static bool unescape(char *to, size_t size, const char *from)
{
	memset(to, 0, size);
	for (; *from && size > 1; size--) {
		if (*from != '\\') {
			*to++ = *from++;
			continue;
		}
		if (from[1] != 'x' || !isxdigit((unsigned char)from[2]) ||
		    !isxdigit((unsigned char)from[3]))
			return false;
		*to = (char)strtol((char[]) { from[2], from[3], 0 }, NULL, 16);
		if (!*to++)
			return false;
		from += 4;
	}
	return !*from;
}

/* Keys are shown as they are, as labels, so they must be plain names. */
bool rows_text_fits(const struct field *field, const char *text)
{
	return strlen(text) < field->size &&
	       (field->role != KEY ||
		(*text && !text[strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789_")]));
}

static bool parse_value(const struct field *field, void *to, const char *text)
{
	u64 value;

	if (field->type == TYPE_U64 || field->type == TYPE_CAUSES)
		return parse_u64(text, to);
	if (field->type == TYPE_S64) {
		if (!parse_u64(text + (*text == '-'), &value) || value >= MAX_S64)
			return false;
		*(s64 *)to = *text == '-' ? -(s64)value : (s64)value;
		return true;
	}
	return field->type == TYPE_TEXT && unescape(to, field->size, text) &&
	       (field->role != KEY || rows_text_fits(field, to));
}

/* Moves *@line past the value. */
static bool take_value(struct row_parser *parser, const struct cell *cell, void *row, char **line)
{
	void *to = (char *)row + cell->offset;
	char *at = *line;
	u64 sum = 0;

	/* Nearly all are numbers that are too short to overflow. */
	if (cell->field->type != TYPE_TEXT) {
		for (; *at >= '0' && *at <= '9'; at++)
			sum = 10 * sum + (*at - '0');
		if (at > *line && at - *line < (cell->field->type == TYPE_S64 ? 10 : 20) &&
		    ends_word(*at) && cell->field->type != TYPE_HIST) {
			*(u64 *)to = sum;
			*line = at;
			return true;
		}
	}
	at = cut_word(line);
	return parse_value(cell->field, to, at) ||
	       rows_fail(parser, "bad value '%.40s' for %s", at, cell->name);
}

/* The cell that *@line starts with, or NULL; moves past its '='. It is mostly the @next one. */
static const struct cell *take_name(const struct cells *cells, size_t next, char **line)
{
	for (size_t left = cells->count; left; left--, next++) {
		const char *name = cells->items[next = next < cells->count ? next : 0].name;
		char *at = *line;

		for (; *name && *name == *at; name++)
			at++;
		if (!*name && *at == '=') {
			*line = at + 1;
			return &cells->items[next];
		}
	}
	return NULL;
}

static bool parse_fields(struct row_parser *parser, const struct cells *cells, void *row,
			 char *line)
{
	bool seen[MAX_CELLS] = {};
	size_t next = 0;

	while (*(line = skip_blanks(line))) {
		const struct cell *cell = take_name(cells, next, &line);

		if (!cell) {
			const char *word = cut_word(&line);

			if (!strchr(word, '='))
				return rows_fail(parser, "'%.40s' is not of the form field=value",
						 word);
			continue;
		}
		next = cell - cells->items;
		if (seen[next])
			return rows_fail(parser, "the field %s is given twice", cell->name);
		seen[next++] = true;
		if (!take_value(parser, cell, row, &line))
			return false;
	}
	for (size_t i = 0; i < cells->count && cells->items[i].field->role == KEY; i++)
		if (!seen[i])
			return rows_fail(parser, "the field %s is missing", cells->items[i].name);
	return true;
}

static bool parse_bucket(struct row_parser *parser, char *line)
{
	struct bucket_row row = {};
	unsigned int bucket;

	if (parser->skipping)
		return true;
	if (!parser->hist)
		return rows_fail(parser, "a bucket belongs to no histogram");
	if (!parse_fields(parser, cells_of(TABLE_bucket), &row, line))
		return false;
	bucket = nc_bucket(row.from_ns);
	if (row.from_ns != nc_bucket_start(bucket) || row.to_ns != nc_bucket_start(bucket + 1))
		return rows_fail(parser, "no bucket runs from %llu to %llu ns", row.from_ns,
				 row.to_ns);
	parser->hist->buckets[bucket] += row.count;
	return true;
}

/* Call it after the last line. */
bool rows_end(struct row_parser *parser)
{
	const struct hist *hist = parser->hist;

	parser->hist = NULL;
	if (hist && hist_count(hist) != parser->hist_count)
		return rows_fail(parser, "the buckets above hold %llu events, not %llu",
				 hist_count(hist), parser->hist_count);
	return true;
}

/* Stores a copy of @row, whose buckets may be yet to come. */
bool rows_put(struct row_parser *parser, enum table_id table, const void *row)
{
	const struct schema *schema = schema_of(table);
	size_t count = parser->snapshot->tables[table].count;
	void *stored = snapshot_put(parser->snapshot, table, row);

	parser->table = table;
	if (parser->snapshot->tables[table].count == count)
		return rows_fail(parser, "this %s line is given twice", schema->name);
	if (count >= MAX_ROWS)
		return rows_fail(parser, "more %s lines than the limit of %d", schema->name,
				 MAX_ROWS);
	/* A row that has a histogram ends with its count, its total and that. */
	if (schema->last->type == TYPE_HIST) {
		parser->hist = field_in(schema->last, stored);
		parser->hist_count = field_u64(schema->last - 2, stored);
	}
	return true;
}

static bool parse_row(struct row_parser *parser, enum table_id table, char *line)
{
	union any_row row;

	memset(&row, 0, schema_of(table)->row_size);
	return parse_fields(parser, cells_of(table), &row, line) &&
	       rows_put(parser, table, &row);
}

bool rows_parse(struct row_parser *parser, char *line)
{
	enum table_id table;
	const char *kind;

	line = skip_blanks(line);
	kind = cut_word(&line);
	if (!*kind)
		return true;
	if (same(kind, "bucket"))
		return parse_bucket(parser, line);
	if (!rows_end(parser))
		return false;
	table = same(kind, schema_of(parser->table)->name) ? parser->table : table_named(kind);
	parser->skipping = table == nr_tables;
	if (!parser->skipping)
		return parse_row(parser, table, line);
	if (kind[strspn(kind, "abcdefghijklmnopqrstuvwxyz_")])
		return rows_fail(parser, "'%.40s' is no kind of line", kind);
	return parse_fields(parser, &(struct cells) {}, NULL, line);
}

/* Whether @line is @prefix and a number, with or without more fields after it. */
bool rows_header(const char *line, const char *prefix, u64 *number)
{
	char *digits __free = NULL;

	if (!line || !starts(line, prefix))
		return false;
	line += strlen(prefix);
	digits = must(strndup(line, strcspn(line, " ")));
	return parse_u64(digits, number);
}

static bool parse_format(struct row_parser *parser, const char *line)
{
	u64 format;

	if (!rows_header(line, "numacost format=", &format))
		return rows_fail(parser, "it does not start with 'numacost format='");
	return format == NC_FORMAT ||
	       rows_fail(parser, "the module writes format %llu, and this reader (%s) knows format %d; install the reader and the module of one release",
			 format, NC_VERSION, NC_FORMAT);
}

/* Closes @file. An error has its @name, and the number of the line. */
struct error *rows_read_debugfs(FILE *file, const char *name, struct snapshot *to)
{
	char *line __free = NULL;
	struct row_parser parser = { to };
	size_t size = 0, number = 0;

	while (!*parser.problem && getline(&line, &size, file) > 0) {
		line[strcspn(line, "\r\n")] = '\0';
		if (number++)
			rows_parse(&parser, line);
		else
			parse_format(&parser, line);
	}
	if (ferror(file))
		rows_fail(&parser, "%s", strerror(errno));
	else if (!number)
		parse_format(&parser, NULL);
	else
		rows_end(&parser);
	fclose(file);
	return !*parser.problem ? NULL :
	       error_new("%s:%zu: %s", name, MAX(number, 1), parser.problem);
}
