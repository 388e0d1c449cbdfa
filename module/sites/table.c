// SPDX-License-Identifier: GPL-2.0
/*
 * The table of sites, and its file. If rows give way before a reader can have seen them, the varied
 * work would be missed and the steady work not. So the sample then thins out until they fit.
 */
#include <linux/jhash.h>

#include "core/params.h"
#include "core/stats/processes.h"
#include "sites/sites.h"

/* A reader that looks once a second has seen an entry that has been idle for longer than this. */
#define NC_FRESH_JIFFIES (2 * HZ)

struct nc_site_row {
	u64 id;			/* 0 if it is empty */
	unsigned long used;	/* in jiffies */
	struct nc_site_key key;
	struct nc_site_counts counts;
};

static struct nc_site_set {
	raw_spinlock_t lock;
	struct nc_site_row rows[NC_WAYS];
} *nc_site_sets __read_mostly;

static unsigned int nc_max_sites __read_mostly = 2048;
static unsigned int nc_sample_us = USEC_PER_MSEC;
static unsigned long nc_relaxed_at;

/* CPUs may overwrite each other's period. Any is valid, and the next draws correct it. */
static void nc_set_period(u64 ns)
{
	WRITE_ONCE(nc_period_ns, clamp_t(u64, ns, READ_ONCE(nc_sample_us) * NSEC_PER_USEC, NC_MAX_PERIOD_NS));
}

static void nc_reset_period(void)
{
	nc_set_period(0);
}

NC_RANGE_PARAM(sample_us, 10, USEC_PER_SEC, 0644, "draw a site in each so much time of a CPU's events (1000)",
	       nc_reset_period);
NC_RANGE_PARAM(max_sites, 8, 1 << 16, 0444, "rows in the table of sites (2048)");

/* Each row that goes too early lengthens the period a little, and each second halves it. */
static void nc_adjust_period(bool crowded)
{
	unsigned long seconds = (jiffies - READ_ONCE(nc_relaxed_at)) / HZ;
	u64 ns = READ_ONCE(nc_period_ns);

	if (seconds)
		WRITE_ONCE(nc_relaxed_at, jiffies);
	if (seconds || crowded)
		nc_set_period((ns + crowded * ns / 64) >> min(seconds, 32UL));
}

int nc_site_table_init(void)
{
	BUILD_BUG_ON(offsetofend(struct nc_site_key, huge) != sizeof(struct nc_site_key));
	nc_max_sites = roundup(nc_max_sites, NC_WAYS);
	return nc_sets_alloc(&nc_tables, nc_site_sets, nc_max_sites / NC_WAYS);
}

static bool nc_is_fresh(const struct nc_site_row *row)
{
	return row->id && jiffies - row->used <= NC_FRESH_JIFFIES;
}

/* The lightest idle row goes first, so that the dearest sites stay for a reader that comes late. */
static bool nc_site_gives_way(const struct nc_site_row *row, const struct nc_site_row *other)
{
	if (nc_is_fresh(row) != nc_is_fresh(other))
		return nc_is_fresh(other);
	return nc_is_fresh(row) ? time_before(row->used, other->used) :
				  row->counts.total_ns < other->counts.total_ns;
}

/* Task context, with preemption off: no interrupt takes the lock. */
void nc_site_add(const struct nc_site_key *key, const struct nc_site_counts *counts)
{
	u32 hash = jhash2((const u32 *)key, sizeof(*key) / sizeof(u32), 0);
	struct nc_site_set *set = &nc_site_sets[reciprocal_scale(hash, nc_max_sites / NC_WAYS)];
	struct nc_site_row *row, *other, *end = set->rows + NC_WAYS;
	bool crowded = false;

	raw_spin_lock(&set->lock);
	for (row = set->rows; row < end; row++)
		if (row->id && row->key.task.pid == key->task.pid && !memcmp(&row->key, key, sizeof(*key)))
			break;
	if (row == end) {
		for (row = other = set->rows; other < end; other++)
			if (nc_site_gives_way(other, row))
				row = other;
		crowded = nc_is_fresh(row);
		*row = (struct nc_site_row) { nc_new_row_id(), .key = *key };
	}
	row->used = jiffies;
	nc_sum(&row->counts, counts, sizeof(*counts));
	raw_spin_unlock(&set->lock);
	nc_adjust_period(crowded);
}

#define NC_PUT_COUNT(name) nc_put_number(file, " " #name "=", row->counts.name);

static void nc_put_site(struct seq_file *file, const struct nc_site_row *row)
{
	const struct nc_site_key *key = &row->key;

	nc_put_number(file, "site id=", row->id);
	nc_put_task(file, "pid", key->task.pid, "comm", key->task.comm);
	seq_printf(file, " node=%u class=%s kind=%s mapping=%s", key->node, key->class, key->kind,
		   key->area.mapping ?: "");
	nc_put_number(file, " huge=", key->huge);
	nc_put_number(file, " start=", key->area.start);
	nc_put_number(file, " end=", key->area.end);
	nc_put_number(file, " file_id=", key->area.file);
	nc_put_number(file, " file_offset=", key->area.offset);
	nc_put_number(file, " cgroup_id=", key->cgroup_id);
	nc_put_sites(file, &key->code, key->slept_in);
	NC_SITE_COUNTS(NC_PUT_COUNT)
	seq_putc(file, '\n');
}

static void nc_show_sites(struct seq_file *file, struct nc_scratch *scratch)
{
	unsigned int i, scope = scratch->ledger->bit;
	struct nc_site_row row;

	for (i = 0; i < nc_max_sites; i++) {
		struct nc_site_set *set = &nc_site_sets[i / NC_WAYS];

		raw_spin_lock(&set->lock);
		row = set->rows[i % NC_WAYS];
		raw_spin_unlock(&set->lock);
		if (row.id && (row.key.scopes & scope) == scope)
			nc_put_site(file, &row);
		cond_resched();
	}
	nc_put_paths(file);
}

int nc_sites_add_files(void)
{
	static const struct nc_file nc_sites_file = { "sites", SZ_1M, nc_show_sites, .scoped = true };

	return nc_debugfs_add(&nc_sites_file);
}

void nc_sites_put_info(struct seq_file *file)
{
	seq_printf(file, " sample_us=%u max_sites=%u counts_reads=%d", READ_ONCE(nc_sample_us), nc_max_sites,
		   IS_ENABLED(CONFIG_TASK_IO_ACCOUNTING));
}
