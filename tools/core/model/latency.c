// SPDX-License-Identifier: GPL-2.0
/* Percentiles, whether there are enough events to show them, and which causes matter. */
#include "core/model/latency.h"

const struct percentile percentiles[] = { { "p50", ">P50", 50 }, { "p99", ">P99", 99 } };

struct extent extent_of(const u64 *counts, int size)
{
	struct extent extent = {};

	for (int i = 0; i < size; i++) {
		if (!extent.peak)
			extent.low = i;
		if (counts[i])
			extent.high = i + 1;
		extent.peak = MAX(extent.peak, counts[i]);
	}
	return extent;
}

u64 hist_count(const struct hist *hist)
{
	u64 count = 0;

	for (int i = 0; i < NC_BUCKETS; i++)
		count += hist->buckets[i];
	return count;
}

/* A bucket's middle is within 6.25% of anything in it; interpolation could be twice that off. */
static u64 bucket_value(int bucket)
{
	if (bucket == NC_BUCKETS - 1)
		return nc_bucket_start(bucket);
	return (nc_bucket_start(bucket) + nc_bucket_start(bucket + 1)) / 2;
}

/* By nearest rank; 0 for an empty histogram. */
u64 hist_percentile(const struct hist *hist, double percent)
{
	double rank = fmax(ceil(hist_count(hist) * percent / 100), 1), seen = 0;
	u64 value = 0;

	for (int i = 0; i < NC_BUCKETS && seen < rank; i++) {
		seen += hist->buckets[i];
		value = hist->buckets[i] ? bucket_value(i) : value;
	}
	return value;
}

/* As it is shown. A bucket's middle can be more than its only event took. */
u64 latency_percentile(const struct latency *latency, double percent)
{
	return MIN(hist_percentile(&latency->hist, percent), latency->total_ns);
}

void hist_add_octaves(const struct hist *hist, u64 *octaves)
{
	for (int i = 0; i < NC_BUCKETS; i++)
		octaves[(i + (1 << NC_SUB_BITS) - 1) >> NC_SUB_BITS] += hist->buckets[i];
}

u64 octave_start(unsigned int octave)
{
	return octave ? 1ULL << (NC_MIN_SHIFT + octave - 1) : 0;
}

/* Without an event beyond it, a percentile would only be the maximum. */
bool percentile_has_events(u64 events, double percent)
{
	return enough(events) && events * (100 - percent) >= 100;
}

bool percentile_is_sure(const struct latency *latency, double percent)
{
	return percentile_has_events(latency->batches ?: hist_count(&latency->hist), percent);
}

struct phrase show_share(u64 part, u64 whole)
{
	return enough(whole) ? text_percent(part, whole) : phrase("-");
}

struct phrase show_percentile(const struct latency *latency, double percent)
{
	return percentile_is_sure(latency, percent) ? text_ns(latency_percentile(latency, percent)) :
						      phrase("-");
}

#define DESCRIBE(id, name) { #name, #name "_ns" },

const struct cause causes[NC_CAUSES] = { NC_CAUSE_LIST(DESCRIBE) };

const char *cause_label(enum nc_cause cause)
{
	static const char *const labels[NC_CAUSES] = {
		[NC_RUNQUEUE] = "run queue", [NC_PAGE_LOCK] = "page lock", [NC_IO] = "I/O",
		[NC_MMU_NOTIFIER] = "notifiers", [NC_OTHER_SLEEP] = "sleep",
	};

	return labels[cause] ?: causes[cause].name;
}

enum nc_cause cause_most(const u64 *ns)
{
	enum nc_cause most = NC_RUNNING;

	for_each_cause(cause)
		if (ns[cause] > ns[most])
			most = cause;
	return most;
}

/* The largest first, down to a hundredth of that, and as many as fit. */
struct phrase causes_describe(const u64 *ns, size_t columns)
{
	u64 left[NC_CAUSES], floor_ns = ns[cause_most(ns)] / 100;
	struct phrase list = {};

	memcpy(left, ns, sizeof(left));
	for (enum nc_cause next; left[next = cause_most(left)] > floor_ns; left[next] = 0) {
		struct phrase longer = phrase("%s%s%s %s", list.s, *list.s ? ", " : "",
					      cause_label(next), text_ns(left[next]).s);

		if (strlen(longer.s) > columns)
			break;
		list = longer;
	}
	return list;
}
