// SPDX-License-Identifier: GPL-2.0
/*
 * Parses and writes "kind field=value ..." lines. Unknown kinds and fields are
 * passed over, so that a reader works with the modules and files of later releases.
 */
#include <ctype.h>

#include "../module/version.h"
#include "base/text.h"
#include "collect/rows.h"

/* Far above any real one, and safe to use as a size or an index. */
#define MAX_S64 (1ULL << 31)

/* strspn() and strcspn() build a table on each call, which costs more than a word. */
static char *next_word(char **line)
{
	char *word = *line, *end;

	while (*word == ' ' || *word == '\t')
		word++;
	for (end = word; *end && *end != ' ' && *end != '\t';)
		end++;
	*line = end + !!*end;
	*end = '\0';
	return *word ? word : NULL;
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
	if (field->type != TYPE_TEXT || !unescape(to, field->size, text))
		return false;
	/* Keys are shown as they are, as labels, so they must be plain names. */
	return field->role != KEY ||
	       (*text && !text[strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789_")]);
}

/* Which of @field's numbers is called @name, or -1. Only causes have more than one. */
static int part_named(const struct field *field, const char *name)
{
	if (field->type != TYPE_CAUSES)
		return *field->name == *name && same(field->name, name) ? 0 : -1;
	for_each_cause(cause)
		if (*causes[cause].field == *name && same(causes[cause].field, name))
			return (int)cause;
	return -1;
}

static bool parse_fields(struct lines *lines, const struct field *fields, void *row, char *line)
{
	unsigned __int128 seen = 0, bit;
	char *name;

	while ((name = next_word(&line))) {
		char *value = strchr(name, '=');

		if (!value)
			return lines_fail(lines, "'%.40s' is not of the form field=value", name);
		*value++ = '\0';
		for (int i = 0; fields[i].name; i++) {
			int part = part_named(&fields[i], name);

			if (part < 0)
				continue;
			/* The causes take the highest bits. */
			bit = (typeof(bit))1 << (fields[i].type == TYPE_CAUSES ? 127 - part : i);
			if (seen & bit)
				return lines_fail(lines, "the field %s is given twice", name);
			if (!parse_value(&fields[i], (u64 *)field_in(&fields[i], row) + part, value))
				return lines_fail(lines, "bad value '%.40s' for %s", value, name);
			seen |= bit;
			break;
		}
	}
	for (int i = 0; fields[i].name; i++)
		if (fields[i].role == KEY && !(seen >> i & 1))
			return lines_fail(lines, "the field %s is missing", fields[i].name);
	return true;
}

static bool parse_bucket(struct row_parser *parser, char *line)
{
	struct bucket_row row = {};
	unsigned int bucket;

	if (parser->skipping)
		return true;
	if (!parser->hist)
		return lines_fail(parser->lines, "a bucket belongs to no histogram");
	if (!parse_fields(parser->lines, schema_of(TABLE_bucket)->fields, &row, line))
		return false;
	bucket = nc_bucket(row.from_ns);
	if (row.from_ns != nc_bucket_start(bucket) || row.to_ns != nc_bucket_start(bucket + 1))
		return lines_fail(parser->lines, "no bucket runs from %llu to %llu ns", row.from_ns,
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
		return lines_fail(parser->lines, "the buckets above hold %llu events, not %llu",
				  hist_count(hist), parser->hist_count);
	return true;
}

static bool parse_row(struct row_parser *parser, enum table_id table, char *line)
{
	const struct schema *schema = schema_of(table);
	union any_row row;
	void *stored;

	memset(&row, 0, schema->row_size);
	if (!parse_fields(parser->lines, schema->fields, &row, line))
		return false;
	if (snapshot_find(parser->snapshot, table, &row))
		return lines_fail(parser->lines, "this %s line is given twice", schema->name);
	if (parser->snapshot->tables[table].count >= MAX_ROWS)
		return lines_fail(parser->lines, "more %s lines than the limit of %d", schema->name,
				  MAX_ROWS);
	stored = snapshot_put(parser->snapshot, table, &row);
	for_each_field(field, table) {
		if (field->type == TYPE_HIST)
			parser->hist = field_in(field, stored);
		else if (*field->name == 'c' && same(field->name, "count"))
			parser->hist_count = field_u64(field, stored);
	}
	return true;
}

bool rows_parse(struct row_parser *parser, char *line)
{
	const char *kind = next_word(&line);

	if (!kind)
		return true;
	if (same(kind, "bucket"))
		return parse_bucket(parser, line);
	if (!rows_end(parser))
		return false;
	parser->skipping = false;
	for (enum table_id table = 0; table < NR_TABLES; table++)
		if (*kind == *schema_of(table)->name && same(kind, schema_of(table)->name))
			return parse_row(parser, table, line);
	parser->skipping = true;
	if (kind[strspn(kind, "abcdefghijklmnopqrstuvwxyz_")])
		return lines_fail(parser->lines, "'%.40s' is no kind of line", kind);
	return parse_fields(parser->lines, &(struct field) {}, NULL, line);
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

bool rows_read_debugfs(struct lines *lines, struct snapshot *snapshot)
{
	struct row_parser parser = { lines, snapshot };
	u64 format;
	char *line;

	if (!rows_header(lines_next(lines), "numacost format=", &format))
		return lines_fail(lines, "it does not start with 'numacost format='");
	if (format != NC_FORMAT)
		return lines_fail(lines, "the module writes format %llu, and this reader (%s) knows format %d; install the reader and the module of one release",
				  format, NC_VERSION, NC_FORMAT);
	while ((line = lines_next(lines)))
		if (!rows_parse(&parser, line))
			return false;
	return lines->end == LINES_EOF && rows_end(&parser);
}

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
