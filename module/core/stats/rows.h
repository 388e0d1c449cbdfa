/* SPDX-License-Identifier: GPL-2.0 */
/* A set of the process table: what a row holds, and which process keeps its row. */
#ifndef NC_CORE_STATS_ROWS_H
#define NC_CORE_STATS_ROWS_H

#include "core/stats/evicted.h"
#include "subjects.h"

#define NC_WAYS 8
#define NC_REAPERS 3
#define nc_flow(src, dst) ((u32)(src) * NC_MAX_NODES + (dst))

struct nc_process {
	u64 id;			/* 0 if the row is empty */
	struct nc_payer payer;
	struct nc_cgroup cgroup;
	u64 weight;		/* its claim to the row */
	struct nc_cost cost;
	struct nc_guest_cost guest;
	char comm[TASK_COMM_LEN];
	pid_t reapers[NC_REAPERS];	/* its nearest ancestors that are subreapers */
	u16 nr_mems;		/* the nodes that it may use */
	struct nc_vote flow;	/* the route of most of its pages, as nc_flow() */
	u64 flow_pages;		/* on that route, since it took the lead */
	struct nc_amount futile;	/* hint faults that cannot move their page */
	struct nc_amount pinned;	/* those that met a pinned THP */
	struct nc_amount no_huge;	/* those that found no free THP */
	struct nc_vote futility;	/* the reason for most of the recent futile ones */
	bool ended;		/* its process has, or has gone to another cgroup */
	bool claimed;		/* some event of its was worth evicting another row for */

	NC_SUBJECTS_STATE(process)
};

struct nc_process_set {
	struct nc_process rows[NC_WAYS];
	struct nc_cost evicted;	/* of all that have lost their rows, or had none */
	struct nc_evicted_cgroup cgroups[NC_CGROUPS];	/* their parts of that */
};

struct nc_process *nc_row_replace(struct nc_process_set *set, const struct nc_payer *payer, u64 id);
struct nc_process *nc_row_newest(struct nc_process_set *set, pid_t pid);
bool nc_set_has_room(const struct nc_process_set *set);
void nc_rows_end(struct nc_process_set *set, pid_t pid);
void nc_charge_cgroup(struct nc_process_set *set, const struct nc_cgroup *cgroup,
		      const struct nc_cost *cost);
void nc_vote_flow(struct nc_process *row, u8 src, u8 dst, u64 pages);
void nc_vote_futility(struct nc_process *row, u8 futility, struct nc_amount faults);

static __always_inline struct nc_process *nc_row_find(struct nc_process_set *set,
						      const struct nc_payer *payer)
{
	struct nc_process *row = set->rows;

	do {
		if (nc_is_same_payer(&row->payer, payer))
			return row;
	} while (++row != set->rows + NC_WAYS);
	return NULL;
}

/* Where no route has half of the pages, the vote ends with any of them. */
static inline bool nc_flow_is_unsure(const struct nc_process *row)
{
	return row->flow_pages <= row->cost.pages_migrated / 2;
}

/* Adds a record for which nc_is_charged() holds. */
static __always_inline void nc_row_charge(struct nc_process *row, const struct nc_event *event)
{
	u64 cost_ns = nc_event_cost(event);

	nc_add(&row->weight, event->ns);
	nc_cost_add(&row->cost, event);
	nc_guest_cost_add(&row->guest, event);
	if (nc_moved_pages(event))
		nc_vote_flow(row, event->src, event->dst, nc_moved_pages(event));
	if (nc_futility(event))
		nc_vote_futility(row, nc_futility(event), (struct nc_amount) { 1, cost_ns });
	if (likely(!nc_is_fault(event) || event->fault.class != NC_HINT_FAILED))
		return;
	if (event->fault.obstacle == NC_PINNED_THP)
		nc_amount_add(&row->pinned, 1, cost_ns);
	else if (event->fault.obstacle == NC_NO_HUGE_PAGE)
		nc_amount_add(&row->no_huge, 1, cost_ns);
}

#endif
