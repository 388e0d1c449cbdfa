// SPDX-License-Identifier: GPL-2.0
/* The rules on why memory is on the wrong node: by how it is used, and by what the scanner does not reach. */
#include "uses/uses.h"

/* Pages that leave a slow tier are being promoted, and may have been demoted before. */
static bool is_promoted(const struct facts *facts, const struct use *use)
{
	for_each_node_use(node, use)
		if (node_is_slow(facts->window, (s64)node->node) && node->sum.left_pages > use->all.left_pages / 4)
			return true;
	return false;
}

/* Sharing goes on costing hint faults after the kernel has stopped moving its pages. */
static bool matters(const struct facts *facts, const struct use *use, enum use_verdict verdict)
{
	return use->verdict == verdict && time_matters(facts, use->all.total_ns) && !is_promoted(facts, use) &&
	       (use->all.left_pages * facts->sum->page_size >= MIN_USE_BYTES ||
		(verdict == USE_WANDERS && use->all.total_ns >= MAX(10 * MIN_NS, facts->sum->window_ns / 100)));
}

/* The groups of rows for which a verdict matters. */
struct cases {
	struct site_list groups;
	struct use dearest;
	size_t count;
	u64 ns;		/* of all their hint faults */
};

static void cases_free(struct cases *cases)
{
	use_free(&cases->dearest);
	site_list_free(&cases->groups);
}

#define __cases __cleanup(cases_free)

/* Among the uses that @rows has. */
static struct cases find_cases(const struct facts *facts, const struct snapshot *rows, unsigned int keys,
			       enum use_verdict verdict)
{
	struct cases cases = { sites_in(rows, TABLE_use, keys) };

	for_each_group(group, cases.groups) {
		struct use use __use = {};

		if (!time_matters(facts, group->ns))
			break;
		use = use_of(group);
		if (!matters(facts, &use, verdict))
			continue;
		cases.ns += use.all.total_ns;
		if (!cases.count++ || use.all.total_ns > cases.dearest.all.total_ns)
			SWAP(use, cases.dearest);
	}
	return cases;
}

/* If each thread has a mapping of its own, only the whole process shows the pattern. */
static struct cases find_fills(const struct facts *facts, const struct snapshot *rows)
{
	struct cases areas = find_cases(facts, rows, BY_AREA, USE_FANS_OUT);
	struct cases other __cases = find_cases(facts, rows, BY_PID, USE_FANS_OUT);

	if (other.ns > areas.ns + areas.ns / 8)
		SWAP(areas, other);
	return areas;
}

static struct phrase describe_others(const struct cases *cases)
{
	if (cases->count == 1)
		return (struct phrase) {};
	return phrase(" Others like it: %zu.", cases->count - 1);
}

static struct phrase describe_moves(const struct facts *facts, const struct use *use)
{
	return phrase("about %s MiB%s", show_mib(facts->sum, use->all.left_pages).s,
		      use->all.huge_pages > (use->all.pages + use->all.filled_pages) / 2 ? " of huge pages" : "");
}

/* A sentence on the code whose first touches took most time in the mapping, if any was drawn. */
static struct phrase describe_filler(const struct facts *facts, const struct site *area)
{
	struct snapshot own = rows_of(facts, site, area->row->pid);
	struct site_list code __sites = sites_where(site, &own, BY_FUNCTION | WITH_CODE, is_in_area(site->row, area) &&
						    (same(site->row->kind, "anon") || same(site->row->class, "thp_alloc")));

	return !code.count ? (struct phrase) {} :
	       phrase(" The code that filled it is %.80s.", name_code(CODE_OF(code.groups->row)).s);
}

static char *serial_fill(const struct facts *facts)
{
	struct cases cases __cases = find_fills(facts, facts->window);
	const struct use *use = &cases.dearest;
	bool seen = use->all.filled_pages >= use->all.left_pages / 2;

	if (!cases.count)
		return NULL;
	return aprintf("%s %s its %s%s %s %s, but threads on %s each use their own part. So the balancer had to move %s, and the hint faults there cost %s.%s%s"
		       REMEDY(filled_by_one_thread, "bind the threads to their CPUs, and have each fill the part that it will use. Under numactl --localalloc they then need no scans either."),
		       name_users(facts, use->area).s, seen ? "filled" : "had", describe_memory(use->area->sites).s,
		       use->mappings > 1 ? " and other mappings" : "", seen ? "from" : "on",
		       describe_nodes(seen ? nodes_with(use, filled_pages) : nodes_with(use, left_pages)).s,
		       describe_nodes(nodes_with(use, pages)).s, describe_moves(facts, use).s,
		       text_ns(use->all.total_ns).s, describe_filler(facts, use->area->sites).s, describe_others(&cases).s);
}

static u64 serial_fill_ns(const struct facts *facts, const struct process_row *row)
{
	struct snapshot own = rows_of(facts, use, row->pid);
	struct cases cases __cases = find_fills(facts, &own);

	return cases.ns;
}

static char *true_sharing(const struct facts *facts)
{
	struct cases cases __cases = find_cases(facts, facts->window, BY_AREA, USE_WANDERS);
	const struct use *use = &cases.dearest;
	struct nodes users, hinted;

	if (!cases.count)
		return NULL;
	/* A thread that always comes second to a page takes no hint fault. */
	users = nodes_of_mask(latest_row_of(facts->window, use->area->row->pid)->busy_nodes);
	hinted = nodes_with(use, pages);
	for (int node = 0; node < NC_MAX_NODES; node++)
		users.has[node] = (users.has[node] || hinted.has[node]) && node_has_memory(facts->window, node);
	return aprintf("%s shares its %s among threads on %s: in %s of its repeated hint faults, another node's thread had used the page last. No node is right for it, yet the balancer moved %s, and the hint faults there cost %s.%s"
		       REMEDY(shared_by_all_nodes, "start it under numactl --interleave %.40s, or mbind() just that memory so. That ends the moves, though most accesses stay remote."),
		       name_users(facts, use->area).s, describe_memory(use->area->sites).s,
		       describe_nodes(hinted).s, text_percent(use->all.taken_pages, known_pages(&use->all)).s,
		       describe_moves(facts, use).s, text_ns(use->all.total_ns).s, describe_others(&cases).s,
		       list_nodes(users).s);
}

static u64 true_sharing_ns(const struct facts *facts, const struct process_row *row)
{
	struct snapshot own = rows_of(facts, use, row->pid);
	struct cases cases __cases = find_cases(facts, &own, BY_AREA, USE_WANDERS);

	return cases.ns;
}

/* Into @worst, the most that is stranded for a reason in the mask @whys. False if nothing is. */
static bool find_stranded(const struct facts *facts, unsigned int whys, struct unreached *worst)
{
	struct unreached *list __free = NULL;
	size_t count = find_unreached(facts->window, &list);

	for_each(item, list, count)
		if (whys >> item->why & 1 && item->stranded_bytes > worst->stranded_bytes)
			*worst = *item;
	return worst->stranded_bytes;
}

static struct phrase describe_stranded(const struct facts *facts, const struct unreached *item)
{
	*facts->pid = item->process->pid;
	return phrase("%s has about %s MiB of %s on %s, away from its threads, which run on %s. That is %s.",
		      name_process(item->process).s, text_mib(item->stranded_bytes).s, obstacles[item->why].memory,
		      describe_nodes(item->nodes).s, describe_nodes(nodes_of_mask(item->process->busy_nodes)).s,
		      item->mappings == 1 ? phrase("in its %s", describe_memory(&item->largest).s).s :
		      phrase("in %llu mappings, such as its %s", item->mappings, describe_memory(&item->largest).s).s);
}

static char *scanner_skips(const struct facts *facts)
{
	struct unreached item = {};
	u64 busy;

	if (!find_stranded(facts, 1 << WHY_PID_INACTIVE, &item))
		return NULL;
	busy = item.process->busy_nodes;
	return aprintf("%s The scanner passes over old mappings in which the scanning thread has had no recent hint fault (pid_inactive, %llu times), so that memory causes no event, and hardly moves.%s",
		       describe_stranded(facts, &item).s, item.process->skips_pid_inactive,
		       busy & (busy - 1) ?
		       REMEDY(threads_that_left_old_arenas, "bind each thread to its node before it fills its memory.") :
		       phrase(REMEDY(old_arenas_are_passed_over, "migratepages %lld %.40s %d"), item.process->pid,
			      list_nodes(item.nodes).s, __builtin_ctzll(busy)).s);
}

/* A report that has the placement says more, in memory_stays_remote. */
static char *never_scanned(const struct facts *facts)
{
	enum table_id placement = table_named("looks");
	struct unreached item = {};

	if ((placement < nr_tables && facts->wider->tables[placement].count + facts->window->tables[placement].count) ||
	    !find_stranded(facts, 1 << WHY_PINNED | 1 << WHY_SHARED | 1 << WHY_HUGETLB, &item))
		return NULL;
	return aprintf("%s That memory causes no event, as the scanner has not marked it; %s. This is from a few pages of each mapping; to count them all, and for a remedy, run numacost again with --placement.",
		       describe_stranded(facts, &item).s, obstacles[item.why].reason);
}

const struct rule uses_rules[] = {
	{ 10, "serial_fill", .judge = serial_fill, .explains = serial_fill_ns },
	{ 10, "true_sharing", .judge = true_sharing, .explains = true_sharing_ns },
	{ 39, "scanner_skips", .judge = scanner_skips },
	{ 40, "never_scanned", .judge = never_scanned },
	{}
};
