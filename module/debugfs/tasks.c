// SPDX-License-Identifier: GPL-2.0
/* The files on tasks: their moves and their costs. */
#include "debugfs/files.h"
#include "probes/control.h"

static const char *const nc_task_move_names[] = { NC_TASK_MOVE_LIST(NC_NAME) };
static const char *const nc_trouble_names[] = { NC_TROUBLE_LIST(NC_NAME) };
static const char *const nc_futility_names[] = { NC_FUTILITY_LIST(NC_NAME) };

void nc_show_task_moves(struct seq_file *file, struct nc_scratch *scratch)
{
	int src, dst, kind;

	for_each_node(src) {
		for_each_node(dst) {
			for (kind = 0; kind < NC_TASK_MOVES; kind++) {
				u64 count = READ_ONCE(nc_pair(src, dst)->task_moves[kind]);

				if (count)
					seq_printf(file,
						   "task_move src=%d dst=%d kind=%s count=%llu\n",
						   src, dst, nc_task_move_names[kind], count);
			}
		}
	}
}

static void nc_put_cost(struct seq_file *file, const struct nc_cost *cost)
{
	seq_printf(file, " stall_ns=%llu scan_ns=%llu wait_ns=%llu migrate_ns=%llu", cost->stall_ns,
		   cost->scan_ns, cost->wait_ns, cost->migrate_ns);
	seq_printf(file, " hint_faults=%llu hint_local=%llu pages_migrated=%llu",
		   cost->hint_faults, cost->hint_local, cost->pages_migrated);
	seq_printf(file, " cost_ns=%llu throttle_ns=%llu fault_ns=%llu", cost->cost_ns,
		   cost->throttle_ns, nc_causes_total(cost->fault_ns));
	nc_put_causes(file, cost->fault_ns);
}

static void nc_put_troubles(struct seq_file *file, const struct nc_process *row)
{
	unsigned int i;

	for (i = 0; i < NC_TROUBLES; i++) {
		if (row->troubles[i].count)
			seq_printf(file, " %s_count=%llu", nc_trouble_names[i], row->troubles[i].count);
		if (row->troubles[i].ns)
			seq_printf(file, " %s_ns=%llu", nc_trouble_names[i], row->troubles[i].ns);
	}
	if (row->futility)
		seq_printf(file, " futility=%s", nc_futility_names[row->futility]);
	nc_put_holder(file, &row->holder.leader);
	if (row->vcpu.leader.pid) {
		seq_printf(file, " vcpu_tid=%d", row->vcpu.leader.pid);
		nc_put_text(file, "vcpu_comm", row->vcpu.leader.comm, TASK_COMM_LEN - 1);
	}
}

static void nc_put_pages(struct seq_file *file, const char *name, const struct nc_amount *amount)
{
	if (amount->count || amount->ns)
		seq_printf(file, " %s_pages=%llu %s_ns=%llu", name, amount->count, name, amount->ns);
}

static void nc_put_process(struct seq_file *file, const struct nc_process *row)
{
	unsigned int i;

	seq_printf(file, "process id=%llu pid=%d", row->id, row->payer.pid);
	nc_put_text(file, "comm", row->comm, sizeof(row->comm) - 1);
	seq_printf(file, " cgroup_id=%llu nr_mems=%u flow_src=%u flow_dst=%u reapers=",
		   row->payer.cgroup_id, row->nr_mems, row->flow_src, row->flow_dst);
	for (i = 0; i < NC_REAPERS && row->reapers[i]; i++)
		seq_printf(file, "%s%d", i ? "," : "", row->reapers[i]);
	nc_put_cost(file, &row->cost);
	nc_put_troubles(file, row);
	nc_put_pages(file, "promoted", &row->promoted);
	nc_put_pages(file, "demoted", &row->demoted);
	nc_put_fates(file, row->fate_pages, NC_MAIN_FATES, row->fate_variance);
	seq_printf(file, " flow_unsure=%d\n", nc_flow_is_unsure(row));
}

static void nc_put_remains(struct seq_file *file, unsigned int index,
			   const struct nc_remains *remains)
{
	unsigned int i;

	for (i = 0; i < NC_CGROUPS; i++) {
		if (!remains[i].weight)
			continue;
		seq_printf(file, "evicted set=%u cgroup_id=%llu", index, remains[i].cgroup.id);
		nc_put_cost(file, &remains[i].cost);
		seq_putc(file, '\n');
	}
}

/* The cgroup of a set's @nth row or, after those, place. */
static const struct nc_cgroup *nc_cgroup_in(const struct nc_process_set *set, unsigned int nth)
{
	return nth < NC_WAYS ? &set->rows[nth].cgroup : &set->remains[nth - NC_WAYS].cgroup;
}

static void nc_put_ancestry(struct seq_file *file, unsigned int index,
			    const struct nc_process_set *set)
{
	unsigned int nth, first, level;

	for (nth = 0; nth < NC_WAYS + NC_CGROUPS; nth++) {
		const struct nc_cgroup *cgroup = nc_cgroup_in(set, nth);

		for (first = 0; nc_cgroup_in(set, first)->id != cgroup->id; first++)
			;
		if (first < nth || !cgroup->ancestors[0])
			continue;
		seq_printf(file, "ancestry cgroup_id=%llu set=%u ids=", cgroup->id, index);
		for (level = 0; level < NC_ANCESTORS && cgroup->ancestors[level]; level++)
			seq_printf(file, "%s%llu", level ? "," : "", nc_ancestor_id(cgroup, level));
		seq_putc(file, '\n');
	}
}

void nc_show_processes(struct seq_file *file, struct nc_scratch *scratch)
{
	struct nc_process_set *set = &scratch->processes;
	struct nc_cost total = {};
	unsigned int i, way;

	nc_control_settle();
	for (i = 0; i < nc_max_processes / NC_WAYS; i++) {
		nc_processes_read(i, set);
		nc_sum(&total, &set->evicted, sizeof(total));
		for (way = 0; way < NC_WAYS; way++) {
			if (!set->rows[way].id)
				continue;
			nc_sum(&total, &set->rows[way].cost, sizeof(total));
			nc_put_process(file, &set->rows[way]);
		}
		nc_put_remains(file, i, set->remains);
		nc_put_ancestry(file, i, set);
		cond_resched();
	}
	seq_puts(file, "process_total");
	nc_put_cost(file, &total);
	seq_putc(file, '\n');
}
