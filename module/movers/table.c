// SPDX-License-Identifier: GPL-2.0
/* The table of movers and owners, and its file. In a full set, the stalest row gives way. */
#include "core/debugfs/files.h"
#include "core/stats/processes.h"
#include "core/tables.h"
#include "movers/table.h"

#define NC_MOVER_BITS 6

struct nc_mover_row {
	u64 id;			/* 0 if it is empty */
	u64 used_ns;
	struct nc_mover_key key;
	struct nc_mover_counts counts;
};

static struct nc_mover_set {
	raw_spinlock_t lock;
	struct nc_mover_row rows[NC_WAYS];
} *nc_mover_sets __read_mostly;

int nc_mover_table_init(void)
{
	return nc_sets_alloc(&nc_tables, nc_mover_sets, BIT(NC_MOVER_BITS));
}

/* Task context, with preemption off: no interrupt takes the lock. */
void nc_mover_table_add(const struct nc_mover_key *key, const struct nc_mover_counts *counts)
{
	u64 pids = (u64)key->mover.pid << 32 | key->owner.pid;
	struct nc_mover_set *set = &nc_mover_sets[hash_64(nc_mix(pids), NC_MOVER_BITS)];
	struct nc_mover_row *row, *stalest = set->rows, *end = set->rows + NC_WAYS;

	raw_spin_lock(&set->lock);
	for (row = set->rows; row < end && (!row->id || memcmp(&row->key, key, sizeof(*key))); row++)
		if (row->used_ns < stalest->used_ns)
			stalest = row;
	if (row == end) {
		row = stalest;
		*row = (struct nc_mover_row) { nc_new_row_id(), .key = *key };
	}
	row->used_ns = ktime_get_mono_fast_ns();
	nc_sum(&row->counts, counts, sizeof(*counts));
	raw_spin_unlock(&set->lock);
}

static void nc_put_mover(struct seq_file *file, const struct nc_mover_row *row, unsigned int scope)
{
	const struct nc_mover_counts *counts = &row->counts;
	const struct nc_mover_key *key = &row->key;
	unsigned int phase;

	seq_printf(file, "%s id=%llu", key->reason == NC_OF_OWNER ? "owner" : "mover", row->id);
	nc_put_task(file, "pid", key->mover.pid, "comm", key->mover.comm);
	nc_put_task(file, "owner_pid", key->owner.pid, "owner_comm", key->owner.comm);
	seq_printf(file, " pages=%llu cgroup_id=%llu", counts->pages, key->cgroup_id);
	if (key->reason == NC_OF_OWNER)
		nc_put_amount(file, "wait", &counts->time);
	else
		seq_printf(file, " reason=%s count=%llu total_ns=%llu",
			   key->reason == NC_FOR_CPUSET ? "cpuset" : nc_reason_names[key->reason],
			   counts->time.count, counts->time.ns);
	for (phase = 0; phase < NC_PHASES; phase++)
		if (counts->phase_ns[phase])
			seq_printf(file, " %s_ns=%llu", nc_phase_names[phase], counts->phase_ns[phase]);
	seq_puts(file, key->scopes & scope ? " in_scope=1\n" : "\n");
}

static void nc_show_movers(struct seq_file *file, struct nc_scratch *scratch)
{
	struct nc_mover_row row;
	unsigned int i;

	for (i = 0; i < NC_WAYS << NC_MOVER_BITS; i++) {
		struct nc_mover_set *set = &nc_mover_sets[i / NC_WAYS];

		raw_spin_lock(&set->lock);
		row = set->rows[i % NC_WAYS];
		raw_spin_unlock(&set->lock);
		if (row.id)
			nc_put_mover(file, &row, scratch->ledger->bit);
		cond_resched();
	}
}

int nc_movers_add_files(void)
{
	static const struct nc_file nc_movers_file = { "movers", SZ_64K, nc_show_movers, .scoped = true };

	return nc_debugfs_add(&nc_movers_file);
}
