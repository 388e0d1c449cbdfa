// SPDX-License-Identifier: GPL-2.0
/* The rules on sites. Much time in faults is no finding: each needs a sign that the time was avoidable. */
#include "findings/findings.h"
#include "sites/sites.h"

#define DIRTY_LIMIT "balance_dirty_pages"
/* Faults that map so many times the size of their memory cannot be chance, or its growth. */
#define MANY_TIMES 3
#define MANY_PROCESSES 4
/* The kernel reads at least so many pages at once when it reads ahead or around. */
#define READ_AHEAD_PAGES 8

static bool site_matters(const struct facts *facts, const struct site_cost_row *cost, u64 ns)
{
	return cost->samples >= ENOUGH_SAMPLES && ns >= 10 * MIN_NS && ns >= facts->sum->window_ns / 20;
}

static u64 without_queue(const struct site_cost_row *cost)
{
	return minus(cost->total_ns, cost->runqueue_ns);
}

/* And notes the dearest of them as the finding's. */
static struct phrase name_users(const struct facts *facts, const struct site_group *group)
{
	size_t count = count_processes(group);

	*facts->pid = group->row->pid;
	return count > 1 ? phrase("%zu processes, such as %s (pid %lld),", count, group->row->comm, group->row->pid) :
			   phrase("%s (pid %lld)", group->row->comm, group->row->pid);
}

/* The text of @judge on the dearest area for which it has one, or NULL. */
static char *judge_areas(const struct facts *facts,
			 char *(*judge)(const struct facts *facts, const struct site_group *area))
{
	struct site_list areas __sites = sites_by(facts->window, BY_AREA | WITH_MAPPING);
	char *text = NULL;

	for_each_group(area, areas)
		if (!text && area->sites->size && site_matters(facts, &area->cost, without_queue(&area->cost)))
			text = judge(facts, area);
	return text;
}

/* The faults that put a page into an area. Others, such as a write after a fork, recur by nature. */
struct fills {
	struct site_cost_row cost;
	u64 bytes;
	u64 base_faults;
};

static struct fills fills_of(const struct facts *facts, const struct site_group *area)
{
	struct fills fills = {};

	for_each(site, area->sites, area->count) {
		const struct site_row *row = site->row;

		/* A page that a read has mapped faults again at its first write, on CPUs without a dirty bit. */
		if (same(row->kind, "other") && same(row->mapping, "shared"))
			add_counters((u64 *)&fills.cost, costs_of(row), sizeof(fills.cost));
		if (!list_has("anon,file", row->kind) && !same(row->class, "thp_alloc"))
			continue;
		add_counters((u64 *)&fills.cost, costs_of(row), sizeof(fills.cost));
		fills.bytes += row->count * facts->sum->page_size *
			       (same(row->class, "thp_alloc") && row->huge ? facts->sum->thp_pages : 1);
		fills.base_faults += row->huge ? 0 : row->count;
	}
	return fills;
}

static char *repeats_in(const struct facts *facts, const struct site_group *area)
{
	struct fills fills = fills_of(facts, area);
	size_t processes = count_processes(area);
	u64 ns = without_queue(&fills.cost), times = fills.bytes / area->sites->size;
	const char *mapping = area->row->mapping;

	if (!site_matters(facts, &fills.cost, ns) || same(mapping, "stack"))
		return NULL;
	if (same(mapping, "shared") && processes >= MANY_PROCESSES && fills.base_faults >= 8 * MIN_PAGES)
		return aprintf("%s each map the same %s a page at a time, as each has its own page tables. That took about %llu faults and %s.%s"
			       REMEDY(processes_that_share_memory, "give it huge pages, with MAP_HUGETLB (PostgreSQL's huge_pages=on) or THP's shmem_enabled."),
			       name_users(facts, area).s, describe_memory(area->sites).s, fills.cost.count,
			       text_ns(ns).s, describe_code_of(area).s);
	if (processes > 1 || times < MANY_TIMES)
		return NULL;
	return aprintf("%s faults the same memory in again and again: its %s took about %llu faults, enough to fill it %llu times, and those took %s.%s%s",
		       name_users(facts, area).s, describe_memory(area->sites).s, fills.cost.count, times, text_ns(ns).s,
		       describe_code_of(area).s, area->row->file_id ? "" :
		       REMEDY(memory_that_is_given_back_at_once, "keep it mapped. For glibc's malloc(), set GLIBC_TUNABLES=glibc.malloc.mmap_max=0:glibc.malloc.trim_threshold=4000000000"));
}

static char *repeated_faults(const struct facts *facts)
{
	return judge_areas(facts, repeats_in);
}

/* A program's own text is read so at each cold start, and nobody can advise the kernel on it. */
static bool reads_ahead(const struct site_group *area, u64 page_size)
{
	return same(area->row->mapping, "file") && !area->row->executable &&
	       area->cost.read_bytes >= MAX(area->cost.count * READ_AHEAD_PAGES * page_size, 4 * MIB);
}

static char *reads_around_in(const struct facts *facts, const struct site_group *area)
{
	const struct site_cost_row *cost = &area->cost;

	if (!reads_ahead(area, facts->sum->page_size) || cost->scattered_bytes < cost->read_bytes / 3)
		return NULL;
	return aprintf("%s read %s of the %s in about %llu faults, which is %llu times the pages that faulted, and took %s. Those lay far apart, but the kernel reads around each.%s"
		       REMEDY(random_reads, "advise that mapping MADV_RANDOM."),
		       name_users(facts, area).s, text_bytes(cost->read_bytes).s, describe_memory(area->sites).s, cost->count,
		       cost->read_bytes / MAX(cost->count * facts->sum->page_size, 1), text_ns(without_queue(cost)).s,
		       describe_code_of(area).s);
}

static char *read_around(const struct facts *facts)
{
	return judge_areas(facts, reads_around_in);
}

/* A few long pauses are each timed whole, so this needs no number of samples. */
static char *dirty_limit(const struct facts *facts)
{
	struct site_list sleeps __sites = sites_by(facts->window, BY_COMM | BY_MEMORY | BY_SLEEP | WITH_SLEEP);

	for_each_group(sleep, sleeps)
		if (starts(sleep->row->slept_in, DIRTY_LIMIT) &&
		    sleep->ns >= MAX(10 * MIN_NS, facts->sum->window_ns / 20))
			return aprintf("%s slept %s in " DIRTY_LIMIT ": stores to the %s pause at the limit of dirty pages, until storage has caught up.%s"
				       REMEDY(stores_at_the_dirty_limit, "if memory can hold what is written, raise vm.dirty_ratio or vm.dirty_bytes."),
				       name_users(facts, sleep).s, text_ns(sleep->ns).s, describe_memory(sleep->sites).s,
				       describe_code_of(sleep).s);
	return NULL;
}

/* The part of a process's waits for storage that is a finding above, or is a healthy read in order. */
u64 explained_io_ns(const struct snapshot *window, s64 pid)
{
	struct site_list areas __sites = sites_by(window, BY_PID | BY_AREA | WITH_MAPPING);
	u64 ns = 0;

	for_each_group(area, areas)
		for_each(site, area->sites, area->row->pid == pid ? area->count : 0)
			if (reads_ahead(area, GET(window, machine)->page_size) || starts(site->row->slept_in, DIRTY_LIMIT))
				ns += site->row->asleep_ns;
	return ns;
}

/* A sentence on where the process slept longest, if that is known. */
struct phrase describe_sleep_of(const struct snapshot *window, s64 pid)
{
	struct site_list sleeps __sites = sites_by(window, BY_PID | BY_MEMORY | BY_SLEEP | WITH_MAPPING | WITH_SLEEP);

	for_each_group(sleep, sleeps)
		if (sleep->row->pid == pid)
			return phrase(" It slept %s in %.60s, for its %s.%s", text_ns(sleep->ns).s, sleep->row->slept_in,
				      describe_memory(sleep->sites).s, describe_code_of(sleep).s);
	return (struct phrase) {};
}

const struct rule sites_rules[] = {
	{ 10, "repeated_faults", .judge = repeated_faults },
	{ 18, "dirty_limit", .judge = dirty_limit },
	{ 19, "read_around", .judge = read_around },
	{}
};
