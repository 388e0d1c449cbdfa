/* SPDX-License-Identifier: GPL-2.0 */
/* What a record costs the process that it is about. Rows and batches both keep that. */
#ifndef NC_CORE_STATS_COST_H
#define NC_CORE_STATS_COST_H

#include "core/event.h"

/* A reused pid, or a move to another cgroup, is another payer. */
struct nc_payer {
	u64 start_ns;
	u64 cgroup_id;
	pid_t pid;
};

struct nc_cost {
	u64 stall_ns;		/* lost to balancing: hint faults, follow-ups, scans, GUP's moves */
	u64 cost_ns;		/* the stall, without its wait for a CPU */
	u64 scan_ns;		/* the scans among the stall */
	u64 wait_ns;		/* in faults that waited for a migration; beside the stall */
	u64 migrate_ns;		/* in migration calls, of any reason */
	u64 pages_migrated;
	u64 hint_faults;
	u64 hint_local;		/* those on the CPU's own node */
	u64 throttle_ns;	/* for being above memory.high */
	u64 fault_ns[NC_CAUSES];	/* in faults of every class */
};

/* What a process that runs a guest has beside that. */
struct nc_guest_cost {
	struct nc_amount faults;
	struct nc_amount stall;		/* balancing's cost among those */
};

static __always_inline bool nc_is_same_payer(const struct nc_payer *a, const struct nc_payer *b)
{
	return a->pid == b->pid && a->start_ns == b->start_ns && a->cgroup_id == b->cgroup_id;
}

static __always_inline bool nc_is_charged(const struct nc_event *event)
{
	if (event->type == NC_MIGRATION)
		return !nc_is_inside_fault(event);
	return nc_is_fault(event) || event->type == NC_SCAN || event->type == NC_THROTTLE ||
	       event->type == NC_UNTIMED_HINT;
}

/* Here and below, @event is one that is charged. */
static __always_inline u32 nc_moved_pages(const struct nc_event *event)
{
	if (event->type == NC_MIGRATION)
		return event->pages;
	return nc_is_fault(event) ? event->fault.moved_pages : 0;
}

static __always_inline enum nc_futility nc_futility(const struct nc_event *event)
{
	return nc_is_fault(event) && !event->fault.moved_pages ? event->fault.futility : NC_NOT_FUTILE;
}

/* Whether the balancer is to blame for all of its time. */
static __always_inline bool nc_is_stall(const struct nc_event *event)
{
	if (nc_is_fault(event))
		return nc_is_hint(event) || event->fault.class == NC_FOLLOWUP;
	return event->type == NC_SCAN || event->caller == NC_BY_GUP;
}

static __always_inline void nc_cost_add(struct nc_cost *cost, const struct nc_event *event)
{
	u64 migrate_ns = event->type == NC_MIGRATION ? event->ns :
			 nc_is_fault(event) ? event->fault.migrate_ns : 0;

	if (nc_is_fault(event))
		nc_causes_add(cost->fault_ns, event);
	if (nc_is_hint(event))
		nc_add(&cost->hint_faults, 1);
	if (nc_is_hint(event) && event->fault.local)
		nc_add(&cost->hint_local, 1);
	if (nc_moved_pages(event) || migrate_ns) {
		nc_add(&cost->migrate_ns, migrate_ns);
		nc_add(&cost->pages_migrated, nc_moved_pages(event));
	}
	if (nc_is_stall(event)) {
		nc_add(&cost->stall_ns, event->ns);
		nc_add(&cost->cost_ns, nc_event_cost(event));
	}
	if (event->type == NC_SCAN)
		nc_add(&cost->scan_ns, event->ns);
	else if (event->type == NC_THROTTLE)
		nc_add(&cost->throttle_ns, event->ns);
	else if (nc_is_fault(event) && event->fault.class == NC_MIGRATION_WAIT)
		nc_add(&cost->wait_ns, event->ns);
}

static __always_inline void nc_guest_cost_add(struct nc_guest_cost *cost, const struct nc_event *event)
{
	if (event->type != NC_GUEST_FAULT)
		return;
	nc_amount_add(&cost->faults, 1, event->ns);
	if (nc_is_stall(event))
		nc_amount_add(&cost->stall, 1, nc_event_cost(event));
}

#endif
