// SPDX-License-Identifier: GPL-2.0
/* The files on faults, on the work that is blamed on them, and on the scanner. */
#include "debugfs/files.h"

static const char *const nc_trigger_names[] = { NC_TRIGGER_LIST(NC_NAME) };

static void nc_put_chore(struct seq_file *file, const char *kind, const struct nc_chore_row *row)
{
	seq_printf(file, "%s count=%llu total_ns=%llu", kind, row->count,
		   nc_causes_total(row->causes));
	nc_put_causes(file, row->causes);
}

static void nc_put_chores(struct seq_file *file, const struct nc_totals *totals)
{
	unsigned int i;

	nc_put_chore(file, "throttle", &totals->throttles);
	seq_putc(file, '\n');
	nc_put_chore(file, "collapse", &totals->collapses);
	seq_printf(file, " pages=%llu\n", totals->collapsed_pages);
	for (i = 0; i < NC_TRIGGERS; i++)
		if (totals->splits[i][false] || totals->splits[i][true])
			seq_printf(file, "thp_split trigger=%s mappings=%llu folios=%llu\n",
				   nc_trigger_names[i], totals->splits[i][false],
				   totals->splits[i][true]);
}

static void nc_put_faults(struct seq_file *file, const char *kind, int node, unsigned int index,
			  const struct nc_fault_row *row)
{
	if (!nc_hist_count(row->times.buckets))
		return;
	seq_printf(file, "%s class=%s node=%d size=%s", kind, nc_class_names[index % NC_CLASSES],
		   node, nc_size_name(index >= NC_CLASSES));
	seq_printf(file, " offcpu_count=%llu offcpu_ns=%llu", row->offcpu_count, row->offcpu_ns);
	nc_put_explained(file, &row->times);
}

/* It has all that is on no "fault" line, so a reader that knows no guests still adds up. */
static void nc_put_untimed(struct seq_file *file, const struct nc_totals *totals)
{
	seq_printf(file, "untimed faults=%llu hint_faults=%llu thp_allocs=%llu unfinished=%llu",
		   totals->untimed_faults, totals->untimed_hints + totals->guest_hints,
		   totals->untimed_thp + totals->guest_thp, totals->unfinished_faults);
	seq_printf(file, " guest_hint_faults=%llu guest_thp_allocs=%llu\n", totals->guest_hints,
		   totals->guest_thp);
}

void nc_show_faults(struct seq_file *file, struct nc_scratch *scratch)
{
	const struct nc_totals *totals = &scratch->totals;
	struct nc_fault_row *row = &scratch->fault;
	unsigned int i;
	int node;

	nc_put_untimed(file, totals);
	for (i = 0; i < NC_KINDS; i++)
		if (totals->kinds[i].count)
			seq_printf(file, "fault_kind kind=%s count=%llu total_ns=%llu\n",
				   nc_kind_names[i], totals->kinds[i].count, totals->kinds[i].ns);
	nc_put_chores(file, totals);
	for (i = 0; i < NC_FAULT_ROWS; i++) {
		for_each_node(node) {
			nc_sum_faults(row, node, i);
			nc_put_faults(file, "fault", node, i, row);
			memset(row, 0, sizeof(*row));
			nc_sum(row, &nc_nodes[node].guest_faults[i], sizeof(*row));
			nc_put_faults(file, "guest_fault", node, i, row);
		}
	}
}

void nc_show_hints(struct seq_file *file, struct nc_scratch *scratch)
{
	int cpu_node, memory_node;

	for_each_node(cpu_node) {
		for_each_node(memory_node) {
			u64 count = nc_sum_hints(cpu_node, memory_node);

			if (count)
				seq_printf(file, "hint cpu_node=%d memory_node=%d count=%llu\n",
					   cpu_node, memory_node, count);
		}
	}
}

void nc_show_scanner(struct seq_file *file, struct nc_scratch *scratch)
{
	const struct nc_totals *totals = &scratch->totals;
	unsigned int i;

	seq_printf(file, "scanner ptes=%llu", totals->ptes);
	nc_sum_scans(&scratch->scans);
	nc_put_explained(file, &scratch->scans);
	for (i = 0; i < NC_SKIPS; i++)
		if (totals->skips[i])
			seq_printf(file, "skip reason=%s count=%llu\n", nc_skip_names[i],
				   totals->skips[i]);
}
