/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The module's vocabulary. Each list yields an enum here, and the names in debugfs.
 * The reader includes this file too.
 */
#ifndef NC_CORE_TERMS_H
#define NC_CORE_TERMS_H

/* A fault is in the first class that fits. The hint classes come first. */
#define NC_CLASS_LIST(X)								\
	X(HINT_MIGRATED, hint_migrated)		/* a hint fault that moved its folio */	\
	X(HINT_FAILED, hint_failed)		/* one that wanted to, and did not */	\
	X(HINT_LOCAL, hint_local)		/* one on the CPU's own node */		\
	X(HINT_REMOTE, hint_remote)		/* any other hint fault */		\
	X(MIGRATION_WAIT, migration_wait)	/* waited for a page on its way */	\
	X(FOLLOWUP, followup)			/* one more, that balancing caused */	\
	X(THP_ALLOC, thp_alloc)			/* tried to allocate a huge page */	\
	X(MINOR, minor)				/* any other, resolved at once */	\
	X(MAJOR, major)				/* did I/O, or was retried */		\
	X(ABORTED, aborted)			/* ended in a signal or an error */

/* What a major or minor fault did. It is of the first kind that fits. */
#define NC_KIND_LIST(X)									\
	X(USERFAULT, userfault)			/* went to userfaultfd */		\
	X(HUGETLB, hugetlb)			/* was in a hugetlb mapping */		\
	X(SWAP, swap)				/* met a swap entry */			\
	X(COW_THP, cow_thp)			/* split a shared THP, to write */	\
	X(FILE, file)				/* mapped a file or shared memory */	\
	X(COW, cow)				/* wrote to a protected page */		\
	X(OTHER, other)				/* only updated an entry */		\
	X(ANON, anon)				/* first touched anonymous memory */

/* Where an event's time went. Those before RUNNING are delays, and probes report them. */
#define NC_CAUSE_LIST(X)								\
	X(RUNQUEUE, runqueue)			/* runnable, waiting for a CPU */	\
	X(MMAP_LOCK, mmap_lock)			/* asleep on mmap_lock */		\
	X(PAGE_LOCK, page_lock)			/* on a locked or migrating page */	\
	X(IO, io)				/* on storage or swap */		\
	X(RECLAIM, reclaim)			/* in direct or cgroup reclaim */	\
	X(COMPACTION, compaction)		/* in compaction */			\
	X(MMU_NOTIFIER, mmu_notifier)		/* in MMU notifiers */			\
	X(OTHER_SLEEP, other_sleep)		/* asleep for another reason */		\
	X(RUNNING, running)			/* doing the event's own work */	\
	X(UNKNOWN, unknown)			/* in what this kernel cannot tell */

/* Why a hint fault cannot lead to a move. */
#define NC_FUTILITY_LIST(X)								\
	X(NOT_FUTILE, none)			/* it can */				\
	X(BY_AFFINITY, affinity)		/* the thread is tied to that node */	\
	X(BY_CPUSET, cpuset)			/* no other node is allowed */		\
	X(BY_POLICY, policy)			/* a memory policy forbids it */	\
	X(BY_MEMORYLESS, memoryless)		/* the CPU's node has no memory */	\
	X(BY_REFUSAL, refusal)			/* the balancer moves no such page */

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

/* What the module could not measure. */
#define NC_LOSS_LIST(X)									\
	X(FAULT_NO_SLOT, fault_no_slot)		/* the thread table was full */		\
	X(MIGRATION_NO_SLOT, migration_no_slot)	/* that, or calls nested too deep */	\
	X(HINT_UNFINISHED, hint_unfinished)	/* a hint fault's end was not seen */	\
	X(FAULT_NO_END, fault_no_end)		/* or another fault's */		\
	X(WAKEUP_MISSED, wakeup_missed)		/* or the end of a sleep */		\
	X(SLOW_LOG_BUSY, slow_log_busy)		/* two writers met in the slow log */

#define NC_ENUM(id, name) NC_##id,
#define NC_NAME(id, name) #name,

enum nc_class { NC_CLASS_LIST(NC_ENUM) NC_CLASSES };
enum nc_kind { NC_KIND_LIST(NC_ENUM) NC_KINDS };
enum nc_cause { NC_CAUSE_LIST(NC_ENUM) NC_CAUSES };
enum nc_futility { NC_FUTILITY_LIST(NC_ENUM) NC_FUTILITIES };
enum nc_phase { NC_PHASE_LIST(NC_ENUM) NC_PHASES };
enum nc_stage { NC_STAGE_LIST(NC_ENUM) NC_STAGES };
/* debugfs has the last three as parts of NC_BUSY. */
enum nc_obstacle {
	NC_OBSTACLE_LIST(NC_ENUM) NC_PINNED_THP, NC_NO_HUGE_PAGE, NC_RATE_LIMIT, NC_OBSTACLES
};
enum nc_loss { NC_LOSS_LIST(NC_ENUM) NC_LOSSES };

#define NC_HINT_CLASSES (NC_HINT_REMOTE + 1)
#define NC_DELAYS NC_RUNNING

/* Node ids are stored in a byte. */
#define NC_MAX_NODES 256

/* A cgroup's id is its inode number, with that of its v1 hierarchy from this bit up. */
#define NC_HIERARCHY_SHIFT 40

/* A mapping is cut into so many equal parts, to show who uses which. */
#define NC_PARTS 32

/* So many readers can have a scope at once. */
#define NC_SCOPES 8

/* The kernel numbers the reasons for a migration; the last is ours. */
#define NC_REASONS 14
#define NC_REASON_UNKNOWN (NC_REASONS - 1)

#endif
