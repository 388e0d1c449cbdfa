// SPDX-License-Identifier: GPL-2.0
/* Finds and makes the rows of the kernel's processes. rows.c has the rules of a set. */
#include "compat/tasks.h"
#include "core/stats/processes.h"

#define NC_MAX_ANCESTORS 64

unsigned int nc_max_processes __read_mostly = 1024;
static atomic64_t nc_last_id;

void nc_processes_init(void)
{
	nc_max_processes = roundup(nc_max_processes, NC_WAYS);
	/* Rows are made slower than one a nanosecond, so no later load reuses an id. */
	atomic64_set(&nc_last_id, ktime_get_ns());
}

int nc_processes_alloc(struct nc_ledger *ledger)
{
	unsigned int i;

	if (nc_sets_alloc(ledger->tables, ledger->sets, nc_max_processes / NC_WAYS))
		return -ENOMEM;
	for (i = 0; i < nc_max_processes / NC_WAYS; i++)
		seqcount_raw_spinlock_init(&ledger->sets[i].seq, &ledger->sets[i].lock);
	return 0;
}

u64 nc_new_row_id(void)
{
	return atomic64_inc_return(&nc_last_id);
}

/* The process on whose behalf the current thread runs. Preemption is off. */
struct nc_task_name nc_actor(void)
{
	/* A thread that has been reaped can outlive its leader. */
	struct task_struct *named = pid_alive(current) ? READ_ONCE(current->group_leader) : current;
	struct nc_task_name name = { current->tgid };

	/* Another thread may be renaming it. */
	data_race(memcpy(name.comm, named->comm, TASK_COMM_LEN));
	nc_subjects_call(name_client, &name);
	return name;
}

u16 nc_nr_mems(const struct task_struct *task)
{
#ifdef CONFIG_CPUSETS
	/* A cpuset may be changing the mask; either answer will do. */
	return data_race(nodes_weight(task->mems_allowed));
#else
	return num_node_state(N_MEMORY);
#endif
}

/* A process cannot leave a subreaper's tree, so "numacost run" finds its own by these. */
static void nc_note_reapers(struct nc_process *row, const struct task_struct *task)
{
	unsigned int depth, n = 0;

	for (depth = 0; depth < NC_MAX_ANCESTORS && n < NC_REAPERS && pid_alive(task); depth++) {
		task = rcu_dereference_sched(task->real_parent);
		if (task->tgid <= 1)
			break;
		/* The bit shares a word with others that change. */
		if (data_race((bool)task->signal->is_child_subreaper))
			row->reapers[n++] = task->tgid;
	}
}

static bool nc_process_has_ended(const struct task_struct *task)
{
	return !atomic_read(&task->signal->live);
}

struct nc_process *nc_make_row(struct nc_set *set, const struct task_struct *task,
			       enum nc_claim claim)
{
	struct nc_payer payer = nc_payer_of(task);
	struct nc_process *row;
	struct nc_cgroup cgroup;

	if (claim == NC_NO_ROW || (claim == NC_FREE_ROW && !nc_set_has_room(&set->table)))
		return NULL;
	/* Its cgroup may have changed since the caller looked. */
	cgroup = nc_cgroup_of(task);
	payer.cgroup_id = cgroup.id;
	row = nc_row_find(&set->table, &payer);
	if (row)
		return row;
	write_seqcount_begin(&set->seq);
	row = nc_row_replace(&set->table, &payer, nc_new_row_id());
	row->cgroup = cgroup;
	row->ended = nc_process_has_ended(task);
	row->nr_mems = nc_nr_mems(task);
	nc_note_reapers(row, task);
	/* A rename may be under way, and a later claim then mends the name. */
	data_race(memcpy(row->comm, task->group_leader->comm, TASK_COMM_LEN));
	write_seqcount_end(&set->seq);
	return row;
}

/* Gives the current process a row, if its @claim succeeds. */
void nc_processes_claim(const struct nc_cpu *cpu, enum nc_claim claim)
{
	struct nc_set_guard guard;

	nc_row_of(nc_set_lock(&guard, cpu, current->tgid), current, claim);
	nc_set_unlock(&guard);
}

/* If the batch's payer has no row, what it has run up goes to its cgroup alone. */
void nc_processes_charge_batch(const struct nc_cpu *cpu, const struct nc_batch_counts *pending)
{
	struct nc_set_guard guard;
	struct nc_set *set = nc_set_lock(&guard, cpu, cpu->batch.payer.pid);
	struct nc_process *row = nc_row_find(&set->table, &cpu->batch.payer);

	if (row) {
		nc_row_charge_batch(row, pending, READ_ONCE(cpu->node));
	} else {
		write_seqcount_begin(&set->seq);
		nc_charge_cgroup(&set->table, &cpu->flushed.cgroup, &pending->cost);
		write_seqcount_end(&set->seq);
	}
	nc_set_unlock(&guard);
}

void nc_processes_add(size_t offset, u64 count, u64 ns)
{
	struct nc_set_guard guard;
	struct nc_cpu *cpu;

	nc_for_each_own_part(cpu) {
		nc_amount_add((void *)nc_lock_own_row(&guard, cpu) + offset, count, ns);
		nc_set_unlock(&guard);
	}
}

/* A row is made at a process's first fault, which comes before its exec. */
void nc_processes_rename(const struct task_struct *task, const char *comm)
{
	struct nc_set_guard guard;
	char name[TASK_COMM_LEN];
	struct nc_process *row;
	struct nc_cpu *cpu;

	strscpy_pad(name, comm, sizeof(name));
	nc_for_each_own_part(cpu) {
		row = nc_row_of(nc_set_lock(&guard, cpu, task->tgid), task, NC_NO_ROW);
		if (row)
			/* A reader that overlaps this gets a mixed name, once. */
			data_race(memcpy(row->comm, name, sizeof(name)));
		nc_set_unlock(&guard);
	}
}

/* The current thread is exiting. If it is its process's last, the rows are now the first to go. */
void nc_processes_note_exit(void)
{
	struct nc_set_guard guard;
	struct nc_cpu *cpu;

	if (!nc_process_has_ended(current))
		return;
	nc_for_each_part(cpu, nc_any_scope()) {
		nc_rows_end(&nc_set_lock(&guard, cpu, current->tgid)->table, current->tgid);
		nc_set_unlock(&guard);
	}
}

void nc_processes_read(struct nc_set *set, struct nc_process_set *copy)
{
	unsigned int seq;

	/* Counters move on meanwhile; nc_sum() loads each of them whole. */
	do {
		seq = read_seqcount_begin(&set->seq);
		memset(copy, 0, sizeof(*copy));
		nc_sum(copy, &set->table, sizeof(*copy));
	} while (read_seqcount_retry(&set->seq, seq));
}
