// SPDX-License-Identifier: GPL-2.0
/* Describes the machine, and counts the pages that moved. Only the subject "tiers" finds tiers. */
#include "core/model/machine.h"

bool node_has_memory(const struct snapshot *window, s64 node)
{
	return GET(window, node, .id = node)->memory_bytes;
}

/* A greater id is slower. -1 if the node is in none. */
s64 tier_of(const struct snapshot *window, s64 node)
{
	for_each_row(tier, window, tier)
		if (ids_have(tier->nodes, node))
			return tier->id;
	return -1;
}

/* The kernel counts every tier as the top, down to the slowest one that has CPUs. */
bool node_is_slow(const struct snapshot *window, s64 node)
{
	s64 tier;

	if (ROWS(window, tier) < 2)
		return false;
	tier = tier_of(window, node);
	for_each_row(other, window, node)
		if (*other->cpus && tier_of(window, other->id) >= tier)
			return false;
	return true;
}

/* A full top tier is normal, so these count under tiers and not as a full node. */
bool is_refused_promotion(const struct snapshot *window, const struct stayed_row *row)
{
	return same(row->cause, "node_full") && node_is_slow(window, row->src);
}

/* As in "nodes 2-3". It is empty on a machine without a slow tier. */
struct phrase slow_nodes(const struct snapshot *window)
{
	char *list __free = NULL;

	for_each_row(tier, window, tier)
		if (node_is_slow(window, strtoll(tier->nodes, NULL, 10)))
			append(&list, ",", "%s", tier->nodes);
	return list ? phrase("node%s %.200s", strpbrk(list, ",-") ? "s" : "", list) :
		      (struct phrase) {};
}

/* The THP sizes that are not as the top-level setting would suggest; empty if there are none. */
struct phrase thp_exceptions(const struct machine_row *machine)
{
	char *sizes __free = aprintf("%s", machine->thp_sizes), *found __free = NULL, *size;
	struct phrase huge = phrase("%s=", text_bytes(machine->thp_size).s);

	for (char *rest = sizes; (size = strsep(&rest, ","));)
		if (*size && !strstr(size, "=inherit") && (starts(size, huge.s) || !strstr(size, "=never")))
			append(&found, ", ", "%s", size);
	return phrase("%s", found ?: "");
}

struct phrase describe_balancing(s64 mode)
{
	static const char *const modes[] = { "not built", "off", "on", "tiering", "on+tiering" };

	return mode >= -1 && mode <= 3 ? phrase("%s", modes[mode + 1]) : phrase("mode %lld", mode);
}

struct phrase describe_machine(const struct snapshot *window)
{
	const struct machine_row *machine = GET(window, machine);
	struct phrase fixed = thp_exceptions(machine);

	return phrase("%s%s, %zu node%s, %s pages, balancing %s, THP %s%s", machine->kernel,
		      strstr(machine->kernel, machine->arch) ? "" : phrase(" %s", machine->arch).s,
		      ROWS(window, node), ROWS(window, node) == 1 ? "" : "s",
		      text_bytes(machine->page_size).s, describe_balancing(machine->balancing).s,
		      machine->thp, *fixed.s ? phrase(" (but %s)", fixed.s).s : "");
}

/* Empty for the whole machine. */
struct phrase describe_scope(const struct snapshot *window)
{
	char *text __free = NULL;
	const struct scope_row *scope = GET(window, scope);

	if (scope->pid)
		append(&text, "", *scope->comm ? "pid %lld (%s)" : "pid %lld", scope->pid, scope->comm);
	if (scope->command)
		append(&text, " in ", "the command and its children");
	if (*scope->cgroup)
		append(&text, " in ", "cgroup %s", scope->cgroup);
	return phrase("%s", text ?: "");
}

/* A view in which a @table that starts with ROUTE() has only this route. */
struct snapshot on_route(const struct snapshot *window, enum table_id table, s64 src, s64 dst)
{
	struct snapshot from = snapshot_where(window, table, "src", src);

	return snapshot_where(&from, table, "dst", dst);
}

u64 pages_between(const struct snapshot *window, s64 src, s64 dst)
{
	struct snapshot route = on_route(window, TABLE_migration, src, dst);

	return sum_rows(row, &route, migration, pages, true);
}

/* With those that the kernel moved on no route. NULL is any reason. */
u64 pages_in_all(const struct snapshot *window, const char *reason)
{
	return sum_rows(row, window, migration, pages, !reason || same(row->reason, reason)) +
	       sum_rows(row, window, calls, unplaced_pages, !reason || same(row->reason, reason));
}

/* Likewise, but as vmstat counts them. */
u64 pages_moved(const struct snapshot *window, const char *reason)
{
	return minus(pages_in_all(window, reason),
		     sum_rows(row, window, calls, uncounted_pages, !reason || same(row->reason, reason)));
}

/* Of all calls, also those that moved nothing. NULL is any reason. */
u64 time_of_moves(const struct snapshot *window, const char *reason)
{
	return sum_rows(row, window, migration, total_ns, !reason || same(row->reason, reason)) +
	       sum_rows(row, window, calls, futile_ns, !reason || same(row->reason, reason));
}

/* The folios that a call moved on average, of @folios at most. The balancer moves one. */
static double batch_of(const struct snapshot *window, const char *reason, u64 folios)
{
	double all = sum_rows(row, window, migration, folios, same(row->reason, reason));
	u64 calls = sum_rows(row, window, calls, count, same(row->reason, reason));

	return same(reason, BALANCER) ? 1 : MAX(MIN(all / MAX(calls, 1), folios), 1);
}

/*
 * A call's folios all get its mean time, and so are one event. @weight is the sum, over
 * the folios, of the size of each one's batch; that gives Kish's effective sample size.
 */
static struct latency batched(struct latency latency, double weight)
{
	double count = latency.count;

	if (weight <= count)
		return latency;
	latency.batches = MAX((u64)(count * count / weight), 1);
	/* One call may have been far larger than the rest. */
	if (extent_of(latency.hist.buckets, NC_BUCKETS).peak > latency.count / 2 &&
	    weight - count > count / 2)
		latency.batches = 1;
	return latency;
}

struct latency latency_of_reason(const struct snapshot *window, const struct latency_row *row)
{
	return batched(LATENCY(row), row->count * batch_of(window, row->reason, row->count));
}

/* @totals has the calls and migrations of @window. For many pairs, it pays to add the routes up there. */
struct latency latency_of_pair(const struct snapshot *window, const struct snapshot *totals,
			       const struct pair_row *pair)
{
	struct snapshot routes = on_route(window, TABLE_migration, pair->src, pair->dst);
	double weight = pair->count;

	for_each_row(route, &routes, migration)
		weight += route->folios * (batch_of(totals, route->reason, route->folios) - 1);
	return batched(LATENCY(pair), weight);
}

/* For a figure of pages that returned. */
const char *describe_sampling(const struct snapshot *window)
{
	return GET(window, pingpong)->sampled_moves ? " (estimated from a sample)" : "";
}
