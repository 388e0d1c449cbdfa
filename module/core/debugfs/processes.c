// SPDX-License-Identifier: GPL-2.0
/* The file on processes, and on the cgroups of those that have no row. */
#include "core/debugfs/files.h"
#include "core/stats/charge.h"

static const char *const nc_futility_names[] = { NC_FUTILITY_LIST(NC_NAME) };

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

static void nc_put_process(struct seq_file *file, const struct nc_process *row)
{
	unsigned int i;

	seq_printf(file, "process id=%llu pid=%d", row->id, row->payer.pid);
	nc_put_text(file, "comm", row->comm, sizeof(row->comm) - 1);
	seq_printf(file, " cgroup_id=%llu nr_mems=%u flow_src=%u flow_dst=%u reapers=",
		   row->payer.cgroup_id, row->nr_mems, row->flow.leader / NC_MAX_NODES,
		   row->flow.leader % NC_MAX_NODES);
	for (i = 0; i < NC_REAPERS && row->reapers[i]; i++)
		seq_printf(file, "%s%d", i ? "," : "", row->reapers[i]);
	nc_put_cost(file, &row->cost);
	nc_put_amount(file, "futile", &row->futile);
	nc_put_amount(file, "pinned", &row->pinned);
	nc_put_amount(file, "no_huge", &row->no_huge);
	if (row->futility.leader)
		seq_printf(file, " futility=%s", nc_futility_names[row->futility.leader]);
	nc_subjects_call(put_process, file, row);
	seq_printf(file, " flow_unsure=%d\n", nc_flow_is_unsure(row));
}

static void nc_put_evicted(struct seq_file *file, unsigned int index,
			   const struct nc_evicted_cgroup *places)
{
	unsigned int i;

	for (i = 0; i < NC_CGROUPS; i++) {
		if (!places[i].weight)
			continue;
		seq_printf(file, "evicted set=%u cgroup_id=%llu", index, places[i].cgroup.id);
		nc_put_cost(file, &places[i].cost);
		seq_putc(file, '\n');
	}
}

/* The cgroup of a set's @nth row or, after those, place. */
static const struct nc_cgroup *nc_cgroup_in(const struct nc_process_set *set, unsigned int nth)
{
	return nth < NC_WAYS ? &set->rows[nth].cgroup : &set->cgroups[nth - NC_WAYS].cgroup;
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

static void nc_show_processes(struct seq_file *file, struct nc_scratch *scratch)
{
	struct nc_process_set *set = &scratch->processes;
	struct nc_cost total = {};
	unsigned int i, way;

	nc_batches_flush(scratch->ledger);
	for (i = 0; i < nc_max_processes / NC_WAYS; i++) {
		nc_processes_read(&scratch->ledger->sets[i], set);
		nc_sum(&total, &set->evicted, sizeof(total));
		for (way = 0; way < NC_WAYS; way++) {
			if (!set->rows[way].id)
				continue;
			nc_sum(&total, &set->rows[way].cost, sizeof(total));
			nc_put_process(file, &set->rows[way]);
		}
		nc_put_evicted(file, i, set->cgroups);
		nc_put_ancestry(file, i, set);
		cond_resched();
	}
	seq_puts(file, "process_total");
	nc_put_cost(file, &total);
	seq_putc(file, '\n');
}

const struct nc_file nc_processes_file = { "processes", SZ_512K, nc_show_processes, .scoped = true };
