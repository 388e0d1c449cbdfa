// SPDX-License-Identifier: GPL-2.0
/* The rarer changes to the process table: eviction, blame, and charges by pid. */
#include "core/payers.h"

/* So that a vote's leader of long ago gives way within this much of another's time. */
#define NC_MAX_LEAD_NS (NSEC_PER_SEC / 10)

/* For a @cost that no row has. Cgroups compete for their places as processes do for rows. */
void nc_keep_remains(struct nc_process_set *set, u64 cgroup_id, const struct nc_cost *cost)
{
	struct nc_remains *place, *lightest = set->remains, *end = set->remains + NC_CGROUPS;

	for (place = set->remains; place < end; place++) {
		if (place->cgroup_id == cgroup_id)
			break;
		if (place->weight < lightest->weight)
			lightest = place;
	}
	if (place == end) {
		place = lightest;
		*place = (struct nc_remains) { cgroup_id, place->weight };
	}
	place->weight += nc_causes_total(cost->fault_ns) + cost->scan_ns + cost->migrate_ns +
			 cost->throttle_ns + 1;
	nc_sum(&place->cost, cost, sizeof(*cost));
	nc_sum(&set->evicted, cost, sizeof(*cost));
}

/*
 * A newcomer replaces the set's lightest row and inherits its weight, though not
 * its counts (Space-Saving): no crowd of small processes can keep a heavy one out.
 * An empty row weighs nothing, and any other does.
 */
struct nc_process *nc_row_replace(struct nc_process_set *set, const struct nc_payer *payer, u64 id)
{
	struct nc_process *row, *lightest = set->rows;

	for (row = set->rows + 1; row < set->rows + NC_WAYS; row++)
		if (row->weight < lightest->weight)
			lightest = row;

	if (lightest->id)
		nc_keep_remains(set, lightest->payer.cgroup_id, &lightest->cost);
	*lightest = (struct nc_process) {
		.id = id,
		.payer = *payer,
		.weight = lightest->weight + 1,
	};
	return lightest;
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
