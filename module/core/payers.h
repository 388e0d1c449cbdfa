/* SPDX-License-Identifier: GPL-2.0 */
/* Who pays: what a record costs its process, and which process keeps its row. */
#ifndef NC_CORE_PAYERS_H
#define NC_CORE_PAYERS_H

#include "core/cgroups.h"
#include "core/event.h"
#include "core/holders.h"

#define NC_WAYS 8
#define NC_REAPERS 3

/* A reused pid, or a move to another cgroup, is another payer. */
struct nc_payer {
	u64 start_ns;
	u64 cgroup_id;
	pid_t pid;
};

/* A majority vote, by time, among tasks. */
struct nc_vote {
	s64 lead_ns;
	struct nc_holder leader;
};

struct nc_process {
	u64 id;			/* 0 if the row is empty */
	struct nc_payer payer;
	struct nc_cgroup cgroup;
	u64 weight;		/* its claim to the row */
	struct nc_cost cost;
	char comm[TASK_COMM_LEN];
	pid_t reapers[NC_REAPERS];	/* its nearest ancestors that are subreapers */
	u8 flow_src, flow_dst;	/* the route of most of its pages */
	u16 nr_mems;		/* the nodes that it may use */
	s64 flow_votes;
	u64 flow_pages;		/* on that route, since it took the lead */
	struct nc_amount troubles[NC_TROUBLES];
	u64 fate_pages[NC_MAIN_FATES];
	u64 fate_variance;
	struct nc_amount promoted, demoted;	/* they count pages */
	struct nc_vote holder;	/* the other process that has lately held it up most */
	struct nc_vote vcpu;	/* the thread that has lately spent most in its guest's faults */
	u8 futility;		/* of most of its recent futile hint faults */
	u8 futility_votes;
	bool ended;		/* its process has, or has gone to another cgroup */
};

struct nc_process_set {
	struct nc_process rows[NC_WAYS];
	struct nc_cost evicted;	/* of all that have lost their rows */
	struct nc_remains remains[NC_CGROUPS];	/* the cgroups' parts of that */
};

struct nc_process *nc_row_replace(struct nc_process_set *set, const struct nc_payer *payer, u64 id);
struct nc_process *nc_row_newest(struct nc_process_set *set, pid_t pid);
void nc_rows_end(struct nc_process_set *set, pid_t pid);
void nc_keep_remains(struct nc_process_set *set, const struct nc_cgroup *cgroup,
		     const struct nc_cost *cost);
void nc_vote(struct nc_vote *vote, pid_t pid, const char *comm, u64 ns);
void nc_charge_futile(struct nc_process *row, u8 futility, struct nc_amount faults);
void nc_row_blame(struct nc_process *row, const struct nc_holder *holder, u64 ns);

static __always_inline bool nc_is_charged(const struct nc_event *event)
{
	switch (event->origin) {
	case NC_FAULT:
		return !event->fault.quick;
	case NC_MIGRATION:
		return event->caller != NC_BY_FAULT && event->caller != NC_BY_GUEST;
	case NC_THP_SPLIT:
		return event->split.trigger != NC_IN_FAULT;
	case NC_FATE:
		return event->fate.what < NC_MAIN_FATES;
	case NC_GUEST_FAULT:
	case NC_PROMOTION:
	case NC_DEMOTION:
	case NC_SCAN:
	case NC_THROTTLE:
	case NC_QUICK_FAULTS:
	case NC_LAST_FAULTS:
	case NC_UNTIMED_HINT:
		return true;
	default:
		return false;
	}
}

static __always_inline bool nc_is_same_payer(const struct nc_payer *a, const struct nc_payer *b)
{
	return a->pid == b->pid && a->start_ns == b->start_ns && a->cgroup_id == b->cgroup_id;
}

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

/* Rows are taken in order, and never emptied. */
static inline bool nc_set_has_room(const struct nc_process_set *set)
{
	return !set->rows[NC_WAYS - 1].id;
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

static __always_inline void nc_charge_stall(struct nc_process *row, const struct nc_event *event)
{
	nc_add(&row->cost.stall_ns, event->ns);
	nc_add(&row->cost.cost_ns, nc_event_cost(event));
}

static __always_inline void nc_charge_troubles(struct nc_process *row, const struct nc_event *event)
{
	const struct nc_fault_record *fault = &event->fault;
	u64 ns = nc_event_cost(event);

	if (fault->futility && !fault->moved_pages)
		nc_charge_futile(row, fault->futility, (struct nc_amount) { 1, ns });
	if (unlikely(fault->class == NC_HINT_FAILED && fault->obstacle == NC_PINNED_THP))
		nc_amount_add(&row->troubles[NC_T_PINNED], ns);
	if (unlikely(fault->class == NC_HINT_FAILED && fault->obstacle == NC_NO_HUGE_PAGE))
		nc_amount_add(&row->troubles[NC_T_NO_HUGE], ns);
	if (unlikely(fault->kind == NC_COW_THP))
		nc_amount_add(&row->troubles[NC_T_COW_THP], ns);
	if (unlikely(fault->at_limit))
		nc_amount_add(&row->troubles[NC_T_LIMIT],
			      nc_delay_ns(event->delays, NC_RECLAIM, ns));
}

static __always_inline void nc_charge_fault(struct nc_process *row, const struct nc_event *event)
{
	enum nc_class class = event->fault.class;

	nc_causes_add(row->cost.fault_ns, event->delays, event->ns);
	nc_charge_troubles(row, event);
	if (class < NC_HINT_CLASSES)
		nc_charge_hint(row, event);
	if (class == NC_MIGRATION_WAIT)
		nc_add(&row->cost.wait_ns, event->ns);
	else if (class <= NC_FOLLOWUP)
		nc_charge_stall(row, event);
}

static __always_inline void nc_charge_guest(struct nc_process *row, const struct nc_event *event)
{
	enum nc_class class = event->fault.class;

	nc_amount_add(&row->troubles[NC_T_GUEST], event->ns);
	if (class < NC_HINT_CLASSES || class == NC_FOLLOWUP)
		nc_amount_add(&row->troubles[NC_T_GUEST_COST], nc_event_cost(event));
}

static __always_inline void nc_charge_notifiers(struct nc_process *row,
						const struct nc_event *event)
{
	u64 ns = nc_delay_ns(event->delays, NC_MMU_NOTIFIER, event->ns);

	if (unlikely(ns))
		nc_amount_add(&row->troubles[NC_T_NOTIFIER], ns);
}

static inline void nc_charge_quick(struct nc_process *row, u64 ns)
{
	nc_add(&row->weight, ns);
	nc_causes_add(row->cost.fault_ns, NULL, ns);
}

/* Adds any other record for which nc_is_charged() holds. */
static __always_inline void nc_row_charge(struct nc_process *row, const struct nc_event *event)
{
	u64 ns = event->ns;

	nc_add(&row->weight, ns);
	switch (event->origin) {
	case NC_GUEST_FAULT:
		nc_charge_guest(row, event);
		fallthrough;
	case NC_FAULT:
		nc_charge_fault(row, event);
		break;
	case NC_MIGRATION:
		nc_charge_move(row, event, ns, event->pages);
		nc_charge_notifiers(row, event);
		if (event->caller == NC_BY_GUP)
			nc_charge_stall(row, event);
		break;
	case NC_SCAN:
		nc_add(&row->cost.scan_ns, ns);
		nc_charge_notifiers(row, event);
		nc_charge_stall(row, event);
		break;
	case NC_THROTTLE:
		nc_add(&row->cost.throttle_ns, ns);
		if (event->caller == NC_BY_FAULT)
			nc_amount_add(&row->troubles[NC_T_HIGH], nc_event_cost(event));
		break;
	case NC_PROMOTION:
		nc_pages_add(&row->promoted, event->pages, ns);
		break;
	case NC_DEMOTION:
		nc_pages_add(&row->demoted, event->pages, ns);
		break;
	case NC_THP_SPLIT:
		nc_amount_add(&row->troubles[NC_T_SPLIT], 0);
		break;
	case NC_FATE:
		nc_add(&row->fate_pages[event->fate.what], event->pages);
		nc_add(&row->fate_variance, event->fate.variance);
		break;
	default:
		nc_charge_hint(row, event);
	}
}

#endif
