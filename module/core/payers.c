// SPDX-License-Identifier: GPL-2.0
/* The rarer changes to the process table: eviction, blame, and charges by pid. */
#include "core/payers.h"

/* So that a vote's leader of long ago gives way within this much of another's time. */
#define NC_MAX_LEAD_NS (NSEC_PER_SEC / 10)

/* For a @cost that no row has. */
void nc_keep_remains(struct nc_process_set *set, const struct nc_cgroup *cgroup,
		     const struct nc_cost *cost)
{
	nc_remains_add(set->remains, cgroup, cost);
	nc_sum(&set->evicted, cost, sizeof(*cost));
}

void nc_rows_end(struct nc_process_set *set, pid_t pid)
{
	struct nc_process *row;

	for (row = set->rows; row < set->rows + NC_WAYS; row++)
		if (row->id && row->payer.pid == pid)
			WRITE_ONCE(row->ended, true);
}

/* An empty row goes first, then those of processes that have ended; of each, the lightest. */
static bool nc_gives_way(const struct nc_process *row, const struct nc_process *other)
{
	bool done = !row->id || row->ended, other_done = !other->id || other->ended;

	return done == other_done ? row->weight < other->weight : done;
}

/*
 * A newcomer inherits the weight of the set's lightest row, though no counts (Space-Saving):
 * no crowd of small processes can keep a heavy one out. An empty row weighs nothing, and any
 * other does.
 */
struct nc_process *nc_row_replace(struct nc_process_set *set, const struct nc_payer *payer, u64 id)
{
	struct nc_process *row, *victim = set->rows;
	u64 weight = victim->weight;

	nc_rows_end(set, payer->pid);
	for (row = set->rows + 1; row < set->rows + NC_WAYS; row++) {
		weight = min(weight, row->weight);
		if (nc_gives_way(row, victim))
			victim = row;
	}
	if (victim->id)
		nc_keep_remains(set, &victim->cgroup, &victim->cost);
	*victim = (struct nc_process) {
		.id = id,
		.payer = *payer,
		.cgroup.id = payer->cgroup_id,
		.weight = weight + 1,
	};
	return victim;
}

/* For what is known only of a pid, perhaps after its process has ended. NULL if it has no row. */
struct nc_process *nc_row_newest(struct nc_process_set *set, pid_t pid)
{
	struct nc_process *row, *newest = NULL;

	for (row = set->rows; row < set->rows + NC_WAYS; row++)
		if (row->id && row->payer.pid == pid && (!newest || row->id > newest->id))
			newest = row;
	return newest;
}

/* A majority vote too, whose lead is short enough to follow a change. */
void nc_charge_futile(struct nc_process *row, u8 futility, struct nc_amount faults)
{
	s64 votes = row->futility_votes + (row->futility == futility ? faults.count : -faults.count);

	nc_pages_add(&row->troubles[NC_T_FUTILE], faults.count, faults.ns);
	if (votes < 0)
		WRITE_ONCE(row->futility, futility);
	WRITE_ONCE(row->futility_votes, min_t(s64, abs(votes), U8_MAX));
}

/* @comm has TASK_COMM_LEN bytes. */
void nc_vote(struct nc_vote *vote, pid_t pid, const char *comm, u64 ns)
{
	s64 lead_ns = vote->lead_ns + (pid == vote->leader.pid ? ns : -ns);

	if (lead_ns < 0) {
		WRITE_ONCE(vote->leader.pid, pid);
		/* A reader or a rename that overlaps this gets a torn name, once. */
		data_race(memcpy(vote->leader.comm, comm, TASK_COMM_LEN));
	}
	WRITE_ONCE(vote->lead_ns, min_t(s64, abs(lead_ns), NC_MAX_LEAD_NS));
}

/* A fault of @row's waited @ns for @holder. */
void nc_row_blame(struct nc_process *row, const struct nc_holder *holder, u64 ns)
{
	if (!holder->pid || holder->pid == row->payer.pid)
		return;
	nc_amount_add(&row->troubles[NC_T_HELD], ns);
	nc_vote(&row->holder, holder->pid, holder->comm, ns);
}
