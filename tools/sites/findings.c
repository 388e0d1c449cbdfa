// SPDX-License-Identifier: GPL-2.0
/* The rules on sites. Much time in faults is no finding: each needs a sign that the time was avoidable. */
#include "sites/sites.h"

#define DIRTY_LIMIT "balance_dirty_pages"
/* Faults that map so many times the size of their memory cannot be chance, or its growth. */
#define MANY_TIMES 3
#define MANY_PROCESSES 4
/* Half of what a fault maps around itself, and so of what each fault of a read in order comes to. */
#define READ_AHEAD_BYTES (32 << 10)

static bool is_much(const struct facts *facts, u64 ns)
{
	return ns >= 10 * MIN_NS && ns >= facts->sum->window_ns / 20;
}

static u64 without_queue(const struct site_cost_row *cost)
{
	return minus(cost->total_ns, cost->runqueue_ns);
}

static bool carries_a_finding(const struct facts *facts, const struct site_cost_row *cost)
{
	return cost->samples >= ENOUGH_SAMPLES && is_much(facts, without_queue(cost));
}

/* The text of @judge on the dearest of the groups by those @keys for which it has one, or NULL. */
static char *judge_groups(const struct facts *facts, unsigned int keys,
			  char *(*judge)(const struct facts *facts, const struct site_group *group))
{
	struct site_list list __sites = {};
	char *text = NULL;

	if (is_much(facts, sum_rows(row, facts->window, site, total_ns, true)))
		list = sites_by(facts->window, keys);
	for_each_group(group, list)
		if (!text && is_much(facts, group->ns))
			text = judge(facts, group);
	return text;
}

/* Its dearest memory, and how much other there is. */
static struct phrase describe_memories(const struct site_group *group)
{
	struct site_list list __sites = sites_within(group, BY_MEMORY);

	return phrase("%.200s%s", describe_memory(list.groups->sites).s, list.count == 1 ? "" :
		      phrase(" and %zu more mapping%s", list.count - 1, list.count > 2 ? "s" : "").s);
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
	u64 ns = without_queue(&fills.cost), times = fills.bytes / MAX(area->sites->size, 1);
	const char *mapping = area->row->mapping;

	if (!carries_a_finding(facts, &fills.cost) || !area->sites->size || same(mapping, "stack"))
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
	return judge_groups(facts, BY_AREA | WITH_MAPPING, repeats_in);
}

static bool reads_ahead(const struct site_cost_row *cost)
{
	return cost->read_bytes >= MAX(cost->count * READ_AHEAD_BYTES, 4 * MIB);
}

static bool is_scattered(const struct site_cost_row *cost)
{
	return cost->scattered_bytes >= cost->read_bytes / 3;
}

static bool reads_around(const struct site_cost_row *cost, u64 page_size)
{
	return reads_ahead(cost) && is_scattered(cost) && cost->read_bytes >= 2 * cost->count * page_size;
}

/* And about once: files that are read again and again do not fit into memory. */
static bool reads_in_order(const struct site_group *files)
{
	struct site_list areas __sites = sites_within(files, BY_AREA);
	u64 size = 0;

	for_each_group(area, areas)
		size += area->sites->size;
	return reads_ahead(&files->cost) && !is_scattered(&files->cost) && files->cost.read_bytes / 2 <= size;
}

static char *reads_around_in(const struct facts *facts, const struct site_group *files)
{
	const struct site_cost_row *cost = &files->cost;

	if (!carries_a_finding(facts, cost) || !reads_around(cost, facts->sum->page_size))
		return NULL;
	return aprintf("%s read %s of the %s in about %llu faults, which is %llu times the pages that faulted, and took %s. Those lay far apart, but the kernel reads around each.%s"
		       REMEDY(random_reads, "advise such mappings MADV_RANDOM."),
		       name_users(facts, files).s, text_bytes(cost->read_bytes).s, describe_memories(files).s,
		       cost->count, cost->read_bytes / MAX(cost->count * facts->sum->page_size, 1),
		       text_ns(without_queue(cost)).s, describe_code_of(files).s);
}

/* In one file, or in many together. A program's text is read so at each cold start, and is left out. */
static char *read_around(const struct facts *facts)
{
	return judge_groups(facts, BY_AREA | WITH_DATA, reads_around_in) ?:
	       judge_groups(facts, BY_COMM | WITH_DATA, reads_around_in);
}

/* A few long pauses are each timed whole, so this needs no number of samples. */
static char *pauses_in(const struct facts *facts, const struct site_group *sleep)
{
	if (!starts(sleep->row->slept_in, DIRTY_LIMIT))
		return NULL;
	return aprintf("%s slept %s in " DIRTY_LIMIT ": stores to the %s pause at the limit of dirty pages, until storage has caught up.%s"
		       REMEDY(stores_at_the_dirty_limit, "if memory can hold what is written, raise vm.dirty_ratio or vm.dirty_bytes."),
		       name_users(facts, sleep).s, text_ns(sleep->ns).s, describe_memories(sleep).s,
		       describe_code_of(sleep).s);
}

static char *dirty_limit(const struct facts *facts)
{
	return judge_groups(facts, KERNEL_TABLE, pauses_in);
}

/* The part of a process's waits for storage that is a finding above, or is a healthy read in order. */
u64 explained_io_ns(const struct facts *facts, s64 pid)
{
	struct snapshot own = rows_of(facts, site, pid);
	struct site_list files __sites = sites_by(&own, WITH_DATA);
	const struct site_group *all = files.groups;

	if (all && (reads_in_order(all) || reads_around(&all->cost, facts->sum->page_size)))
		return all->cost.asleep_ns;
	return sum_rows(row, &own, site, asleep_ns, starts(row->slept_in, DIRTY_LIMIT));
}

/* A sentence on where the process slept longest, if that is known. */
struct phrase describe_sleep_of(const struct facts *facts, s64 pid)
{
	struct snapshot own = rows_of(facts, site, pid);
	struct site_list sleeps __sites = sites_by(&own, BY_SLEEP | WITH_MAPPING | WITH_SLEEP);
	const struct site_group *longest = sleeps.groups;

	if (!longest)
		return (struct phrase) {};
	return phrase(" It slept %s in %.60s, for its %s.%s", text_ns(longest->ns).s, longest->row->slept_in,
		      describe_memories(longest).s, describe_code_of(longest).s);
}

const struct rule sites_rules[] = {
	{ 10, "repeated_faults", .judge = repeated_faults },
	{ 18, "dirty_limit", .judge = dirty_limit },
	{ 19, "read_around", .judge = read_around },
	{}
};
