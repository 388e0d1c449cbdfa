// SPDX-License-Identifier: GPL-2.0
/* The rules on what delays page faults. Each names the process that loses most to one cause. */
#include "findings/findings.h"
#include "sites/sites.h"
#include "thp/thp.h"

/* For a cause that any busy machine has, which must take a tenth of a thread's time. */
static bool dominates(const struct facts *facts, const struct process_row *row, u64 ns)
{
	return ns >= 25 * MIN_NS && ns >= facts->sum->window_ns / 10 && ns >= row->fault_ns / 2;
}

/* The text of a finding: how much of the victim's time in faults was spent, and then on what. */
static PRINTF(2) char *spent(const struct victim *victim, const char *format, ...)
{
	char *on_what __free = format_arguments(format);

	return aprintf("%s spent %s in page faults, %s of it %s", victim->name.s,
		       text_ns(MAX(victim->row.fault_ns, victim->amount)).s,
		       text_ns(victim->amount).s, on_what);
}

static struct phrase whose_limit(const struct facts *facts, const struct victim *victim,
				 const char *counter)
{
	return phrase("The limit is that of cgroup %s or a parent; their %s shows which.",
		      name_cgroup(cgroup_path(facts->cgroups, victim->row.cgroup_id)).s, counter);
}

/* For a wait that has no remedy of its own. Its site says what there is to say. */
static char *waited(const struct facts *facts, const struct victim *victim, const char *how)
{
	return spent(victim, "%s.%s", how, describe_sleep_of(facts, victim->row.pid).s);
}

static char *memory_high(const struct facts *facts, const struct victim *victim)
{
	return aprintf("%s lost %s to throttling above memory.high, and another %s to page faults. %s"
		       REMEDY(throttling_above_memory_high, "raise that limit."),
		       victim->name.s, text_ns(victim->amount).s,
		       text_ns(minus(victim->row.fault_ns, victim->row.high_ns)).s,
		       whose_limit(facts, victim, "memory.events").s);
}

/* Throttling inside a fault is left to memory_high. */
static u64 reclaim_ns(const struct facts *facts, const struct process_row *row)
{
	return MAX(minus(row->causes[NC_RECLAIM], row->high_ns), row->limit_ns);
}

static char *reclaim(const struct facts *facts, const struct victim *victim)
{
	const char *mode = facts->machine->zone_reclaim_mode;
	bool v1 = (victim->row.cgroup_id >> NC_HIERARCHY_SHIFT) % MAX_HIERARCHIES;

	if (victim->row.limit_ns >= victim->amount / 2)
		return spent(victim, "on reclaim at %s. %s"
			     REMEDY(reclaim_at_memory_max, "raise that limit."),
			     v1 ? "memory.limit_in_bytes" : "memory.max",
			     whose_limit(facts, victim, v1 ? "memory.failcnt" : "memory.events").s);
	return spent(victim, "on direct reclaim%s. See numastat -m.",
		     same(mode, "0") ? ", because the nodes that it may use were short of free memory" : "");
}

static char *direct_compaction(const struct facts *facts, const struct victim *victim)
{
	const char *defrag = facts->machine->thp_defrag;
	struct latency huge = sum_faults(facts->wider, EVERYONE, "thp_alloc", NULL);

	if (huge.causes[NC_COMPACTION] < facts->wider_sum->fault_causes[NC_COMPACTION] / 2)
		return spent(victim, "on direct compaction, because free memory is too fragmented for large folios. See /proc/buddyinfo.");
	return spent(victim, "on direct compaction, to get huge pages from fragmented memory. THP's defrag setting is %s.%s",
		     defrag, !list_has("always,madvise,defer+madvise", defrag) ? "" :
		     REMEDY(direct_compaction, "let faults fall back to base pages: echo defer >/sys/kernel/mm/transparent_hugepage/defrag"));
}

/*
 * Whether other processes held @lock while this one waited. A fifth of the wait is enough: the
 * process's own writers queue behind the others, and then hold up its faults in turn.
 */
static bool others_held(const struct process_row *row, enum nc_cause lock)
{
	u64 other_lock_ns = row->causes[lock == NC_MMAP_LOCK ? NC_PAGE_LOCK : NC_MMAP_LOCK];

	return minus(row->held_ns, other_lock_ns) > row->causes[lock] / 5;
}

static bool khugepaged_held(const struct facts *facts, const struct process_row *row)
{
	return same(row->holder_comm, "khugepaged") &&
	       (GET(facts->window, collapse)->count || ROWS(facts->window, scope));
}

static u64 khugepaged_ns(const struct facts *facts, const struct process_row *row)
{
	return khugepaged_held(facts, row) ? MIN(row->held_ns, row->causes[NC_MMAP_LOCK]) : 0;
}

static char *khugepaged(const struct facts *facts, const struct victim *victim)
{
	return spent(victim, "waiting for khugepaged, which holds mmap_lock while it collapses memory that is in use into huge pages.%s"
		     REMEDY(khugepaged, "mark that memory MADV_NOHUGEPAGE, if it can do without huge pages."),
		     ROWS(facts->window, scope) ? "" :
		     phrase(" It made %s MiB of them.",
			    show_mib(facts->sum, GET(facts->window, collapse)->pages).s).s);
}

static u64 others_lock_ns(const struct facts *facts, const struct process_row *row)
{
	return others_held(row, NC_MMAP_LOCK) && !khugepaged_held(facts, row) ?
	       row->causes[NC_MMAP_LOCK] : 0;
}

static char *others_mmap_lock(const struct facts *facts, const struct victim *victim)
{
	return spent(victim, "waiting for mmap_lock. For %s of that, other processes held the lock, most recently %s (pid %lld)."
		     REMEDY(agent_that_reads_smaps, "if that process reads /proc/PID/smaps or numa_maps, which takes the lock, have it read statm instead."),
		     text_ns(MIN(victim->row.held_ns, victim->amount)).s, victim->row.holder_comm,
		     victim->row.holder_pid);
}

static u64 own_lock_ns(const struct facts *facts, const struct process_row *row)
{
	return others_held(row, NC_MMAP_LOCK) ? 0 : row->causes[NC_MMAP_LOCK];
}

static char *own_mmap_lock(const struct facts *facts, const struct victim *victim)
{
	return waited(facts, victim, "waiting for mmap_lock. No other process was seen to hold the lock for long. Its own threads take it in mmap(), munmap(), mprotect() and fork()");
}

/* Waits for a page that is being migrated are left to migration_waits. */
static u64 page_lock_ns(const struct facts *facts, const struct process_row *row)
{
	return minus(row->causes[NC_PAGE_LOCK], row->wait_ns);
}

static char *page_lock(const struct facts *facts, const struct victim *victim)
{
	return waited(facts, victim, !others_held(&victim->row, NC_PAGE_LOCK) ?
		      "waiting for pages that other threads had locked" :
		      phrase("waiting for pages that other processes, most recently %s (pid %lld), had locked",
			     victim->row.holder_comm, victim->row.holder_pid).s);
}

static bool io_dominates(const struct facts *facts, const struct process_row *row, u64 ns)
{
	return dominates(facts, row, ns) && explained_io_ns(facts, row->pid) < ns / 2;
}

static char *io(const struct facts *facts, const struct victim *victim)
{
	return waited(facts, victim, "waiting for storage");
}

/* The balancer migrates pages inside faults, so only the larger of those two times counts. */
static u64 memory_work_ns(const struct process_row *row)
{
	return MAX(minus(row->fault_ns, row->causes[NC_RUNQUEUE]), row->migrate_ns) + row->scan_ns;
}

static u64 notifier_ns(const struct facts *facts, const struct process_row *row)
{
	u64 ns = row->causes[NC_MMU_NOTIFIER] + row->notifier_ns;

	return ns >= memory_work_ns(row) / 3 ? ns : 0;
}

static char *mmu_notifier(const struct facts *facts, const struct victim *victim)
{
	return aprintf("%s spent %s in faults, scans and migrations, %s of it in MMU notifiers. KVM or a device mirrors the page tables, and must be told of each page that is scanned, moved or copied.",
		       victim->name.s, text_ns(MAX(memory_work_ns(&victim->row), victim->amount)).s,
		       text_ns(victim->amount).s);
}

/* Throttling inside a fault is left to memory_high. */
static u64 other_sleep_ns(const struct facts *facts, const struct process_row *row)
{
	return minus(row->causes[NC_OTHER_SLEEP], row->high_ns);
}

static char *other_sleep(const struct facts *facts, const struct victim *victim)
{
	return waited(facts, victim, "asleep, and not for mmap_lock, a page or storage");
}

static char *runqueue(const struct facts *facts, const struct victim *victim)
{
	return spent(victim, "waiting for a CPU. Either more threads are runnable than there are CPUs for them, or a cpu.max quota holds it back. That is not a cost of memory, so the balancing cost leaves it out.");
}

const struct rule causes_rules[] = {
	{ 20, "memory_high", memory_high, is_notable, FIELD(throttle_ns), .by_cgroup = true },
	{ 21, "reclaim", reclaim, is_notable, reclaim_ns, .by_cgroup = true },
	{ 22, "direct_compaction", direct_compaction, is_notable, FIELD(causes[NC_COMPACTION]),
	  .by_cgroup = true },
	{ 23, "khugepaged", khugepaged, is_notable, khugepaged_ns, .by_cgroup = true },
	{ 24, "mmap_lock", others_mmap_lock, is_notable, others_lock_ns, .by_cgroup = true },
	{ 24, "mmap_lock", own_mmap_lock, dominates, own_lock_ns },
	{ 25, "page_lock", page_lock, dominates, page_lock_ns },
	{ 26, "io", io, io_dominates, FIELD(causes[NC_IO]) },
	{ 27, "mmu_notifier", mmu_notifier, is_notable, notifier_ns, .by_cgroup = true },
	{ 28, "other_sleep", other_sleep, dominates, other_sleep_ns },
	{ 70, "runqueue", runqueue, dominates, FIELD(causes[NC_RUNQUEUE]) },
	{}
};
