/* SPDX-License-Identifier: GPL-2.0 */
/* What the host's unit tests share. SEED in the environment replays a run. */
#ifndef NC_UNIT_TEST_H
#define NC_UNIT_TEST_H

#include <math.h>
#include <sys/mman.h>

#include "../../harness/host.h"

/* The harness has its own. */
#undef ARRAY_SIZE
#include "lines/lines.h"
#include "core/collect/rows.h"

static inline struct error *read_debugfs_text(const char *text, struct snapshot *snapshot)
{
	return rows_read_debugfs(fmemopen((char *)text, strlen(text), "r"), "input", snapshot);
}

static inline void seed_random(void)
{
	const char *seed = getenv("SEED");

	srand48(seed ? atol(seed) : 1);
}

static inline double gaussian(void)
{
	return sqrt(-2 * log(1 - drand48())) * cos(2 * M_PI * drand48());
}

static inline void randomize(enum table_id table, union any_row *row)
{
	u64 *count = NULL;

	memset(row, 0, sizeof(*row));
	for_each_field(field, table) {
		void *to = field_in(field, row);

		if (same(field->name, "count"))
			count = to;
		if (field->type == TYPE_U64)
			*(u64 *)to = (u64)mrand48() * lrand48() >> lrand48() % 64;
		if (field->type == TYPE_S64)
			*(s64 *)to = lrand48() % 300 - 1;
		for (int i = 0; field->type == TYPE_TEXT && i < 1 + lrand48() % 31; i++)
			((char *)to)[i] = field->role == KEY ? 'a' + lrand48() % 26 :
							       1 + lrand48() % 255;
		for (int i = 0; field->type == TYPE_HIST && i < 9; i++) {
			((u64 *)to)[lrand48() % NC_BUCKETS] += lrand48();
			*count = hist_count(to);
		}
	}
}

static inline struct lines *lines_of(const void *data, size_t size)
{
	int fd = memfd_create("input", 0);

	if (write(fd, data, size) != (ssize_t)size || lseek(fd, 0, SEEK_SET))
		abort();
	return lines_from_fd(fd, "input");
}

static inline struct lines *lines_of_text(const char *text)
{
	return lines_of(text, strlen(text));
}

#endif
