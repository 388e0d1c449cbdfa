// SPDX-License-Identifier: GPL-2.0
/* Counts fates by route and by process, and prints those counts. */
#include "core/debugfs/files.h"
#include "core/stats/processes.h"
#include "fates/set.h"

/*
 * A move is counted in its own process. Any later fate comes in any context, and makes no row:
 * a process that has lost its own goes without. A scope has the fates of those that it has rows for.
 */
void nc_fate_count(const struct nc_followed *folio, enum nc_fate fate, u32 pages, u64 variance)
{
	struct nc_set_guard guard;
	struct nc_fate_row *route;
	struct nc_process *row;
	struct nc_cpu *cpu;

	nc_for_each_part(cpu, fate == NC_FOLLOWED ? nc_own_scopes() : nc_any_scope()) {
		if (fate == NC_FOLLOWED)
			row = nc_lock_own_row(&guard, cpu);
		else
			row = nc_row_newest(&nc_set_lock(&guard, cpu, folio->pid)->table, folio->pid);
		if (row && fate < NC_MAIN_FATES) {
			nc_add(&row->fates.pages[fate], pages);
			nc_add(&row->fates.variance, variance);
		}
		nc_set_unlock(&guard);
		if (!row && cpu->ledger->bit)
			continue;
		route = &nc_pair_counts(cpu, folio->src, folio->dst)->fates.sizes[!!folio->order];
		if (pages)
			nc_add_shared(&route->pages[fate], pages);
		if (variance)
			nc_add_shared(&route->variance, variance);
	}
}

static void nc_put_fates(struct seq_file *file, const u64 *pages, unsigned int count, u64 variance)
{
	static const char *const names[] = { NC_FATE_LIST(NC_NAME) };
	unsigned int fate;

	for (fate = 0; fate < count; fate++)
		seq_printf(file, " %s_pages=%llu", names[fate], pages[fate]);
	seq_printf(file, " fate_variance=%llu", variance);
}

void nc_fates_show_pair(struct seq_file *file, int src, int dst,
			const struct nc_pair_counts *counts)
{
	unsigned int large;

	for (large = 0; large < ARRAY_SIZE(counts->fates.sizes); large++) {
		const struct nc_fate_row *row = &counts->fates.sizes[large];

		if (!row->pages[NC_FOLLOWED])
			continue;
		seq_printf(file, "fate src=%d dst=%d size=%s", src, dst, nc_size_name(large));
		nc_put_fates(file, row->pages, NC_FATES, row->variance);
		seq_putc(file, '\n');
	}
}

void nc_fates_put_process(struct seq_file *file, const struct nc_process *row)
{
	if (memchr_inv(row->fates.pages, 0, sizeof(row->fates.pages)))
		nc_put_fates(file, row->fates.pages, NC_MAIN_FATES, row->fates.variance);
}
