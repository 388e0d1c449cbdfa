// SPDX-License-Identifier: GPL-2.0
/* Hands faults and scans on, and keeps each process's policy and cpuset. Preemption is off. */
#include <linux/cpuset.h>

#include "core/stats/processes.h"
#include "uses/uses.h"

/* A process gets no more than one look in this time. */
#define NC_LOOK_JIFFIES (HZ / 2)

int nc_uses_init(void)
{
	return nc_users_init() ?: nc_site_table_alloc(&nc_uses, nc_max_sites / 2) ?:
	       nc_site_table_alloc(&nc_looks, nc_max_sites / 4);
}

/* Whether it is time for a look, in which case @state gets the process's. */
static bool nc_claim_look(struct nc_uses_process *state)
{
	struct nc_set_guard guard;
	struct nc_uses_process *own = &nc_lock_own_row(&guard, nc_this_cpu())->uses;
	bool due = jiffies - own->looked_at >= NC_LOOK_JIFFIES;

	if (due)
		WRITE_ONCE(own->looked_at, jiffies);
	*state = *own;
	nc_set_unlock(&guard);
	return due;
}

/* Stands for what this CPU has last noted. To note it again would only take a line that CPUs share. */
static DEFINE_PER_CPU(u64, nc_noted);

/* In each row that the process has. After a look, @looked has what that found. */
static void nc_note_state(const struct nc_uses_process *looked)
{
	struct nc_policy policy = nc_own_policy();
	/* A cpuset may be changing the mask; either answer will do. */
	unsigned long cpuset_nodes = data_race(*nodes_addr(cpuset_current_mems_allowed));
	u64 note = nc_mix(nc_mix(nc_mix(jiffies / HZ + (unsigned long)policy.name) + policy.nodes) + cpuset_nodes) +
		   nc_cgroups_of(current) + current->tgid;
	struct nc_set_guard guard;
	struct nc_process *row;
	struct nc_cpu *cpu;

	if (!looked && note == __this_cpu_read(nc_noted))
		return;
	nc_for_each_own_part(cpu) {
		row = nc_row_of(nc_set_lock(&guard, cpu, current->tgid), current, NC_NO_ROW);
		if (row) {
			WRITE_ONCE(row->uses.policy, policy.name ?: "default");
			WRITE_ONCE(row->uses.policy_nodes, policy.nodes);
			WRITE_ONCE(row->uses.cpuset_nodes, cpuset_nodes);
		}
		if (row && looked) {
			WRITE_ONCE(row->uses.busy_nodes, looked->busy_nodes);
			WRITE_ONCE(row->uses.look_from, looked->look_from);
		}
		note = row ? note : 0;
		nc_set_unlock(&guard);
	}
	__this_cpu_write(nc_noted, note);
}

void nc_uses_record(const struct nc_event *event)
{
	bool has_nodes = num_online_nodes() > 1;
	struct nc_uses_process state;
	bool looks = has_nodes && event->type == NC_SCAN && nc_claim_look(&state);

	if (looks)
		nc_look(&state);
	else if (has_nodes && nc_is_fault(event))
		nc_note_use(event);
	if (event->weight_ns || event->type == NC_SCAN)
		nc_note_state(looks ? &state : NULL);
}

void nc_uses_put_info(struct seq_file *file)
{
	nc_put_number(file, " max_uses=", nc_uses.nr_sets * NC_WAYS);
}

void nc_uses_put_process(struct seq_file *file, const struct nc_process *row)
{
	if (!row->uses.policy)
		return;
	seq_printf(file, " policy=%s", row->uses.policy);
	nc_put_number(file, " policy_nodes=", row->uses.policy_nodes);
	nc_put_number(file, " cpuset_nodes=", row->uses.cpuset_nodes);
	nc_put_number(file, " busy_nodes=", row->uses.busy_nodes);
}

static void nc_show_uses(struct seq_file *file, struct nc_scratch *scratch)
{
	nc_put_site_table(file, &nc_uses, scratch->ledger->bit);
	nc_put_site_table(file, &nc_looks, scratch->ledger->bit);
}

int nc_uses_add_files(void)
{
	static const struct nc_file nc_uses_file = { "uses", SZ_1M, nc_show_uses, .scoped = true };

	return nc_debugfs_add(&nc_uses_file);
}
