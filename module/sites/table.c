// SPDX-License-Identifier: GPL-2.0
/* Tables whose rows are found by a site. Each has its own counters, and a fixed number of rows. */
#include "core/stats/processes.h"
#include "sites/sites.h"

/* A reader that looks once a second has seen an entry that has been idle for longer than this. */
#define NC_FRESH_JIFFIES (2 * HZ)

struct nc_site_row {
	u64 id;			/* 0 if it is empty */
	u32 used;		/* in jiffies */
	pid_t tid;		/* of its latest sample */
	struct nc_site_key key;
	/* The table's other counters follow these. */
	struct { NC_SAMPLE_COUNTS(NC_SITE_COUNT) } counts;
};

static size_t nc_row_size(const struct nc_site_table *table)
{
	return offsetof(struct nc_site_row, counts) + table->counts_size;
}

static struct nc_site_row *nc_site_row(const struct nc_site_table *table, unsigned int set, unsigned int way)
{
	return table->rows + (set * NC_WAYS + way) * nc_row_size(table);
}

int nc_site_table_alloc(struct nc_site_table *table, unsigned int rows)
{
	BUILD_BUG_ON(offsetofend(struct nc_site_key, huge) != sizeof(struct nc_site_key));
	table->nr_sets = DIV_ROUND_UP(rows, NC_WAYS);
	table->rows = nc_table_alloc(&nc_tables, table->nr_sets * NC_WAYS, nc_row_size(table));
	return table->rows ? nc_sets_alloc(&nc_tables, table->locks, table->nr_sets) : -ENOMEM;
}

static u32 nc_idle_jiffies(const struct nc_site_row *row)
{
	return row->id ? (u32)jiffies - row->used : U32_MAX;
}

static bool nc_is_fresh(const struct nc_site_row *row)
{
	return nc_idle_jiffies(row) <= NC_FRESH_JIFFIES;
}

/* The lightest idle row goes first, so that the dearest sites stay for a reader that comes late. */
static bool nc_site_gives_way(const struct nc_site_row *row, const struct nc_site_row *other)
{
	if (nc_is_fresh(row) || nc_is_fresh(other) || row->counts.total_ns == other->counts.total_ns)
		return nc_idle_jiffies(row) > nc_idle_jiffies(other);
	return row->counts.total_ns < other->counts.total_ns;
}

static struct nc_site_row *nc_site_find(const struct nc_site_table *table, unsigned int set,
					const struct nc_site_key *key)
{
	unsigned int way;

	for (way = 0; way < NC_WAYS; way++) {
		struct nc_site_row *row = nc_site_row(table, set, way);

		if (row->id && row->key.task.pid == key->task.pid && !memcmp(&row->key, key, sizeof(*key)))
			return row;
	}
	return NULL;
}

static struct nc_site_row *nc_weakest_site(const struct nc_site_table *table, unsigned int set)
{
	struct nc_site_row *weakest = nc_site_row(table, set, 0);
	unsigned int way;

	for (way = 1; way < NC_WAYS; way++)
		if (nc_site_gives_way(nc_site_row(table, set, way), weakest))
			weakest = nc_site_row(table, set, way);
	return weakest;
}

/* CPUs share a row, so this writes only what changes. The first of the @counts is the samples. */
static void nc_update_site(struct nc_site_row *row, const u64 *counts, unsigned int nr_counts)
{
	u64 *sums = (void *)row + offsetof(struct nc_site_row, counts);
	unsigned int i;

	if (nc_idle_jiffies(row))
		row->used = jiffies;
	if (*counts && row->tid != current->pid)
		row->tid = current->pid;
	for (i = 0; i < nr_counts; i++)
		if (counts[i])
			sums[i] += counts[i];
}

static u32 nc_hash_key(const struct nc_site_key *key)
{
	const u64 *words = (const u64 *)key;
	u64 hash = 0;
	unsigned int i;

#pragma GCC unroll 16
	for (i = 0; i < sizeof(*key) / sizeof(u64); i++)
		hash = (ror64(hash, 32) ^ words[i]) * GOLDEN_RATIO_64;
	return hash >> 32;
}

/*
 * Returns whether a row had to go that no reader may have seen. Task context, with preemption
 * off: no interrupt takes the lock.
 */
bool nc_site_add(const struct nc_site_table *table, const struct nc_site_key *key, const void *counts)
{
	u32 set = reciprocal_scale(nc_hash_key(key), table->nr_sets);
	struct nc_site_row *row;
	bool crowded = false;

	raw_spin_lock(&table->locks[set].lock);
	row = nc_site_find(table, set, key);
	if (!row) {
		row = nc_weakest_site(table, set);
		crowded = nc_is_fresh(row);
		memset((void *)row, 0, nc_row_size(table));
		row->id = nc_new_row_id();
		row->key = *key;
	}
	nc_update_site(row, counts, table->counts_size / sizeof(u64));
	raw_spin_unlock(&table->locks[set].lock);
	return crowded;
}

static void nc_put_site(struct seq_file *file, const struct nc_site_table *table, const struct nc_site_row *row)
{
	const struct nc_site_key *key = &row->key;

	seq_puts(file, table->line);
	nc_put_number(file, " id=", row->id);
	nc_put_task(file, "pid", key->task.pid, "comm", key->task.comm);
	nc_put_number(file, " tid=", row->tid);
	seq_printf(file, " node=%u class=%s kind=%s mapping=%s", key->node, key->class, key->kind,
		   key->area.mapping ?: "");
	if (key->area.policy)
		seq_printf(file, " policy=%s", key->area.policy);
	nc_put_number(file, " huge=", key->huge);
	nc_put_number(file, " start=", key->area.start);
	nc_put_number(file, " end=", key->area.end);
	nc_put_number(file, " file_id=", key->area.file);
	nc_put_number(file, " file_offset=", key->area.offset);
	nc_put_number(file, " cgroup_id=", key->cgroup_id);
	nc_put_sites(file, &key->code, key->slept_in);
	table->put(file, &row->counts);
	seq_putc(file, '\n');
}

/* A line for each row that is in @scope. */
void nc_put_site_table(struct seq_file *file, const struct nc_site_table *table, unsigned int scope)
{
	u64 copy[sizeof(struct nc_site_row) / sizeof(u64) + NC_MAX_COUNTS];
	const struct nc_site_row *row = (void *)copy;
	unsigned int set, way;

	for (set = 0; set < table->nr_sets; set++) {
		for (way = 0; way < NC_WAYS; way++) {
			raw_spin_lock(&table->locks[set].lock);
			memcpy(copy, nc_site_row(table, set, way), nc_row_size(table));
			raw_spin_unlock(&table->locks[set].lock);
			if (row->id && (row->key.scopes & scope) == scope)
				nc_put_site(file, table, row);
		}
		cond_resched();
	}
}
