// SPDX-License-Identifier: GPL-2.0
/* The files on faults, and on the nodes between which hint faults happen. */
#include "core/debugfs/files.h"

/* It counts all that is on no line "fault", and so has the guests' faults too. */
static void nc_put_untimed(struct seq_file *file, const struct nc_totals *totals)
{
	seq_printf(file, "untimed faults=%llu hint_faults=%llu thp_allocs=%llu unfinished=%llu",
		   totals->untimed_faults, totals->untimed_hints + totals->guest_hints,
		   totals->untimed_thp + totals->guest_thp, totals->unfinished_faults);
	seq_printf(file, " guest_hint_faults=%llu guest_thp_allocs=%llu\n", totals->guest_hints,
		   totals->guest_thp);
}

static void nc_show_faults(struct seq_file *file, struct nc_scratch *scratch)
{
	const struct nc_totals *totals = &scratch->totals;
	unsigned int i;
	int node;

	nc_put_untimed(file, totals);
	for (i = 0; i < NC_KINDS; i++)
		if (totals->kinds[i].count)
			seq_printf(file, "fault_kind kind=%s count=%llu total_ns=%llu\n",
				   nc_kind_names[i], totals->kinds[i].count, totals->kinds[i].ns);
	for (i = 0; i < NC_FAULT_ROWS; i++) {
		for_each_node(node) {
			nc_sum_faults(scratch->ledger, nc_cleared(scratch->fault), node, i);
			nc_put_fault_row(file, "fault", node, i, &scratch->fault);
		}
	}
	nc_subjects_call(show_faults, file, scratch);
}

static void nc_show_hints(struct seq_file *file, struct nc_scratch *scratch)
{
	int cpu_node, memory_node;

	for_each_node(cpu_node) {
		for_each_node(memory_node) {
			u64 count = nc_read_hints(scratch->ledger, cpu_node, memory_node);

			if (count)
				seq_printf(file, "hint cpu_node=%d memory_node=%d count=%llu\n",
					   cpu_node, memory_node, count);
		}
	}
}

const struct nc_file nc_faults_file = { "faults", SZ_64K, nc_show_faults, .scoped = true };
const struct nc_file nc_hints_file = { "hints", SZ_4K, nc_show_hints, .scoped = true };
