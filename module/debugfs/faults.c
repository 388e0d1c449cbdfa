// SPDX-License-Identifier: GPL-2.0
/* The files on faults and on the scanner that causes hint faults. */
#include "debugfs/files.h"
#include "probes/names.h"

const char *const nc_class_names[NC_CLASSES] = { NC_CLASS_LIST(NC_NAME) };

void nc_show_faults(struct seq_file *file, struct nc_scratch *scratch)
{
	const struct nc_totals *totals = &scratch->totals;
	struct nc_fault_row *row = &scratch->fault;
	unsigned int i;
	int node;

	seq_printf(file, "untimed faults=%llu hint_faults=%llu thp_allocs=%llu unfinished=%llu\n",
		   totals->untimed_faults, totals->untimed_hints, totals->untimed_thp,
		   totals->unfinished_faults);
	for (i = 0; i < NC_FAULT_ROWS; i++) {
		for_each_node(node) {
			nc_sum_faults(row, node, i);
			if (!nc_hist_count(&row->hist))
				continue;
			seq_printf(file, "fault class=%s node=%d size=%s",
				   nc_class_names[i % NC_CLASSES], node,
				   nc_size_name(i >= NC_CLASSES));
			seq_printf(file, " offcpu_count=%llu offcpu_ns=%llu", row->offcpu_count,
				   row->offcpu_ns);
			nc_put_hist(file, &row->hist);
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
	nc_put_hist(file, &totals->scans);
	for (i = 0; i < NC_SKIPS; i++)
		if (totals->skips[i])
			seq_printf(file, "skip reason=%s count=%llu\n", nc_skip_names[i],
				   totals->skips[i]);
}
