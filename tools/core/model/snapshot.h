/* SPDX-License-Identifier: GPL-2.0 */
/*
 * All rows at one moment, or the difference of two moments: a window. Both have
 * the same shape, so a live machine and a recording give the same report.
 */
#ifndef NC_MODEL_SNAPSHOT_H
#define NC_MODEL_SNAPSHOT_H

#include "core/model/schema.h"

/* Sorted by key. */
struct table {
	void **rows;
	size_t count;
	size_t spare;	/* rows after those, which are kept for reuse */
};

/* All zeroes is a valid, empty one. */
struct snapshot {
	struct table tables[MAX_TABLES];
};

#define ROWS(snapshot, name) ((snapshot)->tables[TABLE_##name].count)

#define for_each_row_as(type, row, snapshot, id)				\
	for (typeof(type) *row, **row##_at = (void *)(snapshot)->tables[id].rows; \
	     (row = snapshot_next(snapshot, id, row##_at)); row##_at++)
#define for_each_row(row, snapshot, name) \
	for_each_row_as(struct name##_row, row, snapshot, TABLE_##name)

/* The sum of @member over the rows for which @condition holds. */
#define sum_rows(row, snapshot, name, member, condition) ({	\
	u64 sum_ = 0;						\
								\
	for_each_row(row, snapshot, name)			\
		sum_ += (condition) ? (row)->member : 0;	\
	sum_;							\
})

/* Of the rows for which @condition holds, the first with the greatest @value; or NULL. */
#define max_row_by(row, snapshot, name, value, condition) ({		\
	const struct name##_row *max_ = NULL;				\
	u64 most_ = 0;							\
									\
	for_each_row(row, snapshot, name) {				\
		if ((!max_ || (value) > most_) && (condition)) {	\
			max_ = (row);					\
			most_ = (value);				\
		}							\
	}								\
	max_;								\
})
#define max_row(row, snapshot, name, member, condition) \
	max_row_by(row, snapshot, name, (row)->member, condition)

/* An array with the @weight of each row, for the two below. */
#define weigh_rows(type, row, snapshot, id, weight) ({						\
	u64 *all_ = must(calloc((snapshot)->tables[id].count + 1, sizeof(u64))), *next_ = all_;	\
												\
	for_each_row_as(type, row, snapshot, id)						\
		*next_++ = (weight);								\
	all_;											\
})
/* Drops all but the @count rows with the greatest @weight. Of equals, the first ones stay. */
#define keep_rows(row, snapshot, name, count, weight) \
	snapshot_keep(snapshot, TABLE_##name, count, weigh_rows(struct name##_row, row, snapshot, TABLE_##name, weight))
/* Pointers to the rows, the greatest @weight first, in an array that the caller frees. */
#define rank_rows(row, snapshot, name, weight) \
	snapshot_rank(snapshot, TABLE_##name, weigh_rows(struct name##_row, row, snapshot, TABLE_##name, weight))

/* The row with the given keys, or one of zeroes. Without keys, a table's only row. */
#define GET(snapshot, name, ...) \
	((const struct name##_row *)snapshot_get(snapshot, TABLE_##name, \
						 &(struct name##_row) { __VA_ARGS__ }))

void row_add(enum table_id table, void *sum, const void *row);
void *snapshot_find(const struct snapshot *snapshot, enum table_id table, const void *key);
void *snapshot_find_next(const struct snapshot *snapshot, enum table_id table, const void *key,
			 size_t *next);
const void *snapshot_get(const struct snapshot *snapshot, enum table_id table, const void *key);
struct table snapshot_sorted(const struct snapshot *snapshot, enum table_id id, const char *name);
struct snapshot snapshot_where(const struct snapshot *snapshot, enum table_id table, const char *name, s64 value);
void *snapshot_put(struct snapshot *snapshot, enum table_id table, const void *row);
void snapshot_keep(struct snapshot *snapshot, enum table_id table, size_t count, u64 *weights);
void *snapshot_rank(const struct snapshot *snapshot, enum table_id table, u64 *weights);
void snapshot_add_row(struct snapshot *sum, enum table_id table, const void *row);
void snapshot_add_table(struct snapshot *sum, const struct snapshot *window, enum table_id table);
void snapshot_add(struct snapshot *sum, const struct snapshot *window);
void snapshot_sum(struct snapshot *sums, const struct snapshot *window, enum table_id table, const char *keys);
bool row_subtract(enum table_id table, void *row, const void *before);
void snapshot_window(struct snapshot *window, const struct snapshot *before,
		     const struct snapshot *after);
void snapshot_trim(struct snapshot *snapshot, enum table_id table);
void snapshot_clear(struct snapshot *snapshot, enum table_id table);
void snapshot_reuse(struct snapshot *snapshot);
void snapshot_free(struct snapshot *snapshot);

static inline void *snapshot_next(const struct snapshot *snapshot, enum table_id id, void *at)
{
	const struct table *table = &snapshot->tables[id];

	return at && (void **)at < table->rows + table->count ? *(void **)at : NULL;
}

#endif
