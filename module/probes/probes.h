/* SPDX-License-Identifier: GPL-2.0 */
/* What the probes share with each other. */
#ifndef NC_PROBES_PROBES_H
#define NC_PROBES_PROBES_H

#include "hooks/clock.h"
#include "probes/control.h"
#include "stats/counters.h"
#include "stats/inflight.h"

/* What happened during a fault; they decide its class. */
enum nc_mark {
	NC_MARK_HINT = BIT(0),
	NC_MARK_LOCAL = BIT(1),
	NC_MARK_WANTED = BIT(2),
	NC_MARK_WAIT = BIT(3),
	NC_MARK_THP = BIT(4),
};

extern struct nc_probe nc_probe_fault_entry, nc_probe_faults, nc_probe_thp_zero, nc_probe_thp,
	nc_probe_thp_cow, nc_probe_wait, nc_probe_wait_thp, nc_probe_wait_hugetlb;
extern struct nc_probe nc_probe_hints, nc_probe_outcomes;
extern struct nc_probe nc_probe_migration_end, nc_probe_migration_start, nc_probe_routes,
	nc_probe_thp_move_end, nc_probe_thp_move;
extern struct nc_probe nc_probe_phases, nc_probe_unmap, nc_probe_flush, nc_probe_copy;
extern struct nc_probe nc_probe_scanner, nc_probe_ptes, nc_probe_skip_vma, nc_probe_skip_cpuset;
extern struct nc_probe nc_probe_task_free, nc_probe_task_move, nc_probe_task_swap,
	nc_probe_task_stick;

/* Indexed by number; NULL where this kernel has no such reason. */
extern const char *const nc_reason_names[NC_REASONS];
extern const char *const nc_skip_names[NC_SKIPS];

/* The groups that need migrations seen: a hint fault's class depends on its move. */
#define NC_GROUPS_MIGRATING (NC_GROUP_MIGRATIONS | NC_GROUP_HINTS | NC_GROUP_PHASES)

void nc_fault_abandon(struct nc_task *task);
void nc_hint_want(struct nc_task *task, struct folio *folio, struct vm_area_struct *vma, int node);
void nc_hint_refused(struct nc_task *task);
bool nc_hint_migrated(struct nc_task *task, unsigned long pages, u64 ns);

/* Brings a migration call's time, and that of its phase, up to @now. */
static __always_inline void nc_call_tick(struct nc_call *call, u64 now)
{
	u64 ns = nc_since(call->since_ns, now);

	call->since_ns = now;
	call->elapsed_ns += ns;
	if (unlikely(nc_probe_phases.state == NC_ATTACHED))
		nc_add(&nc_this_cpu()->totals.reasons[call->reason].phase_ns[call->phase], ns);
}

/* The migration call that the thread is in, if it is being timed. */
static inline struct nc_call *nc_current_call(struct nc_task *task)
{
	return task && task->depth && task->depth <= NC_NESTING ? &task->calls[task->depth - 1] :
								  NULL;
}

/*
 * Whether an event at @address belongs to a timed fault. A fault that ended in
 * a signal looks open until the next one, and GUP must not be taken for it.
 */
static inline bool nc_in_fault(struct nc_task *task, unsigned long address, unsigned int shift)
{
	return task && task->fault.start_ns && !((task->fault.address ^ address) >> shift);
}

#endif
