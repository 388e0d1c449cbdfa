/* SPDX-License-Identifier: GPL-2.0 */
/* The module's vocabulary. Each list yields an enum here, and the names in debugfs. */
#ifndef NC_CORE_TERMS_H
#define NC_CORE_TERMS_H

/* A fault is in the first class that fits. The hint classes come first. */
#define NC_CLASS_LIST(X)								\
	X(HINT_MIGRATED, hint_migrated)		/* a hint fault that moved its folio */	\
	X(HINT_FAILED, hint_failed)		/* one that wanted to, and did not */	\
	X(HINT_LOCAL, hint_local)		/* one on the CPU's own node */		\
	X(HINT_REMOTE, hint_remote)		/* any other hint fault */		\
	X(MIGRATION_WAIT, migration_wait)	/* waited for a page on its way */	\
	X(FOLLOWUP, followup)			/* on the folio just moved */		\
	X(THP_ALLOC, thp_alloc)			/* tried to allocate a huge page */	\
	X(MAJOR, major)				/* did I/O, or was retried */		\
	X(MINOR, minor)				/* any other fault */

/* The parts of a migration call. */
#define NC_PHASE_LIST(X)								\
	X(ALLOCATE, allocate)			/* finding the new folio */		\
	X(UNMAP, unmap)				/* taking the old one's PTEs away */	\
	X(FLUSH, flush)				/* the batch's TLB flush */		\
	X(COPY, copy)				/* copying the contents */		\
	X(REMAP, remap)				/* mapping the new folio */

/* How far a move got that the balancer wanted, and did not get. */
#define NC_STAGE_LIST(X)								\
	X(REFUSED, refused)			/* no migration began */		\
	X(FAILED, failed)			/* one began, and moved nothing */

/* What stood in its way. */
#define NC_OBSTACLE_LIST(X)								\
	X(BUSY, busy)				/* pinned, locked, or nothing known */	\
	X(NODE_FULL, node_full)			/* the destination had no room */	\
	X(SHARED, shared)			/* several processes map the folio */	\
	X(DIRTY, dirty)				/* a file's page, not yet written */

/* What the balancer did with a task. */
#define NC_TASK_MOVE_LIST(X)								\
	X(TASK_MOVE, move)			/* tried to move it to an idle CPU */	\
	X(TASK_SWAP, swap)			/* tried to swap it with another */	\
	X(TASK_STICK, stick)			/* failed to, or found no CPU */

/* What the module could not measure. */
#define NC_LOSS_LIST(X)									\
	X(FAULT_NO_SLOT, fault_no_slot)		/* the thread table was full */		\
	X(MIGRATION_NO_SLOT, migration_no_slot)	/* that, or calls nested too deep */	\
	X(HINT_UNFINISHED, hint_unfinished)	/* a hint fault ended in a signal */	\
	X(SLOW_LOG_BUSY, slow_log_busy)		/* two writers met in the slow log */

#define NC_ENUM(id, name) NC_##id,
#define NC_NAME(id, name) #name,

enum nc_class { NC_CLASS_LIST(NC_ENUM) NC_CLASSES };
enum nc_phase { NC_PHASE_LIST(NC_ENUM) NC_PHASES };
enum nc_stage { NC_STAGE_LIST(NC_ENUM) NC_STAGES };
enum nc_obstacle { NC_OBSTACLE_LIST(NC_ENUM) NC_OBSTACLES };
enum nc_task_move { NC_TASK_MOVE_LIST(NC_ENUM) NC_TASK_MOVES };
enum nc_loss { NC_LOSS_LIST(NC_ENUM) NC_LOSSES };

#define NC_HINT_CLASSES (NC_HINT_REMOTE + 1)

/* Node ids are stored in a byte. */
#define NC_MAX_NODES 256

/* The kernel numbers the reasons for a migration; the last is ours. */
#define NC_REASONS 14
#define NC_REASON_UNKNOWN (NC_REASONS - 1)

/* The first reason to skip a scan is ours; the kernel's own follow it. */
#define NC_SKIPS 12
#define NC_SKIP_CPUSET 0

#endif
