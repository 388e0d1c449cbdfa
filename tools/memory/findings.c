// SPDX-License-Identifier: GPL-2.0
/* The rules on a full node: pages spill from it, the balancer cannot bring any there, or it evicts its cache. */
#include "memory/memory.h"
#include "uses/uses.h"

/* A sentence on how full the node was, if that is known. */
static struct phrase describe_state(const struct facts *facts, s64 node)
{
	const struct node_memory_row *state = GET(facts->wider, node_memory, node);

	if (!ROWS(facts->wider, node_memory))
		return (struct phrase) {};
	return phrase(" In its fullest sample, node %lld had %s of its %s free, and %s of page cache.", node,
		      text_bytes(state->least_free_bytes).s, text_bytes(GET(facts->window, node, node)->memory_bytes).s,
		      text_bytes(state->cache_bytes).s);
}

/* Whether the cache takes a good part of the room that so many @pages lacked. */
static bool cache_is_in_the_way(const struct facts *facts, s64 node, u64 pages)
{
	return GET(facts->wider, node_memory, node)->cache_bytes >=
	       MIN(pages * facts->sum->page_size / 2, GET(facts->window, node, node)->memory_bytes / 4);
}

#define DROP_CACHE REMEDY(a_node_full_of_page_cache, "before the job starts, make room with: sync; echo 1 >/proc/sys/vm/drop_caches")

/* The top tier is meant to be full, if the kernel promotes to it. */
static bool is_meant_to_be_full(const struct facts *facts)
{
	return facts->sum->tiered && mode_has(facts->window, MODE_TIERING);
}

static struct phrase name_spilled_memory(const struct site_group *job)
{
	struct site_list areas __sites = sites_within(job, BY_AREA);
	const struct site_group *worst = areas.groups;
	u64 most = 0;

	for_each_group(area, areas) {
		struct use use __use = use_of(area);

		if (use.all.spilled_pages > most)
			worst = area;
		most = MAX(most, use.all.spilled_pages);
	}
	return describe_memory(worst->sites);
}

/* One sample can stand for many pages, so the kernel's own count has to bear the estimate out. */
static bool has_spilled(const struct facts *facts, const struct node_use *node)
{
	const struct node_memory_row *state = GET(facts->wider, node_memory, (s64)node->node);
	u64 bytes = node->sum.spilled_pages * facts->sum->page_size;

	/* It counts a huge page as one. */
	return bytes >= MIN_USE_BYTES &&
	       (!state->counted || state->spilled_pages >= bytes / MAX(facts->machine->thp_size, facts->sum->page_size) / 2);
}

/* A job is all processes of one name, so that short-lived ones count. */
static char *memory_spills(const struct facts *facts)
{
	struct site_list jobs __sites = sites_in(facts->window, TABLE_use, BY_COMM);
	const struct node_use *node = NULL;
	struct use worst __use = {};

	for_each_group(job, jobs) {
		struct use use __use = use_of(job);

		if (use.all.spilled_pages > worst.all.spilled_pages && use.all.spilled_pages >= use.all.filled_pages / 10)
			SWAP(use, worst);
	}
	for_each_node_use(each, &worst)
		if (!node || each->sum.spilled_pages > node->sum.spilled_pages)
			node = each;
	if (!node || is_meant_to_be_full(facts) || !has_spilled(facts, node))
		return NULL;
	return aprintf("%s had about %s MiB of first touches land on other nodes, as node %llu had no room. That is %s of all that it filled, and most is in its %s.%s %s%s",
		       name_users(facts, worst.area).s, show_mib(facts->sum, node->sum.spilled_pages).s, node->node,
		       text_percent(node->sum.spilled_pages, MAX(worst.all.filled_pages, node->sum.spilled_pages)).s,
		       name_spilled_memory(worst.area).s, describe_state(facts, (s64)node->node).s,
		       mode_has(facts->window, MODE_NORMAL) ? "The balancer brings no page to a full node, and reclaims nothing there." :
		       "Without balancing, those pages stay remote.",
		       cache_is_in_the_way(facts, (s64)node->node, node->sum.spilled_pages) ? DROP_CACHE : "");
}

/* Whether @row is of hint faults that wanted a page on the fullest node, and did not get it. */
static bool was_refused(const struct facts *facts, const struct site_row *row)
{
	return (s64)row->node == facts->fullest->id && same(row->class, "hint_failed");
}

static bool a_node_is_full(const struct facts *facts)
{
	return facts->fullest && !is_meant_to_be_full(facts) && refusals_matter(facts, facts->turned_away);
}

static char *node_full(const struct facts *facts)
{
	const struct snapshot *window = facts->window;
	const struct node_row *node = facts->fullest;
	struct site_list refused __sites = {};

	if (!a_node_is_full(facts))
		return NULL;
	refused = sites_where(site, window, BY_COMM | BY_MEMORY, was_refused(facts, site->row));
	return aprintf("Node %lld is full: the balancer could not move a page there %llu times, counting each base page at each attempt.%s%s vmstat's pgmigrate_fail leaves out moves that are refused before they start, and rose by %llu%s."
		       REMEDY(destination_is_full, "free memory there; numastat -m shows what holds it."),
		       node->id, facts->turned_away, !refused.count ? "" :
		       phrase(" %s paid most, in its %.80s.", name_users(facts, refused.groups).s,
			      describe_memory(refused.groups->sites).s).s,
		       describe_state(facts, node->id).s, GET(window, vmstat, .name = "pgmigrate_fail")->events,
		       ROWS(window, scope) ? " on the whole machine" : "");
}

/* The same faults come back after each scan. */
static u64 refused_ns(const struct facts *facts, const struct process_row *process)
{
	struct snapshot own = rows_of(facts, site, process->pid);

	return a_node_is_full(facts) ? sum_rows(row, &own, site, total_ns, was_refused(facts, row)) : 0;
}

static const struct node_memory_row *roomiest_node(const struct facts *facts)
{
	return max_row(row, facts->wider, node_memory, least_free_bytes, true) ?: GET(facts->wider, node_memory);
}

static u64 evicted_bytes(const struct facts *facts)
{
	return GET(facts->wider, zone_reclaim)->evicted_pages * facts->sum->page_size;
}

/* Whether some node always had a tenth of its memory free, so that the machine was not short of it. */
static bool has_room(const struct facts *facts)
{
	return roomiest_node(facts)->least_free_bytes > GET(facts->window, node, roomiest_node(facts)->node)->memory_bytes / 10;
}

/* The text of a finding. Each of its three further parts may be empty. */
char *explain_zone_reclaim(const struct snapshot *window, const char *who, const char *effect, const char *condition)
{
	return aprintf("%svm.zone_reclaim_mode is %s, so a full node evicts its page cache before it takes free memory from another.%s"
		       REMEDY(zone_reclaim, "%srun sysctl vm.zone_reclaim_mode=0"),
		       who, GET(window, machine)->zone_reclaim_mode, effect, condition);
}

static char *describe_zone_reclaim(const struct facts *facts, const char *who)
{
	const struct node_memory_row *roomiest = roomiest_node(facts);
	struct phrase effect = phrase(" That freed %s on the machine, while node %lld had at least %s free.",
				      evicted_bytes(facts) ? text_bytes(evicted_bytes(facts)).s : "nothing",
				      roomiest->node, text_bytes(roomiest->least_free_bytes).s);

	return explain_zone_reclaim(facts->window, who, ROWS(facts->wider, zone_reclaim) ? effect.s : "", has_room(facts) ? "" :
				    "if numastat -m shows free memory on other nodes that it may use, ");
}

/* Reclaim for a cgroup's limits has findings of its own. */
static u64 node_reclaim_ns(const struct facts *facts, const struct process_row *row)
{
	u64 ns = minus(row->causes[NC_RECLAIM], row->high_ns);

	return nodes_reclaim(facts->window) && row->limit_ns < ns / 2 ? ns : 0;
}

static char *reclaims_in_faults(const struct facts *facts, const struct victim *victim)
{
	return describe_zone_reclaim(facts, phrase("%s spent %s in page faults, %s of it on direct reclaim. ", victim->name.s,
						   text_ns(MAX(victim->row.fault_ns, victim->amount)).s,
						   text_ns(victim->amount).s).s);
}

/* read() and write() reclaim too, and no event shows it. */
static char *evicts_cache(const struct facts *facts)
{
	const struct process_row *most = max_row_by(row, facts->window, process, node_reclaim_ns(facts, row),
						    node_reclaim_ns(facts, row));

	if (evicted_bytes(facts) < MIN_USE_BYTES || !has_room(facts))
		return NULL;
	*facts->pid = most ? most->pid : 0;
	return describe_zone_reclaim(facts, phrase("Page cache was evicted%s, and whoever reads those files next pays for it. ", !most ? "" :
						   phrase(", in part by faults of %s", name_process(most).s).s).s);
}

const struct rule memory_rules[] = {
	{ 13, "memory_spills", .judge = memory_spills },
	{ 21, "reclaim", reclaims_in_faults, is_notable, node_reclaim_ns, .by_cgroup = true },
	{ 21, "reclaim", .judge = evicts_cache, .of_machine = true },
	{ 53, "node_full", .judge = node_full, .explains = refused_ns },
	{}
};
