// SPDX-License-Identifier: GPL-2.0
/* The rule on memory that stays on other nodes than its threads, which causes no event. */
#include "findings/findings.h"
#include "placement/placement.h"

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
	struct placement_row sum;	/* its node is the one that holds most */
	struct phrase nodes;		/* all those nodes, each after a comma */
	s64 home;			/* the node on which the threads last ran most */
	u64 away_ns;			/* how long the threads have not run on sum.node */
	const char *why;
	bool movable;			/* the balancer leaves it, but migratepages would not */
};

const struct kind memory_kinds[] = {
	{ "anon", "anonymous", ">ANON" }, { "shmem", "shared", ">SHARED" },
	{ "file", "file", ">FILE" }, { "hugetlb", "hugetlb", ">HUGETLB" },
};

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
		    away_ns < MAX(MIN_AWAY_NS, process->busy_ns / 2) ||
		    holds_cold_pages(window, row->node))
			continue;
		found.nodes = phrase("%s,%lld", found.nodes.s, row->node);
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

/* It must be large, a tenth of its process's memory, and of a process that is not idle. */
static bool is_worth_reporting(const struct snapshot *window, const struct stranded *found)
{
	s64 pid = found->process->pid;
	u64 bytes = found->sum.bytes;

	return found->home >= 0 &&
	       bytes >= (same(found->kind->name, "file") ? MIN_FILE_BYTES : MIN_BYTES) &&
	       bytes >= size_of_process(window, pid) / 10 &&
	       sum_rows(row, window, residence, cpu_ns, row->pid == pid) >=
	       found->process->busy_ns / 20;
}

/* NULL if it may be about to move. */
static const char *why_it_stays(const struct facts *facts, struct stranded *found)
{
	const struct snapshot *window = facts->window;
	const struct watched_row *process = found->process;
	struct snapshot own = rows_of(facts, process, process->pid);
	const struct process_row *costs = max_row(row, &own, process, pinned_count, true);
	u64 moved = sum_rows(row, &own, process, pages_migrated, true);
	u64 half = found->sum.bytes / 2;

	if (!node_has_memory(window, found->home))
		return "The threads' node has no memory";
	if (*process->mems && !ids_have(process->mems, found->home))
		return "Its cpuset allows it no memory on the threads' node";
	if (found->sum.bound_bytes > half)
		return "A memory policy keeps it where it is";
	if (same(found->kind->name, "hugetlb"))
		return "The balancer never moves hugetlb pages";
	if (process->pinned_bytes > half ||
	    (costs && unmoved_pages(facts, costs, pinned) * facts->sum->page_size > half))
		return "The likely reason is that it is pinned, as for RDMA or io_uring";
	found->movable = true;
	if (same(found->kind->name, "shmem"))
		return "In most kernels the balancer skips shared memory";
	if (facts->machine->balancing == MODE_TIERING)
		return "Mode 2 of NUMA balancing moves no page within the top tier";
	if (!mode_has(window, MODE_NORMAL))
		return "NUMA balancing is off";
	found->movable = false;

	/* The balancer could move it. It may be doing so, or may not have had the time yet. */
	if (found->sum.bytes < found->sum.start_bytes / 10 * 9)
		return NULL;
	if (pages_turned_away(window, found->home) >= MIN_PAGES)
		return "The threads' node is full";
	if (found->away_ns < BALANCER_GRACE_NS ||
	    moved * facts->sum->page_size > found->sum.bytes / 10)
		return NULL;
	if (same(found->kind->name, "file"))
		return "The balancer leaves read-only mappings and dirty pages alone";
	if (found->sum.shared_bytes > half)
		return "The scanner skips pages that have been shared since a fork";
	return "No reason was seen. The memory may be unused, not yet scanned, or held by a driver, and some kernels never scan large folios that are mapped by PTEs";
}

/* migratepages moves all that a process maps on a node, even what other processes use there. */
static struct phrase suggest_move(const struct facts *facts, const struct stranded *found)
{
	const char *from = found->nodes.s + 1;
	s64 pid = found->process->pid;

	if (found->sum.shared_bytes > found->sum.bytes / 10)
		return phrase(" Other processes map it too, and may use it from other nodes.");
	if (!found->movable || !has(facts->sum, FIGURE_CALLS) ||
	    sum_rows(row, facts->window, placement, shared_bytes,
		     row->pid == pid && ids_have(from, row->node) && !same(row->kind, "file")) >
	    found->sum.bytes / 10)
		return (struct phrase) {};
	return phrase(REMEDY(migratepages_brings_it_home, "migratepages %lld %s %lld"),
		      pid, from, found->home);
}

static char *memory_stays_remote(const struct facts *facts)
{
	struct stranded worst = {};
	size_t processes = 0;

	for_each_row(process, facts->window, watched) {
		bool any = false;

		for_each_in(kind, memory_kinds) {
			struct stranded found = find_stranded(facts->window, process, kind);

			if (is_worth_reporting(facts->window, &found))
				found.why = why_it_stays(facts, &found);
			any |= !!found.why;
			if (found.why && found.sum.bytes > worst.sum.bytes)
				worst = found;
		}
		processes += any;
	}
	if (!worst.why)
		return NULL;
	*facts->pid = worst.process->pid;
	return aprintf("%s (pid %lld) has %s MiB of %s memory that stays remote, mostly on node %lld, while its threads ran on node %lld for %s. %s.%s%s",
		       worst.process->comm, worst.process->pid, text_mib(worst.sum.bytes).s,
		       worst.kind->label, worst.sum.node, worst.home, text_ns(worst.away_ns).s,
		       worst.why, processes == 1 ? "" :
		       phrase(" Other processes with such memory: %zu.", processes - 1).s,
		       suggest_move(facts, &worst).s);
}

const struct rule placement_rules[] = {
	{ 40, "memory_stays_remote", .judge = memory_stays_remote },
	{}
};
