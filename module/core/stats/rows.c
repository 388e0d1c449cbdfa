// SPDX-License-Identifier: GPL-2.0
/* Evicts rows, and holds the majority votes by which a row names one route, reason or task. */
#include "core/stats/rows.h"

/* The order in which rows give way. To take one of the first two sorts loses next to nothing. */
enum nc_standing { NC_EMPTY, NC_ENDED_UNCLAIMED, NC_ENDED, NC_ALIVE };

static enum nc_standing nc_standing_of(const struct nc_process *row)
{
	if (!row->id)
		return NC_EMPTY;
	if (!row->ended)
		return NC_ALIVE;
	return row->claimed ? NC_ENDED : NC_ENDED_UNCLAIMED;
}

bool nc_set_has_room(const struct nc_process_set *set)
{
	const struct nc_process *row;

	for (row = set->rows; row < set->rows + NC_WAYS; row++)
		if (nc_standing_of(row) <= NC_ENDED_UNCLAIMED)
			return true;
	return false;
}

/* For a @cost that no row has. */
void nc_charge_cgroup(struct nc_process_set *set, const struct nc_cgroup *cgroup,
		      const struct nc_cost *cost)
{
	nc_evicted_add(set->cgroups, cgroup, cost);
	nc_sum(&set->evicted, cost, sizeof(*cost));
}

void nc_rows_end(struct nc_process_set *set, pid_t pid)
{
	struct nc_process *row;

	for (row = set->rows; row < set->rows + NC_WAYS; row++)
		if (row->id && row->payer.pid == pid)
			WRITE_ONCE(row->ended, true);
}

static bool nc_gives_way(const struct nc_process *row, const struct nc_process *other)
{
	enum nc_standing standing = nc_standing_of(row), others = nc_standing_of(other);

	return standing == others ? row->weight < other->weight : standing < others;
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
		nc_charge_cgroup(set, &victim->cgroup, &victim->cost);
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

/* A short @max_lead lets the vote follow a change. Returns whether @candidate took the lead. */
static bool nc_vote(struct nc_vote *vote, u32 candidate, u64 weight, u32 max_lead)
{
	s64 lead = vote->lead + (candidate == vote->leader ? weight : -weight);

	if (lead < 0)
		WRITE_ONCE(vote->leader, candidate);
	WRITE_ONCE(vote->lead, min_t(u64, abs(lead), max_lead));
	return lead < 0;
}

/* A move within a node has no vote. */
void nc_vote_flow(struct nc_process *row, u8 src, u8 dst, u64 pages)
{
	if (src != dst && nc_vote(&row->flow, nc_flow(src, dst), pages, U32_MAX))
		WRITE_ONCE(row->flow_pages, pages);
	else if (src != dst && row->flow.leader == nc_flow(src, dst))
		nc_add(&row->flow_pages, pages);
}

void nc_vote_futility(struct nc_process *row, u8 futility, struct nc_amount faults)
{
	nc_amount_add(&row->futile, faults.count, faults.ns);
	nc_vote(&row->futility, futility, faults.count, U8_MAX);
}

/* @comm has TASK_COMM_LEN bytes. */
void nc_vote_task(struct nc_task_vote *vote, pid_t pid, const char *comm, u64 ns)
{
	if (nc_vote(&vote->pid, pid, ns, NSEC_PER_SEC / 10))
		/* A reader or a rename that overlaps this gets a mixed name, once. */
		data_race(memcpy(vote->comm, comm, TASK_COMM_LEN));
}
