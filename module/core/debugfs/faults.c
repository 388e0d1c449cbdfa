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

/* The lines of the host's faults, or of the @guests'. */
void nc_put_fault_rows(struct seq_file *file, struct nc_scratch *scratch, bool guests)
{
	struct nc_fault_row *row = &scratch->fault;
	unsigned int i;
	int node;

	for (i = 0; i < NC_FAULT_ROWS; i++) {
		for_each_node(node) {
			nc_sum_faults(scratch->ledger, nc_cleared(*row), node, guests, i);
			if (!nc_hist_count(row->times.buckets))
				continue;
			seq_printf(file, "%s class=%s node=%d size=%s", guests ? "guest_fault" : "fault",
				   nc_class_names[i % NC_CLASSES], node, nc_size_name(i >= NC_CLASSES));
			seq_printf(file, " offcpu_count=%llu offcpu_ns=%llu", row->offcpu_count,
				   row->offcpu_ns);
			nc_put_cause_hist(file, &row->times);
		}
	}
}

static void nc_show_faults(struct seq_file *file, struct nc_scratch *scratch)
{
	struct nc_cause_hist *first = nc_cleared(scratch->fault.times);
	struct nc_totals *totals = &scratch->totals;
	unsigned int i;

	nc_sum_first_touches(scratch->ledger, first);
	nc_amount_add(&totals->kinds[NC_ANON], nc_hist_count(first->buckets), nc_causes_total(first->causes));
	nc_put_untimed(file, totals);
	for (i = 0; i < NC_KINDS; i++)
		if (totals->kinds[i].count)
			seq_printf(file, "fault_kind kind=%s count=%llu total_ns=%llu\n",
				   nc_kind_names[i], totals->kinds[i].count, totals->kinds[i].ns);
	nc_put_fault_rows(file, scratch, false);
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
