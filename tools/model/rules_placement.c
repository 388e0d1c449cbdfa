// SPDX-License-Identifier: GPL-2.0
/* The rule on memory that stays away from its threads, and raises no event by that. */
#include "base/text.h"
#include "model/rules.h"

#define MIN_BYTES (4 * MIB)
/* Libraries lie wherever they were first read, and are shared by all. */
#define MIN_FILE_BYTES (64 * MIB)
#define MIN_AWAY_NS (2 * NS_PER_S)
/* With its default delays, the balancer has begun on a busy process's pages by then. */
#define BALANCER_GRACE_NS (5 * NS_PER_S)

/* A process's memory of one kind, on the nodes that its threads have left. */
struct stranded {
	const struct watched_row *process;
	const struct kind *kind;
	struct placement_row sum;	/* its node is the one with most */
	s64 home;			/* the node on which the threads last ran most */
	u64 away_ns;			/* from that node */
	const char *why;
};

static const struct kind {
	const char *name, *label;
} kinds[] = {
	{ "anon", "anonymous" }, { "shmem", "shared" }, { "file", "file" }, { "hugetlb", "hugetlb" },
};

/* That is what a slow tier is for, where the kernel fills it or brings hot pages back. */
static bool holds_cold_pages(const struct snapshot *window, s64 node)
{
	return node_is_slow(window, node) && (mode_has(window, MODE_TIERING) || !demotion_is_off(window));
}

static struct stranded find_stranded(const struct snapshot *window,
				     const struct watched_row *process, const struct kind *kind)
{
	const struct residence_row *home =
		max_row(row, window, residence, cpu_ns,
			row->pid == process->pid && row->last_busy_ns == process->busy_ns);
	struct stranded found = { process, kind, .home = home ? home->node : -1 };
	u64 most = 0;

	for_each_row(row, window, placement) {
		u64 away_ns = minus(process->busy_ns,
				    GET(window, residence, process->pid, row->node)->last_busy_ns);

		if (row->pid != process->pid || !same(row->kind, kind->name) ||
		    away_ns < MAX(MIN_AWAY_NS, process->busy_ns / 2) || holds_cold_pages(window, row->node))
			continue;
		found.sum.bytes += row->bytes;
		found.sum.start_bytes += row->start_bytes;
		found.sum.bound_bytes += row->bound_bytes;
		found.sum.shared_bytes += row->shared_bytes;
		if (row->bytes > most) {
			most = row->bytes;
			found.sum.node = row->node;
			found.away_ns = away_ns;
		}
	}
	return found;
}

/* It must be much, of a process that works, and not on its way. */
static bool stays(const struct snapshot *window, const struct stranded *found)
{
	s64 pid = found->process->pid;
	u64 bytes = found->sum.bytes;

	return found->home >= 0 &&
	       bytes >= (same(found->kind->name, "file") ? MIN_FILE_BYTES : MIN_BYTES) &&
	       bytes >= sum_rows(row, window, placement, bytes, row->pid == pid) / 10 &&
	       sum_rows(row, window, residence, cpu_ns, row->pid == pid) >=
	       found->process->busy_ns / 20;
}

/* What bars a move however long one waits, and the remedy; or NULL. */
static const char *lasting_reason(const struct facts *facts, const struct stranded *found)
{
	const struct snapshot *window = facts->window;
	const struct watched_row *process = found->process;
	u64 half = found->sum.bytes / 2;

	if (!node_has_memory(window, found->home))
		return "that node has no memory. Run it on one that has";
	if (*process->mems && !ids_have(process->mems, found->home))
		return "its cpuset allows it no memory there. Match cpuset.mems to its CPUs";
	if (found->sum.bound_bytes > half)
		return "a memory policy keeps it where it is. Change the policy, or run the threads there";
	if (same(found->kind->name, "hugetlb"))
		return "the balancer never moves hugetlb pages. Touch them first where they are used, or run migratepages";
	if (same(found->kind->name, "shmem"))
		return "the balancer passes over shared memory. Bind it with numactl or mbind(), or run its users on its node";
	if (process->pinned_bytes > half ||
	    sum_rows(row, window, process, pinned_count, row->pid == process->pid))
		return "it is pinned, as for RDMA or io_uring, and cannot move. Place it before pinning it, or run the threads there";
	if (GET(window, machine)->balancing == MODE_TIERING)
		return "mode 2 of NUMA balancing moves no page within the top tier. Set mode 3, or run migratepages";
	if (!mode_has(window, MODE_NORMAL))
		return "NUMA balancing is off. Turn it on, or run migratepages";
	return NULL;
}

/* Otherwise the balancer must have had its chance, and have moved little. */
static const char *likely_reason(const struct facts *facts, const struct stranded *found)
{
	const struct snapshot *window = facts->window;
	u64 moved = sum_rows(row, window, process, pages_migrated, row->pid == found->process->pid);

	if (found->sum.bytes < found->sum.start_bytes / 10 * 9)
		return NULL;
	if (pages_turned_away(window, found->home) >= MIN_PAGES)
		return "that node is full. Free memory there";
	if (found->away_ns < BALANCER_GRACE_NS || moved * facts->sum->page_size > found->sum.bytes / 10)
		return NULL;
	if (same(found->kind->name, "file"))
		return "the balancer leaves read-only mappings and dirty pages alone. Read the file first where it is used";
	if (found->sum.shared_bytes > found->sum.bytes / 2)
		return "other processes map it too, as after a fork, so the scanner passes over it. Run them all on one node";
	return "it is pinned, or not in use, or the scanner has not come to it. If it is in use, place it by hand";
}

char *rule_memory_stays_remote(const struct facts *facts)
{
	struct stranded worst = {};
	size_t processes = 0;

	for_each_row(process, facts->window, watched) {
		bool any = false;

		for_each_in(kind, kinds) {
			struct stranded found = find_stranded(facts->window, process, kind);

			if (stays(facts->window, &found))
				found.why = lasting_reason(facts, &found) ?: likely_reason(facts, &found);
			any |= found.why != NULL;
			if (found.why && found.sum.bytes > worst.sum.bytes)
				worst = found;
		}
		processes += any;
	}
	if (!worst.why)
		return NULL;
	return aprintf("%s (pid %lld) has %s MiB of %s memory that stays remote, mostly on node %lld, while its threads ran on node %lld for %s. The likely reason: %s.%s",
		       worst.process->comm, worst.process->pid, text_mib(worst.sum.bytes).s,
		       worst.kind->label, worst.sum.node, worst.home, text_ns(worst.away_ns).s,
		       worst.why, processes == 1 ? "" :
		       phrase(" Other processes with such memory: %zu.", processes - 1).s);
}
