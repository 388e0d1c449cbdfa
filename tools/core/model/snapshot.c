// SPDX-License-Identifier: GPL-2.0
/* Finds, adds and subtracts rows, by their schema. */
#include "core/model/snapshot.h"
#include "core/subject.h"

/* @field is the first of their table. */
static inline int compare_keys(const struct field *field, const void *a, const void *b)
{
	for (; field->role == KEY; field++) {
		const void *x = field_in(field, a), *y = field_in(field, b);
		int order;

		if (field->type == TYPE_TEXT)
			order = strcmp(x, y);
		else
			order = COMPARE(*(const s64 *)x, *(const s64 *)y);
		if (order)
			return order;
	}
	return 0;
}

/* True if the key is there; either way *index moves on to where it belongs. */
static bool search(const struct table *table, const struct schema *schema, const void *key,
		   size_t *index)
{
	size_t end = table->count;

	/* Rows mostly arrive in order: at the end, or not far beyond the one before. */
	if (!end || (!*index && compare_keys(schema->fields, table->rows[end - 1], key) < 0)) {
		*index = end;
		return false;
	}
	for (size_t step = *index ? 1 : end; *index < end; step *= 2) {
		size_t probe = *index + MIN(step - 1, (end - *index) / 2);
		int order = compare_keys(schema->fields, table->rows[probe], key);

		if (!order) {
			*index = probe;
			return true;
		}
		if (order < 0)
			*index = probe + 1;
		else
			end = probe;
		step = MIN(step, end);
	}
	return false;
}

/* For keys that come in their order, which makes it quicker. *@next starts at 0. */
void *snapshot_find_next(const struct snapshot *snapshot, enum table_id id, const void *key,
			 size_t *next)
{
	const struct table *table = &snapshot->tables[id];

	return search(table, schema_of(id), key, next) ? table->rows[(*next)++] : NULL;
}

void *snapshot_find(const struct snapshot *snapshot, enum table_id id, const void *key)
{
	return snapshot_find_next(snapshot, id, key, &(size_t) { 0 });
}

const void *snapshot_get(const struct snapshot *snapshot, enum table_id table, const void *key)
{
	static const union any_row zeroes;

	return snapshot_find(snapshot, table, key) ?: (const void *)&zeroes;
}

/*
 * A view of @snapshot, which borrows its rows. The table @id has only those with this @value in
 * the field @name, and must be sorted by that field.
 */
struct snapshot snapshot_where(const struct snapshot *snapshot, enum table_id id, const char *name, s64 value)
{
	const struct table *table = &snapshot->tables[id];
	const struct field *field = field_named(id, name);
	size_t first = BISECT(i, table->count, (s64)field_u64(field, table->rows[i]) >= value);
	size_t end = BISECT(i, table->count, (s64)field_u64(field, table->rows[i]) > value);
	struct snapshot view = *snapshot;

	view.tables[id] = (struct table) { first < end ? table->rows + first : NULL, end - first };
	return view;
}

static void *insert(struct table *table, size_t index, const void *row, size_t size)
{
	void *copy = table->spare ? table->rows[table->count] : must(malloc(size));

	if (table->spare)
		table->spare--;
	else
		table->rows = grow(table->rows, table->count, sizeof(*table->rows));
	if (index < table->count)
		memmove(table->rows + index + 1, table->rows + index,
			(table->count - index) * sizeof(*table->rows));
	table->count++;
	table->rows[index] = copy;
	return memcpy(copy, row, size);
}

/* Stores a copy of @row, in place of any with the same keys. */
void *snapshot_put(struct snapshot *snapshot, enum table_id id, const void *row)
{
	const struct schema *schema = schema_of(id);
	struct table *table = &snapshot->tables[id];
	size_t index = 0;

	if (search(table, schema, row, &index))
		return memcpy(table->rows[index], row, schema->row_size);
	return insert(table, index, row, schema->row_size);
}

/* The weight at *@rank, from 1 for the greatest. That becomes its rank among its equals. */
static u64 weight_at(const u64 *weights, size_t count, size_t *rank)
{
	u64 found = 0, any = 1;

	for_each(weight, weights, count)
		any |= *weight;
	for (int shift = (63 - __builtin_clzll(any)) & ~7; shift >= 0; shift -= 8) {
		size_t with_byte[256] = {};
		u64 byte = 255;

		for_each(weight, weights, count)
			if ((*weight ^ found) >> shift < 256)
				with_byte[*weight >> shift & 255]++;
		while (with_byte[byte] < *rank)
			*rank -= with_byte[byte--];
		found |= byte << shift;
	}
	return found;
}

/* See keep_rows(). Frees the @weights. */
void snapshot_keep(struct snapshot *snapshot, enum table_id id, size_t count, u64 *weights)
{
	struct table *table = &snapshot->tables[id];
	size_t kept = 0, equals = MIN(count, table->count);
	u64 least = weight_at(weights, table->count, &equals);

	for (size_t i = 0; i < table->count; i++) {
		if (weights[i] < least || (weights[i] == least && !equals))
			continue;
		equals -= weights[i] == least;
		SWAP(table->rows[i], table->rows[kept]);
		kept++;
	}
	table->spare += table->count - kept;
	table->count = kept;
	free(weights);
}

/* See rank_rows(). Frees the @weights. */
void *snapshot_rank(const struct snapshot *snapshot, enum table_id id, u64 *weights)
{
	const struct table *table = &snapshot->tables[id];
	void **rows = must(calloc(table->count + 1, sizeof(*rows)));
	struct weighed {
		u64 weight;
		void *row;
	} *all __free = must(calloc(table->count + 1, sizeof(*all)));

	for (size_t i = 0; i < table->count; i++)
		all[i] = (struct weighed) { weights[i], table->rows[i] };
	SORT_BY(all, table->count, weight);
	for (size_t i = 0; i < table->count; i++)
		rows[i] = all[i].row;
	free(weights);
	return rows;
}

/* For snapshot_where(): a table that borrows the rows, sorted by a field. The caller frees its array. */
struct table snapshot_sorted(const struct snapshot *snapshot, enum table_id id, const char *name)
{
	const struct field *field = field_named(id, name);
	/* The greatest weight comes first. */
	u64 *weights = weigh_rows(char, row, snapshot, id, INT64_MAX - field_u64(field, row));

	return (struct table) { snapshot_rank(snapshot, id, weights), snapshot->tables[id].count };
}

/* Margins do not add up; report_add() sets them. */
void row_add(enum table_id table, void *sum, const void *row)
{
	schema_of(table)->add(sum, row);
}

/* For rows that come in the order of their keys; *@next starts at 0. */
static void add_next(struct snapshot *sum, enum table_id id, const void *row, size_t *next)
{
	const struct schema *schema = schema_of(id);
	struct table *table = &sum->tables[id];

	if (search(table, schema, row, next))
		schema->add(table->rows[*next], row);
	else
		insert(table, *next, row, schema->row_size);
	++*next;
}

void snapshot_add_row(struct snapshot *sum, enum table_id table, const void *row)
{
	add_next(sum, table, row, &(size_t) { 0 });
}

void snapshot_add_table(struct snapshot *sum, const struct snapshot *window, enum table_id table)
{
	size_t next = 0;

	for_each(row, window->tables[table].rows, window->tables[table].count)
		add_next(sum, table, *row, &next);
}

void snapshot_add(struct snapshot *sum, const struct snapshot *window)
{
	for (enum table_id id = 0; id < nr_tables; id++)
		snapshot_add_table(sum, window, id);
}

/* Adds up the rows that differ only in @keys, which has commas between them. Those become zeroes. */
void snapshot_sum(struct snapshot *sums, const struct snapshot *window, enum table_id table, const char *keys)
{
	union any_row sum;

	for_each_row_as(char, row, window, table) {
		memcpy(&sum, row, schema_of(table)->row_size);
		for_each_field(field, table)
			if (field->role == KEY && list_has(keys, field->name))
				memset(field_in(field, &sum), 0, field->size);
		snapshot_add_row(sums, table, &sum);
	}
}

/* Frees the rows that are kept for reuse. */
void snapshot_trim(struct snapshot *snapshot, enum table_id id)
{
	struct table *table = &snapshot->tables[id];

	while (table->spare)
		free(table->rows[table->count + --table->spare]);
}

void snapshot_clear(struct snapshot *snapshot, enum table_id id)
{
	struct table *table = &snapshot->tables[id];

	table->spare += table->count;
	table->count = 0;
	snapshot_trim(snapshot, id);
	free(table->rows);
	*table = (struct table) {};
}

/* Empties it, to be filled with much the same again. */
void snapshot_reuse(struct snapshot *snapshot)
{
	for_each_in(table, snapshot->tables) {
		table->spare += table->count;
		table->count = 0;
	}
}

void snapshot_free(struct snapshot *snapshot)
{
	for (enum table_id id = 0; id < nr_tables; id++)
		snapshot_clear(snapshot, id);
}

/* True if any counter grew, or may have. */
bool row_subtract(enum table_id table, void *row, const void *before)
{
	bool grew = false;

	for_each_field(field, table) {
		u64 *to = field_in(field, row);
		const u64 *from = field_in(field, before);

		if (field->role == MARGIN) {
			*to += *from;
			grew |= *to != 0;
		}
		for (size_t i = 0; field->role == COUNTER && i < field->size / sizeof(u64); i++) {
			to[i] = minus(to[i], from[i]);
			grew |= to[i] != 0;
		}
	}
	return grew;
}

/*
 * With an empty @before, the window runs from the module's load. It does after a
 * reload too, as the counters started again, and it says so.
 */
void snapshot_window(struct snapshot *window, const struct snapshot *before,
		     const struct snapshot *after)
{
	static const struct snapshot empty;
	const struct module_row *module = GET(after, module);
	struct window_row span = {};
	union any_row row;

	span.reloads = ROWS(before, module) && GET(before, module)->loaded_ns != module->loaded_ns;
	if (span.reloads)
		before = &empty;
	span.probe_changes = minus(module->probe_changes_since_load,
				   GET(before, module)->probe_changes_since_load);
	span.ns = minus(GET(after, clock)->now_ns,
			MAX(GET(before, clock)->now_ns, module->loaded_ns));

	snapshot_free(window);
	for (enum table_id id = 0; id < nr_tables; id++) {
		const struct schema *schema = schema_of(id);

		if (schema->presence == NEVER)
			continue;
		for (size_t i = 0; i < after->tables[id].count; i++) {
			memcpy(&row, after->tables[id].rows[i], schema->row_size);
			if (schema->presence == EVENTS && snapshot_find(before, id, &row))
				continue;
			if (schema->presence != COUNTS ||
			    row_subtract(id, &row, snapshot_get(before, id, &row)))
				snapshot_put(window, id, &row);
		}
	}
	call_subjects(subtract, window, before, after);
	snapshot_put(window, TABLE_window, &span);
}
