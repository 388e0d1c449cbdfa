// SPDX-License-Identifier: GPL-2.0
/* Finds and adds rows, by their schema. */
#include "model/snapshot.h"

static int compare_keys(enum table_id table, const void *a, const void *b)
{
	for_each_field(field, table) {
		const void *x = field_in(field, a), *y = field_in(field, b);
		int order;

		if (field->role != KEY)
			break;
		if (field->type == TYPE_TEXT)
			order = strcmp(x, y);
		else
			order = COMPARE(*(const s64 *)x, *(const s64 *)y);
		if (order)
			return order;
	}
	return 0;
}

/* True if the key is there; either way *index is where it belongs. */
static bool search(const struct snapshot *snapshot, enum table_id id, const void *key,
		   size_t *index)
{
	const struct table *table = &snapshot->tables[id];
	size_t end = table->count;

	/* Rows mostly arrive in order. */
	*index = end;
	if (!end || compare_keys(id, table->rows[end - 1], key) < 0)
		return false;
	for (*index = 0; *index < end;) {
		size_t middle = (*index + end) / 2;

		if (compare_keys(id, table->rows[middle], key) < 0)
			*index = middle + 1;
		else
			end = middle;
	}
	return !compare_keys(id, table->rows[*index], key);
}

void *snapshot_find(const struct snapshot *snapshot, enum table_id table, const void *key)
{
	size_t index;

	return search(snapshot, table, key, &index) ? snapshot->tables[table].rows[index] : NULL;
}

const void *snapshot_get(const struct snapshot *snapshot, enum table_id table, const void *key)
{
	static const union any_row zeroes;

	return snapshot_find(snapshot, table, key) ?: (const void *)&zeroes;
}

/* Stores a copy of @row, in place of any with the same keys. */
void *snapshot_put(struct snapshot *snapshot, enum table_id id, const void *row)
{
	struct table *table = &snapshot->tables[id];
	size_t index, size = schema_of(id)->row_size;

	if (search(snapshot, id, row, &index))
		return memcpy(table->rows[index], row, size);
	table->rows = grow(table->rows, table->count, sizeof(*table->rows));
	memmove(table->rows + index + 1, table->rows + index,
		(table->count++ - index) * sizeof(*table->rows));
	table->rows[index] = memcpy(must(malloc(size)), row, size);
	return table->rows[index];
}

static int sort_by_key(const void *a, const void *b, void *table)
{
	return compare_keys(*(enum table_id *)table, *(void *const *)a, *(void *const *)b);
}

/* Drops all but the best @count rows. @better_first gets pointers to row pointers. */
void snapshot_keep(struct snapshot *snapshot, enum table_id id, size_t count,
		   int (*better_first)(const void *, const void *, void *), void *data)
{
	struct table *table = &snapshot->tables[id];

	qsort_r(table->rows, table->count, sizeof(*table->rows), better_first, data);
	while (table->count > count)
		free(table->rows[--table->count]);
	qsort_r(table->rows, table->count, sizeof(*table->rows), sort_by_key, &id);
}

/* Margins do not add up; report_add() sets them. */
void row_add(enum table_id table, void *sum, const void *row)
{
	for_each_field(field, table) {
		u64 *to = field_in(field, sum);
		const u64 *from = field_in(field, row);

		if (field->role == VALUE)
			memcpy(to, from, field->size);
		else if (field->role == COUNTER || field->role == MARGIN)
			add_counters(to, from, field->size);
	}
}

void snapshot_add_row(struct snapshot *sum, enum table_id table, const void *row)
{
	size_t index;

	if (search(sum, table, row, &index))
		row_add(table, sum->tables[table].rows[index], row);
	else
		snapshot_put(sum, table, row);
}

void snapshot_add_table(struct snapshot *sum, const struct snapshot *window, enum table_id table)
{
	for_each(row, window->tables[table].rows, window->tables[table].count)
		snapshot_add_row(sum, table, *row);
}

void snapshot_add(struct snapshot *sum, const struct snapshot *window)
{
	for (enum table_id id = 0; id < NR_TABLES; id++)
		snapshot_add_table(sum, window, id);
}

void snapshot_clear(struct snapshot *snapshot, enum table_id id)
{
	struct table *table = &snapshot->tables[id];

	while (table->count)
		free(table->rows[--table->count]);
	free(table->rows);
	table->rows = NULL;
}

void snapshot_free(struct snapshot *snapshot)
{
	for (enum table_id id = 0; id < NR_TABLES; id++)
		snapshot_clear(snapshot, id);
}
