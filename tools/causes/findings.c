// SPDX-License-Identifier: GPL-2.0
/* The rules on what delays faults. Each follows one cause to whoever loses most to it. */
#include "core/base/text.h"
#include "findings/rules.h"

/*
 * A little of a RARE cause is trouble. A USUAL one is part of any busy machine's
 * life, and must take a tenth of a thread's time.
 */
enum bar { RARE, USUAL };

/* A process, or all those of a cgroup. */
struct victim {
	struct process_row row;
	struct phrase name;
	u64 ns;			/* 0 if there is none */
};

typedef u64 measure_t(const struct process_row *row, const struct facts *facts);

static bool clears(enum bar bar, u64 ns, const struct process_row *row, const struct summary *sum)
{
	if (bar == USUAL)
		return ns >= 25 * MIN_NS && ns >= sum->window_ns / 10 && ns >= row->fault_ns / 2;
	return matters(ns, sum) && ns >= minus(row->fault_ns, row->causes[NC_RUNQUEUE]) / 20;
}

static struct victim worst_of(const struct snapshot *rows, const struct facts *facts,
			      measure_t *measure, enum bar bar)
{
	struct victim worst = {};

	for_each_row(row, rows, process) {
		u64 ns = measure(row, facts);

		if (ns > worst.ns && clears(bar, ns, row, facts->sum))
			worst = (struct victim) { *row, name_process(row), ns };
	}
	return worst;
}

/* Short jobs each lose little, so those of a cgroup are also judged together. */
static struct victim find_victim(const struct facts *facts, measure_t *measure, enum bar bar)
{
	struct snapshot cgroups __cleanup(snapshot_free) = {};
	struct victim victim = worst_of(facts->window, facts, measure, bar);

	if (victim.ns || bar == USUAL)
		return victim;
	for_each_row(row, facts->window, process) {
		struct process_row part = *row;

		part.id = row->cgroup_id;
		/* The latest row's values stand for all, so it must be one that suffers. */
		if (measure(row, facts))
			snapshot_add_row(&cgroups, TABLE_process, &part);
	}
	victim = worst_of(&cgroups, facts, measure, bar);
	victim.name = phrase("The processes of cgroup %s", name_cgroup(facts, victim.row.id).s);
	return victim;
}

static struct phrase lost(const struct victim *victim)
{
	return phrase("%s spent %s in page faults, %s of it", victim->name.s,
		      text_ns(MAX(victim->row.fault_ns, victim->ns)).s, text_ns(victim->ns).s);
}

static u64 throttled(const struct process_row *row, const struct facts *facts)
{
	return row->throttle_ns;
}

char *rule_memory_high(const struct facts *facts)
{
	struct victim victim = find_victim(facts, throttled, RARE);

	if (!victim.ns)
		return NULL;
	return aprintf("%s lost %s to throttling above memory.high, beside %s in page faults. The limit is that of cgroup %s or a parent; their memory.events shows which."
		       REMEDY(throttling_above_memory_high, "raise that limit."),
		       victim.name.s, text_ns(victim.ns).s,
		       text_ns(minus(victim.row.fault_ns, victim.row.high_ns)).s,
		       name_cgroup(facts, victim.row.cgroup_id).s);
}

/* What is throttled inside a fault has a finding of its own. */
static u64 in_reclaim(const struct process_row *row, const struct facts *facts)
{
	return MAX(minus(row->causes[NC_RECLAIM], row->high_ns), row->limit_ns);
}

char *rule_reclaim(const struct facts *facts)
{
	struct victim victim = find_victim(facts, in_reclaim, RARE);
	const char *mode = GET(facts->window, machine)->zone_reclaim_mode;
	bool v1 = victim.row.cgroup_id >> NC_HIERARCHY_SHIFT;

	if (!victim.ns)
		return NULL;
	if (victim.row.limit_ns >= victim.ns / 2)
		return aprintf("%s on reclaim at %s. The limit is that of cgroup %s or a parent; their %s shows which."
			       REMEDY(reclaim_at_memory_max, "raise that limit."),
			       lost(&victim).s, v1 ? "memory.limit_in_bytes" : "memory.max",
			       name_cgroup(facts, victim.row.cgroup_id).s,
			       v1 ? "memory.failcnt" : "memory.events");
	if (*mode && !same(mode, "0"))
		return aprintf("%s on direct reclaim. vm.zone_reclaim_mode is %s, so a fault reclaims on its own node before it takes another's free memory."
			       REMEDY(zone_reclaim, "if numastat -m shows free memory on other nodes that it may use, run sysctl vm.zone_reclaim_mode=0"),
			       lost(&victim).s, mode);
	return aprintf("%s on direct reclaim%s. See numastat -m.", lost(&victim).s,
		       *mode ? ", as the nodes that it may use were short of free memory" : "");
}

static u64 in_compaction(const struct process_row *row, const struct facts *facts)
{
	return row->causes[NC_COMPACTION];
}

char *rule_direct_compaction(const struct facts *facts)
{
	struct victim victim = find_victim(facts, in_compaction, RARE);
	const char *defrag = GET(facts->window, machine)->thp_defrag;
	u64 huge[NC_CAUSES] = {};

	if (!victim.ns)
		return NULL;
	sum_causes(huge, facts->window, "thp_alloc", NULL);
	if (huge[NC_COMPACTION] < facts->sum->fault_causes[NC_COMPACTION] / 2)
		return aprintf("%s on direct compaction, as free memory is too fragmented for large folios. See /proc/buddyinfo.",
			       lost(&victim).s);
	return aprintf("%s on direct compaction, to get huge pages from fragmented memory. THP's defrag setting is %s.%s",
		       lost(&victim).s, defrag, !list_has("always,madvise,defer+madvise", defrag) ? "" :
		       REMEDY(direct_compaction, "have faults take base pages instead: echo defer >/sys/kernel/mm/transparent_hugepage/defrag"));
}

/*
 * Whether other processes kept it waiting for that lock. They need not have most of the
 * time: its own writers queue behind them, and then hold the faults up in turn.
 */
static bool is_held_up(const struct process_row *row, enum nc_cause lock)
{
	u64 other_lock = row->causes[lock == NC_MMAP_LOCK ? NC_PAGE_LOCK : NC_MMAP_LOCK];

	return minus(row->held_ns, other_lock) > row->causes[lock] / 5;
}

static bool waits_for_khugepaged(const struct process_row *row, const struct facts *facts)
{
	return same(row->holder_comm, "khugepaged") && GET(facts->window, collapse)->count;
}

static u64 behind_khugepaged(const struct process_row *row, const struct facts *facts)
{
	return waits_for_khugepaged(row, facts) ? MIN(row->held_ns, row->causes[NC_MMAP_LOCK]) : 0;
}

char *rule_khugepaged(const struct facts *facts)
{
	struct victim victim = find_victim(facts, behind_khugepaged, RARE);

	if (!victim.ns)
		return NULL;
	return aprintf("%s waiting for khugepaged, which holds mmap_lock while it collapses memory that is in use; it made %s MiB of huge pages."
		       REMEDY(khugepaged, "give that memory MADV_NOHUGEPAGE, and so do without its huge pages."),
		       lost(&victim).s,
		       text_mib(GET(facts->window, collapse)->pages * facts->sum->page_size).s);
}

static u64 behind_others(const struct process_row *row, const struct facts *facts)
{
	return is_held_up(row, NC_MMAP_LOCK) && !waits_for_khugepaged(row, facts) ?
	       row->causes[NC_MMAP_LOCK] : 0;
}

static u64 behind_itself(const struct process_row *row, const struct facts *facts)
{
	return is_held_up(row, NC_MMAP_LOCK) ? 0 : row->causes[NC_MMAP_LOCK];
}

char *rule_mmap_lock(const struct facts *facts)
{
	struct victim victim = find_victim(facts, behind_others, RARE);

	if (victim.ns)
		return aprintf("%s waiting for mmap_lock, and %s of that behind other processes, lately %s (pid %lld)."
			       REMEDY(agent_that_reads_smaps, "if that one reads /proc/PID/smaps or numa_maps, which holds the lock, have it read statm instead."),
			       lost(&victim).s, text_ns(MIN(victim.row.held_ns, victim.ns)).s,
			       victim.row.holder_comm, victim.row.holder_pid);
	victim = find_victim(facts, behind_itself, USUAL);
	if (!victim.ns)
		return NULL;
	return aprintf("%s waiting for mmap_lock, and no other process was seen to hold it for much of that. Its own threads take it in mmap(), munmap(), mprotect() and fork().",
		       lost(&victim).s);
}

/* Waits for a migration have a finding of their own. */
static u64 on_pages(const struct process_row *row, const struct facts *facts)
{
	return minus(row->causes[NC_PAGE_LOCK], row->wait_ns);
}

/* Where faults end through perf's own counters, it does not get the module's events for them. */
static struct phrase find_code(const struct facts *facts, const struct victim *victim,
			       enum nc_cause cause)
{
	if (!list_has("ftrace,kprobe", GET(facts->window, probe, "faults")->hook))
		return (struct phrase) {};
	return phrase(" Find the code: modprobe numacost && perf record -a -g -e numacost:%sfault --filter '%s > 0' -- COMMAND",
		      victim->row.guest_ns > victim->row.fault_ns / 2 ? "guest_" : "",
		      causes[cause].field);
}

char *rule_page_lock(const struct facts *facts)
{
	struct victim victim = find_victim(facts, on_pages, USUAL);

	if (!victim.ns)
		return NULL;
	return aprintf("%s waiting for pages that %s had locked.%s", lost(&victim).s,
		       !is_held_up(&victim.row, NC_PAGE_LOCK) ? "other threads" :
		       phrase("others, lately %s (pid %lld),", victim.row.holder_comm,
			      victim.row.holder_pid).s, find_code(facts, &victim, NC_PAGE_LOCK).s);
}

static u64 on_io(const struct process_row *row, const struct facts *facts)
{
	return row->causes[NC_IO];
}

char *rule_io(const struct facts *facts)
{
	struct victim victim = find_victim(facts, on_io, USUAL);
	u64 swap_ns = GET(facts->window, fault_kind, .kind = "swap")->total_ns;
	u64 file_ns = GET(facts->window, fault_kind, .kind = "file")->total_ns;

	if (!victim.ns)
		return NULL;
	return aprintf("%s waiting for storage: for reads, or as stores to a mapped file pause for writeback. On the whole machine, faults on swap took %s and those on files %s.",
		       lost(&victim).s, text_ns(swap_ns).s, text_ns(file_ns).s);
}

/* Faults hold the balancer's moves, so only the larger of the two counts. */
static u64 memory_work_ns(const struct process_row *row)
{
	return MAX(minus(row->fault_ns, row->causes[NC_RUNQUEUE]), row->migrate_ns) + row->scan_ns;
}

static u64 in_notifiers(const struct process_row *row, const struct facts *facts)
{
	u64 ns = row->causes[NC_MMU_NOTIFIER] + row->notifier_ns;

	return ns >= memory_work_ns(row) / 3 ? ns : 0;
}

char *rule_mmu_notifier(const struct facts *facts)
{
	struct victim victim = find_victim(facts, in_notifiers, RARE);

	if (!victim.ns)
		return NULL;
	return aprintf("%s spent %s in MMU notifiers, of %s in faults, scans and migrations: KVM or a device mirrors the page tables, and is told of each page that is scanned, moved or copied.",
		       victim.name.s, text_ns(victim.ns).s,
		       text_ns(MAX(memory_work_ns(&victim.row), victim.ns)).s);
}

static u64 asleep(const struct process_row *row, const struct facts *facts)
{
	return minus(row->causes[NC_OTHER_SLEEP], row->high_ns);
}

char *rule_other_sleep(const struct facts *facts)
{
	struct victim victim = find_victim(facts, asleep, USUAL);
	u64 userfault_ns = GET(facts->window, fault_kind, .kind = "userfault")->total_ns;

	if (!victim.ns)
		return NULL;
	if (userfault_ns >= victim.ns / 2)
		return aprintf("%s asleep, and faults that went to userfaultfd took as long. Look at the thread that serves them.%s",
			       lost(&victim).s, find_code(facts, &victim, NC_OTHER_SLEEP).s);
	if (sum_faults(facts->window, "aborted", NULL).total_ns >= victim.ns / 2)
		return aprintf("%s asleep, and faults that ended only in a signal or an error took as long. The slowest events say where they were.",
			       lost(&victim).s);
	return aprintf("%s asleep, for neither mmap_lock, a page nor storage: in a driver, or on another lock.%s",
		       lost(&victim).s, find_code(facts, &victim, NC_OTHER_SLEEP).s);
}

static u64 queued(const struct process_row *row, const struct facts *facts)
{
	return row->causes[NC_RUNQUEUE];
}

char *rule_runqueue(const struct facts *facts)
{
	struct victim victim = find_victim(facts, queued, USUAL);

	if (!victim.ns)
		return NULL;
	return aprintf("%s waiting for a CPU. That is no cost of memory, and the balancing cost leaves it out: it has more runnable threads beside it than CPUs, or a cpu.max quota.",
		       lost(&victim).s);
}
