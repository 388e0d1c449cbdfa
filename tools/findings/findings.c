// SPDX-License-Identifier: GPL-2.0
/* The rules that need only the core: on NUMA balancing, on migration, and on lost events. */
#include "findings/findings.h"
#include "movers/movers.h"

/* Whether @ns is at least 5% of the time that so many @threads had. */
static bool is_costly(const struct summary *sum, u64 ns, double threads)
{
	return sum->window_ns && ns >= 10 * MIN_NS && ns >= threads * sum->window_ns / 20;
}

static struct phrase suggest_experiment(const struct facts *facts)
{
	return phrase("To see whether balancing is worth that: numacost ab --vary numa_balancing=0,%lld -- COMMAND",
		      MAX(facts->machine->balancing, 1));
}

static bool loses_much(const struct facts *facts, const struct process_row *row, u64 ns)
{
	return is_costly(facts->sum, ns, 1) && enough(row->hint_faults) && explained_ns(facts, row) < ns / 2;
}

static char *costly_process(const struct facts *facts, const struct victim *victim)
{
	double threads = (double)victim->amount / facts->sum->window_ns;

	return aprintf("%s lost %s to balancing in %s, summed over its threads%s. That is %s.%s %s",
		       victim->name.s, text_ns(victim->amount).s, text_ns(facts->sum->window_ns).s,
		       has(facts->sum, FIGURE_COST) ? " and not counting waits for a CPU" : "",
		       threads <= 1 ? phrase("%.1f%% of one thread's time", 100 * threads).s :
		       phrase("as if %.1f threads were always stalled", threads).s,
		       !victim->others ? "" :
		       phrase(" %zu more process%s lost at least 5%% of a thread's time.",
			      victim->others, victim->others > 1 ? "es each" : "").s,
		       suggest_experiment(facts).s);
}

/* Short jobs each lose little, so they are judged together, against the CPUs that they can fill. */
static char *costly_cgroup(const struct facts *facts)
{
	u64 cpus = MAX(facts->machine->nr_cpus, 1);
	const struct summary *sum = facts->sum;
	const struct cgroup *worst = NULL;
	u64 known_ns = 0;

	for_each(cgroup, facts->cgroups->items, facts->cgroups->count)
		if (!worst || COST_OF(sum, &(*cgroup)->cost) > COST_OF(sum, &worst->cost))
			worst = *cgroup;
	if (!worst || !is_costly(sum, COST_OF(sum, &worst->cost), cpus) || !enough(sum->hints))
		return NULL;
	for_each_row(row, facts->window, process)
		if (time_matters(facts, COST_OF(sum, row)) && same(cgroup_path(facts->cgroups, row->cgroup_id), worst->path))
			known_ns += explained_ns(facts, row);
	if (known_ns >= COST_OF(sum, &worst->cost) / 2)
		return NULL;
	return aprintf("The processes of cgroup %s lost %s to balancing in %s, which is %.1f%% of the time of all %llu CPUs. %s",
		       name_cgroup(worst->path).s, text_ns(COST_OF(sum, &worst->cost)).s,
		       text_ns(sum->window_ns).s,
		       100.0 * COST_OF(sum, &worst->cost) / sum->window_ns / cpus, cpus,
		       suggest_experiment(facts).s);
}

static bool faults_are_futile(const struct facts *facts, const struct process_row *row, u64 ns)
{
	return enough(row->futile_count) && row->futile_count >= row->hint_faults / 10 * 9 &&
	       COST_OF(facts->sum, row) >= MAX(MIN_NS, facts->sum->window_ns / 200);
}

static const char *why_futile(const char *futility)
{
	if (same(futility, "affinity"))
		return "its threads are tied to the nodes that their pages are on";
	if (same(futility, "cpuset"))
		return "its cpuset allows its pages no other node";
	if (same(futility, "policy"))
		return "its memory policy allows its pages no other node";
	if (same(futility, "memoryless"))
		return "it runs on CPUs whose node has no memory";
	return "they were on shared or dirty pages, which the balancer does not move";
}

static char *balancing_futile(const struct facts *facts, const struct victim *victim)
{
	const struct process_row *row = &victim->row;

	/* The remedy sets a memory policy, and so would replace one that the process has. */
	return aprintf("%s is scanned for nothing: %llu of its %llu hint faults could not move a page, because %s. Balancing cost it %s.%s",
		       victim->name.s, row->futile_count, MAX(row->hint_faults, row->futile_count),
		       why_futile(row->futility), text_ns(COST_OF(facts->sum, row)).s,
		       same(row->futility, "policy") ? "" :
		       REMEDY(memory_that_was_placed_by_hand, "start it under numactl --localalloc, which stops the scans."));
}

/* With a single node to move pages to, the balancer has work only if demotion takes them away. */
static bool could_balance(const struct facts *facts)
{
	return strchr(balanced_nodes(facts->window).s, ',') ||
	       (facts->sum->tiered && same(facts->machine->demotion, "on"));
}

static char *balancing_off(const struct facts *facts)
{
	const char *modes = facts->machine->balancing_modes;
	u64 placed_by_hand = pages_moved(facts->window, "syscall_or_cpuset") +
			     pages_moved(facts->window, "mempolicy_mbind");

	if (facts->machine->balancing || !could_balance(facts) || placed_by_hand >= MIN_PAGES)
		return NULL;
	return aprintf("NUMA balancing is off on a machine with %llu memory nodes, so pages do not follow their threads, and memory that lies remote causes no event; --placement finds it. Unless you place memory yourself, measure what balancing would gain: numacost ab --vary numa_balancing=%s -- COMMAND",
		       facts->sum->memory_nodes, facts->sum->tiered && *modes ? modes : "0,1");
}

static char *balancing_not_built(const struct facts *facts)
{
	if (facts->machine->balancing != BALANCING_NOT_BUILT || !could_balance(facts))
		return NULL;
	return aprintf("This kernel lacks CONFIG_NUMA_BALANCING, on a machine with %llu memory nodes, so pages do not follow their threads.",
		       facts->sum->memory_nodes);
}

/* Some pages move even so: stray ones come to that node, and compaction moves pages within it. */
static bool is_confined(const struct process_row *row)
{
	return row->nr_mems == 1 && row->hint_faults &&
	       (row->flow_src == row->flow_dst || row->pages_migrated <= row->hint_faults / 10);
}

static char *cpuset_confined(const struct facts *facts)
{
	struct snapshot cgroups __cleanup(snapshot_free) = {};
	const struct evicted_row *worst;

	for_each_row(row, facts->window, process)
		if (is_confined(row))
			snapshot_add_cgroup_cost(&cgroups, row);
	worst = max_row(row, &cgroups, evicted, stall_ns, row->hint_faults >= MIN_PAGES);
	if (facts->sum->memory_nodes < 2 || !worst)
		return NULL;
	return aprintf("Cgroup %s is confined to one node by its cpuset, so its pages have nowhere to go. It is scanned anyway, and the scans and %llu hint faults wasted %s."
		       REMEDY(confined_by_a_cpuset, "start its processes under numactl --localalloc, which stops the scans."),
		       name_cgroup(cgroup_path(facts->cgroups, worst->cgroup_id)).s,
		       worst->hint_faults, text_ns(worst->stall_ns).s);
}

static char *rate_limit(const struct facts *facts)
{
	const struct stayed_row *worst = max_row(row, facts->window, stayed, limited_pages, true);
	u64 refused = sum_rows(row, facts->window, stayed, limited_pages, true);

	if (!worst || !refusals_matter(facts, refused))
		return NULL;
	return aprintf("This kernel limits the balancer to 128 MiB for each node in 100 ms: %llu pages were refused by that limit, counting each attempt, most on their way to node %lld. vmstat does not show them, and they stay remote until a later scan. The limit has no setting, and Linux 4.19 removed it.",
		       refused, worst->dst);
}

static char *compaction(const struct facts *facts)
{
	const struct summary *sum = facts->sum;
	u64 by_kcompactd = sum_rows(row, facts->window, process, pages_migrated,
				    starts(row->comm, "kcompactd"));

	if (sum->compaction_pages < MIN_PAGES || sum->compaction_pages <= sum->pages / 2)
		return NULL;
	return aprintf("Most of pgmigrate_success comes from compaction: it moved %llu of %llu pages, and the balancer moved %llu. %s",
		       sum->compaction_pages, sum->pages, sum->balancer_pages,
		       by_kcompactd > sum->compaction_pages / 2 ?
		       "kcompactd moved most of them, in the background." :
		       "Processes moved most themselves, to get a large page or by writing to vm.compact_memory; --sort moved shows which.");
}

/* The reason that had four fifths of all migration time, or NULL. */
static const char *main_reason(const struct snapshot *window)
{
	u64 total_ns = sum_rows(row, window, migration, total_ns, true);

	for_each_row(calls, window, calls)
		if (sum_rows(row, window, migration, total_ns, same(row->reason, calls->reason)) >
		    total_ns - total_ns / 5)
			return calls->reason;
	return NULL;
}

/* Names the process that waited longest for one mover, and that mover if it is another. */
static struct phrase name_waiter(const struct snapshot *window)
{
	/* A scope also has the waits of those whose pages it moves. */
	const struct owner_row *worst =
		max_row(row, window, owner, wait_ns, row->pid && row->wait_ns &&
			(!ROWS(window, scope) ||
			 sum_rows(own, window, process, wait_ns, own->pid == row->owner_pid)));
	const struct process_row *payer = max_row(row, window, process, wait_ns, row->wait_ns);

	if (worst && worst->pid != worst->owner_pid)
		return phrase("%s (pid %lld) waited %s for %s (pid %lld). ", worst->owner_comm,
			      worst->owner_pid, text_ns(MIN(worst->wait_ns, payer ? payer->wait_ns : ~0ULL)).s,
			      worst->comm, worst->pid);
	return payer ? phrase("%s waited %s. ", name_process(payer).s, text_ns(payer->wait_ns).s) :
		       (struct phrase) {};
}

static char *migration_waits(const struct facts *facts)
{
	const struct summary *sum = facts->sum;

	if (facts->wider_sum->waits < 10 || !time_matters(facts, sum->stall.wait_ns) ||
	    sum->stall.wait_ns < sum->stall.total_ns / 10)
		return NULL;
	return aprintf("Threads waited %s%s for pages that another thread was migrating. %s%s",
		       text_ns(sum->stall.wait_ns).s,
		       sum->waits ? phrase(", in %llu faults,", sum->waits).s : "",
		       name_waiter(facts->window).s, ROWS(facts->window, calls) ?
		       name_mover(facts->window, main_reason(facts->window)).s : "");
}

/*
 * A migration also goes untimed if it nests too deep, where a larger table would not help. So
 * where faults are timed, some of them must have found the table full too.
 */
static char *lost_events(const struct facts *facts)
{
	u64 faults = GET(facts->window, lost, .kind = "fault_no_slot")->count;
	u64 calls = GET(facts->window, lost, .kind = "migration_no_slot")->count;

	if (!(has(facts->wider_sum, FIGURE_FAULTS) ? faults : faults + calls))
		return NULL;
	return aprintf("%llu events%s were not timed, because the module's table of %llu threads had no room."
		       REMEDY(lost_events, "reload the module with a larger max_tasks."),
		       faults + calls, ROWS(facts->window, scope) ? " on the whole machine" : "",
		       GET(facts->window, module)->max_tasks);
}

const struct rule findings_rules[] = {
	{ 11, "balancing_costly", costly_process, loses_much, balancing_cost_ns },
	{ 11, "balancing_costly", .judge = costly_cgroup },
	{ 41, "balancing_futile", balancing_futile, faults_are_futile, FIELD(futile_ns), .explains = balancing_cost_ns },
	{ 42, "balancing_off", .judge = balancing_off, .of_machine = true },
	{ 43, "balancing_not_built", .judge = balancing_not_built, .of_machine = true },
	{ 50, "cpuset_confined", .judge = cpuset_confined },
	{ 54, "rate_limit", .judge = rate_limit },
	{ 60, "compaction", .judge = compaction, .of_machine = true },
	{ 63, "migration_waits", .judge = migration_waits },
	{ 90, "lost_events", .judge = lost_events },
	{}
};
