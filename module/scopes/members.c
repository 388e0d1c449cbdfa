// SPDX-License-Identifier: GPL-2.0
/* Finds the scopes that a task is in. Preemption is off, so neither they nor its relatives go. */
#include <linux/hardirq.h>

#include "core/stats/payer.h"
#include "scopes/scope.h"

DEFINE_STATIC_KEY_FALSE(nc_scopes_key);
DEFINE_PER_CPU(u64, nc_outsider);
u64 nc_scopes_salt __read_mostly;

struct nc_answer {
	u64 key;
	unsigned int scopes;
};

/* A CPU's last answer for another task than the current one, and then for that. */
static DEFINE_PER_CPU(struct nc_answer, nc_answers[2]);

/* Writers are serialised. A probe that overlaps this goes by the old members or the new. */
void nc_scope_set_members(struct nc_scope *scope, const struct nc_members *members)
{
	unsigned int i;

	for (i = 0; i < NC_SCOPE_CGROUPS; i++)
		WRITE_ONCE(scope->members.cgroup_ids[i], members->cgroup_ids[i]);
	WRITE_ONCE(scope->members.start_ns, members->start_ns);
	WRITE_ONCE(scope->members.pid, members->pid);
	WRITE_ONCE(scope->members.ancestor, members->ancestor);
	/* Pairs with the barrier in nc_scopes_search(). */
	smp_store_release(&nc_scopes_salt, nc_mix(nc_scopes_salt + 1));
}

/*
 * A parent is older than its children, so the walk ends at the first that predates the scope.
 * Each was still a parent after preemption went off, and so has not been freed.
 */
static bool nc_descends(const struct task_struct *task, pid_t ancestor, u64 since_ns)
{
	if (!pid_alive(task))
		return false;
	while (READ_ONCE(task->group_leader)->start_time >= since_ns) {
		task = rcu_dereference_sched(task->real_parent);
		if (task->tgid == ancestor)
			return true;
	}
	return false;
}

static bool nc_is_in_any(const struct task_struct *task, const u64 *cgroup_ids)
{
	unsigned int i;

	for (i = 0; i < NC_SCOPE_CGROUPS && READ_ONCE(cgroup_ids[i]); i++)
		if (nc_is_in_cgroup(task, READ_ONCE(cgroup_ids[i])))
			return true;
	return false;
}

static bool nc_is_member(const struct nc_scope *scope, const struct task_struct *task)
{
	const struct nc_members *members = &scope->members;
	pid_t pid = READ_ONCE(members->pid), ancestor = READ_ONCE(members->ancestor);

	if (pid && (task->tgid != pid || !pid_alive(task) ||
		    READ_ONCE(task->group_leader)->start_time != READ_ONCE(members->start_ns)))
		return false;
	if (ancestor && !nc_descends(task, ancestor, scope->opened_ns))
		return false;
	return READ_ONCE(*members->cgroup_ids) ? nc_is_in_any(task, members->cgroup_ids) : pid || ancestor;
}

static noinline unsigned int nc_try_each(const struct task_struct *task)
{
	unsigned int i, scopes = 0;

	for (i = 0; i < NC_SCOPES; i++) {
		/* Pairs with the release by which a scope opens. */
		const struct nc_ledger *ledger = smp_load_acquire(&nc_scopes[i]);

		if (ledger && nc_is_member(nc_scope_of(ledger), task))
			scopes |= ledger->bit;
	}
	return scopes;
}

/* What happens in an interrupt is not the doing of the thread that it interrupts. */
unsigned int nc_scopes_search(const struct task_struct *task)
{
	struct nc_answer *last = this_cpu_ptr(&nc_answers[task == current]);
	u64 key = nc_member_key(task);

	if (!in_task())
		return 0;
	if (key != last->key) {
		/* An answer must be no older than the key under which it is kept. */
		smp_rmb();
		*last = (struct nc_answer) { key, nc_try_each(task) };
		if (task == current && !last->scopes)
			__this_cpu_write(nc_outsider, key);
	}
	return last->scopes;
}
