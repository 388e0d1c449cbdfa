/* SPDX-License-Identifier: GPL-2.0 */
/* Who pays: what a record costs its process, and which process keeps its row. */
#ifndef NC_CORE_PAYERS_H
#define NC_CORE_PAYERS_H

#include "core/event.h"

#define NC_WAYS 8
#define NC_CGROUPS 16
#define NC_REAPERS 3

struct nc_cost {
	u64 stall_ns;		/* lost to balancing: hint faults, follow-ups, scans, GUP's moves */
	u64 scan_ns;		/* the scans among that */
	u64 wait_ns;		/* in faults that waited for a migration; beside the stall */
	u64 migrate_ns;		/* in migration calls, of any reason */
	u64 hint_faults;
	u64 hint_local;		/* those on the CPU's own node */
	u64 pages_migrated;
};

/* A reused pid, or a move to another cgroup, is another payer. */
struct nc_payer {
	u64 start_ns;
	u64 cgroup_id;
	pid_t pid;
};

struct nc_process {
	u64 id;			/* 0 if the row is empty */
	struct nc_payer payer;
	u64 weight;		/* its claim to the row */
	struct nc_cost cost;
	char comm[TASK_COMM_LEN];
	pid_t reapers[NC_REAPERS];	/* its nearest ancestors that are subreapers */
	u8 flow_src, flow_dst;	/* the route of most of its pages */
	u16 nr_mems;		/* the nodes that it may use */
	s64 flow_votes;
	u64 flow_pages;		/* on that route, since it took the lead */
};

/* What one cgroup's processes had cost when they lost their rows. */
struct nc_remains {
	u64 cgroup_id;
	u64 weight;		/* its claim to the place; 0 if that is empty */
	struct nc_cost cost;
};

struct nc_process_set {
	struct nc_process rows[NC_WAYS];
	struct nc_cost evicted;	/* of all that have lost their rows */
	struct nc_remains remains[NC_CGROUPS];	/* the heaviest cgroups' parts of that */
};

struct nc_process *nc_row_replace(struct nc_process_set *set, const struct nc_payer *payer, u64 id);

static __always_inline bool nc_is_charged(const struct nc_event *event)
{
	if (event->origin == NC_FAULT)
		return event->fault.class <= NC_FOLLOWUP;
	if (event->origin == NC_MIGRATION)
		return event->caller != NC_BY_FAULT;
	return event->origin == NC_SCAN || event->origin == NC_UNTIMED_HINT;
}

static __always_inline struct nc_process *nc_row_find(struct nc_process_set *set,
						      const struct nc_payer *payer)
{
	struct nc_process *row = set->rows;

	do {
		if (row->payer.pid == payer->pid && row->payer.start_ns == payer->start_ns &&
		    row->payer.cgroup_id == payer->cgroup_id)
			return row;
	} while (++row != set->rows + NC_WAYS);
	return NULL;
}

/* A majority vote: finds the route of most pages, if one has more than half. */
static __always_inline void nc_vote_flow(struct nc_process *row, u8 src, u8 dst, s64 pages)
{
	if (likely(row->flow_src == src && row->flow_dst == dst)) {
		WRITE_ONCE(row->flow_votes, row->flow_votes + pages);
		nc_add(&row->flow_pages, pages);
		return;
	}
	if (pages > row->flow_votes) {
		WRITE_ONCE(row->flow_src, src);
		WRITE_ONCE(row->flow_dst, dst);
		WRITE_ONCE(row->flow_pages, pages);
	}
	WRITE_ONCE(row->flow_votes, abs(row->flow_votes - pages));
}

/* Where no route has half of the pages, the vote ends with any of them. */
static inline bool nc_flow_is_unsure(const struct nc_process *row)
{
	return row->flow_pages <= row->cost.pages_migrated / 2;
}

static __always_inline void nc_charge_move(struct nc_process *row, const struct nc_event *event,
					   u64 ns, u32 pages)
{
	nc_add(&row->cost.migrate_ns, ns);
	nc_add(&row->cost.pages_migrated, pages);
	if (pages && event->src != event->dst)
		nc_vote_flow(row, event->src, event->dst, pages);
}

static __always_inline void nc_charge_hint(struct nc_process *row, const struct nc_event *event)
{
	nc_add(&row->cost.hint_faults, 1);
	nc_add(&row->cost.hint_local, event->fault.local);
	if (event->fault.migrate_ns || event->fault.moved_pages)
		nc_charge_move(row, event, event->fault.migrate_ns, event->fault.moved_pages);
}

/* Adds a record for which nc_is_charged() holds. */
static __always_inline void nc_row_charge(struct nc_process *row, const struct nc_event *event)
{
	struct nc_cost *cost = &row->cost;
	u64 ns = event->ns;

	nc_add(&row->weight, ns);
	if (likely(event->origin == NC_FAULT)) {
		if (event->fault.class < NC_HINT_CLASSES)
			nc_charge_hint(row, event);
		nc_add(event->fault.class == NC_MIGRATION_WAIT ? &cost->wait_ns : &cost->stall_ns,
		       ns);
	} else if (event->origin == NC_MIGRATION) {
		nc_charge_move(row, event, ns, event->pages);
		if (event->caller == NC_BY_GUP)
			nc_add(&cost->stall_ns, ns);
	} else if (event->origin == NC_SCAN) {
		nc_add(&cost->scan_ns, ns);
		nc_add(&cost->stall_ns, ns);
	} else {
		nc_charge_hint(row, event);
	}
}

#endif
