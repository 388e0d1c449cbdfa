// SPDX-License-Identifier: GPL-2.0
/* Counts the pages that moved, and their time. */
#include "core/model/moves.h"

/* A node of -1 stands for any. */
u64 pages_between(const struct snapshot *window, s64 src, s64 dst)
{
	return sum_rows(row, window, migration, pages,
			(src < 0 || row->src == src) && (dst < 0 || row->dst == dst));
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

struct latency latency_of_pair(const struct snapshot *window, const struct pair_row *pair)
{
	double weight = pair->count;

	for_each_row(route, window, migration)
		if (route->src == pair->src && route->dst == pair->dst)
			weight += route->folios * (batch_of(window, route->reason, route->folios) - 1);
	return batched(LATENCY(pair), weight);
}

/* For a figure of pages that returned. */
const char *describe_sampling(const struct snapshot *window)
{
	return GET(window, pingpong)->sampled_moves ? " (estimated from a sample)" : "";
}
