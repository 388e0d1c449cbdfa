// SPDX-License-Identifier: GPL-2.0
/* Percentiles and sums of histograms. */
#include <math.h>

#include "core/model/hist.h"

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

void hist_add(struct hist *sum, const struct hist *hist)
{
	for (int i = 0; i < NC_BUCKETS; i++)
		sum->buckets[i] += hist->buckets[i];
}

/* The sum of the events' squared times. */
double hist_squares(const struct hist *hist)
{
	double sum = 0;

	for (int i = 0; i < NC_BUCKETS; i++)
		sum += hist->buckets[i] * pow(bucket_value(i), 2);
	return sum;
}

static u64 hist_max(const struct hist *hist)
{
	struct extent extent = extent_of(hist->buckets, NC_BUCKETS);

	return extent.peak ? bucket_value(extent.high - 1) : 0;
}

/* By nearest rank; 0 for an empty histogram. */
u64 hist_percentile(const struct hist *hist, double percent)
{
	double rank = fmax(ceil(hist_count(hist) * percent / 100), 1), seen = 0;

	for (int i = 0; i < NC_BUCKETS; i++) {
		seen += hist->buckets[i];
		if (seen >= rank)
			return bucket_value(i);
	}
	return hist_max(hist);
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
