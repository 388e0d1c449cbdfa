// SPDX-License-Identifier: GPL-2.0
/* Adds sites up by any of their parts. Every table, picture and finding is such a list of groups. */
#include "sites/sites.h"

#define ORDER(keys, key, order) ((keys) & (key) ? (order) : 0)

/* A file's area is a range of its offsets, in whichever process. Any other is one process's own. */
static int by_space(const struct site_row *x, const struct site_row *y)
{
	if (x->file_id || y->file_id)
		return COMPARE(x->file_id, y->file_id) ?: strcmp(x->mapping, y->mapping);
	return COMPARE(x->pid, y->pid) ?: strcmp(x->comm, y->comm) ?: strcmp(x->mapping, y->mapping) ?:
	       COMPARE(!x->end, !y->end);
}

static int by_place(const void *a, const void *b)
{
	const struct site *x = a, *y = b;

	return by_space(x->row, y->row) ?: COMPARE(x->start, y->start);
}

/* A mapping that grows, shrinks or is made again has a row for each of its shapes. */
static void find_areas(struct site *sites, size_t count)
{
	qsort(sites, count, sizeof(*sites), by_place);
	for (size_t first = 0, next = 0; first < count; first = next) {
		u64 start = sites[first].start, end = start;
		/* After a fork, the part that a child adds to its heap is a mapping of its own. */
		bool is_heap = same(sites[first].row->mapping, "heap");

		for (; next < count && !by_space(sites[first].row, sites[next].row) &&
		       (sites[next].start < end || sites[next].start == start || is_heap); next++)
			end = MAX(end, sites[next].start + sites[next].size);
		for_each(site, sites + first, next - first)
			*site = (struct site) { site->row, first, start, end - start };
	}
}

static int by_memory(const struct site *x, const struct site *y)
{
	return strcmp(x->row->mapping, y->row->mapping) ?: strcmp(x->row->path, y->row->path) ?:
	       list_has("anonymous,shared", x->row->mapping) ? COMPARE(x->size, y->size) : 0;
}

static int by_code(const struct site_row *x, const struct site_row *y, bool by_offset)
{
	return strcmp(x->code_file, y->code_file) ?: strcmp(x->symbol, y->symbol) ?:
	       by_offset || (*x->code_file && !*x->symbol) ? COMPARE(x->code_offset, y->code_offset) :
							      COMPARE(!x->code_offset, !y->code_offset);
}

static int by_keys(const struct site *a, const struct site *b, unsigned int keys)
{
	const struct site_row *x = a->row, *y = b->row;

	return ORDER(keys, BY_PID, COMPARE(x->pid, y->pid)) ?:
	       ORDER(keys, BY_COMM, strcmp(x->comm, y->comm)) ?:
	       ORDER(keys, BY_AREA, COMPARE(a->area, b->area)) ?:
	       ORDER(keys, BY_MEMORY, by_memory(a, b)) ?:
	       ORDER(keys, BY_OFFSET | BY_FUNCTION, by_code(x, y, keys & BY_OFFSET)) ?:
	       ORDER(keys, BY_SLEEP, strcmp(x->slept_in, y->slept_in)) ?:
	       ORDER(keys, BY_NODE, COMPARE(x->node, y->node)) ?:
	       ORDER(keys, BY_CLASS, strcmp(x->class, y->class) ?: strcmp(x->kind, y->kind));
}

static int by_keys_and_time(const void *a, const void *b, void *keys)
{
	const struct site *x = a, *y = b;

	return by_keys(x, y, *(unsigned int *)keys) ?: COMPARE(y->row->total_ns, x->row->total_ns);
}

static bool is_wanted(const struct site_row *row, unsigned int keys)
{
	return (*row->mapping || !(keys & WITH_MAPPING)) && (row->code_offset || !(keys & WITH_CODE)) &&
	       ((same(row->mapping, "file") && !row->executable) || !(keys & WITH_DATA)) &&
	       (*row->slept_in || !(keys & WITH_SLEEP));
}

/* The list has a copy of the @group's sites, and lasts as long as their window. */
struct site_list sites_within(const struct site_group *group, unsigned int keys)
{
	struct site_list list = {};
	struct site_group *last = NULL;
	size_t count = 0;

	for_each(site, group->sites, group->count)
		if (is_wanted(site->row, keys))
			*push(list.sites, count) = *site;
	if (!count)
		return list;
	qsort_r(list.sites, count, sizeof(*list.sites), by_keys_and_time, &keys);
	for_each(site, list.sites, count) {
		if (!last || by_keys(last->sites, site, keys)) {
			last = push(list.groups, list.count);
			*last = (struct site_group) { site, .row = site->row };
		}
		last->count++;
		add_counters((u64 *)&last->cost, costs_of(site->row), sizeof(last->cost));
		last->ns = keys & WITH_SLEEP ? last->cost.asleep_ns : last->cost.total_ns;
	}
	SORT_BY(list.groups, list.count, ns);
	return list;
}

struct site_list sites_in(const struct snapshot *window, enum table_id table, unsigned int keys)
{
	struct site *sites __free = NULL;
	size_t count = 0;

	for_each_row_as(struct site_row, row, window, table)
		*push(sites, count) = (struct site) { row, 0, start_of(row), minus(row->end, row->start) };
	if (count)
		find_areas(sites, count);
	return sites_within(&(struct site_group) { sites, count }, keys);
}

void site_list_free(struct site_list *list)
{
	free(list->groups);
	free(list->sites);
}

/* Those that had an event drawn. */
size_t count_processes(const struct site_group *group)
{
	struct site_list processes __sites = sites_within(group, BY_PID);

	return processes.count;
}

/* Its time is within this of the truth in 19 of 20 cases, or more. */
u64 site_error_ns(const struct site_group *group)
{
	return (u64)(2000 * sqrt((double)group->cost.variance) * group->ns / MAX(group->cost.total_ns, 1));
}

/* The exact time that the sample was drawn from: all faults, and the migrations outside them. */
u64 sampled_ns(const struct report *report)
{
	const struct summary *sum = &report->summary;
	u64 nested_ns = MIN(sum->fault_causes[NC_COMPACTION], time_of_moves(&report->window, "compaction")) +
			MIN(sum->fault_causes[NC_RECLAIM], time_of_moves(&report->window, DEMOTION));

	return sum->fault_ns + sum->stall.outside_ns + minus(sum->costs[COST_CALLS], nested_ns);
}
