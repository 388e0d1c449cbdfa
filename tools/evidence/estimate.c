// SPDX-License-Identifier: GPL-2.0
/* Gives a figure its standard error, and tells a difference from noise. */
#include "evidence/estimate.h"

/* One time in twenty, chance goes further than this many standard errors. */
#define Z_95 1.96

/* The @sum of the sizes of @events, each of which is from 1 to @largest. */
struct estimate estimate_sum(u64 sum, u64 events, u64 largest)
{
	return (struct estimate) { sum, sqrt(sum + (double)minus(sum, events) * largest), events };
}

struct estimate estimate_time(const struct hist *hist, u64 total_ns)
{
	double squares = 0;

	for (int i = 0; i < NC_BUCKETS; i++)
		squares += hist->buckets[i] * pow(bucket_value(i), 2);
	return (struct estimate) { total_ns, sqrt(squares), hist_count(hist) };
}

/* In percent. Two made-up events on each side give 0% and 100% an error too (Agresti-Coull). */
struct estimate estimate_share(u64 part, u64 whole)
{
	double middle = (MIN(part, whole) + 2.0) / (whole + 4.0);

	if (!enough(whole))
		return NO_ESTIMATE;
	return (struct estimate) {
		100.0 * part / whole, 100 * sqrt(middle * (1 - middle) / (whole + 4.0)), whole,
	};
}

/* Chance moves its rank, and its bucket has a width. */
struct estimate estimate_percentile(const struct hist *hist, double percent)
{
	double value = hist_percentile(hist, percent), reach, range;
	u64 count = hist_count(hist);

	if (!percentile_has_events(count, percent))
		return NO_ESTIMATE;
	reach = Z_95 * sqrt(percent * (100 - percent) / count);
	range = hist_percentile(hist, percent + reach) - hist_percentile(hist, percent - reach);
	/* It may then lie beyond the slowest event that was seen. */
	if (percent + reach > 100)
		range = INFINITY;
	return (struct estimate) { value, (range + value / (1 << NC_SUB_BITS)) / (2 * Z_95), count };
}

struct estimate estimate_scale(struct estimate estimate, double factor)
{
	return (struct estimate) { estimate.value * factor, estimate.error * factor, estimate.events };
}

/* Either side may have the events: a count may fall to none, or rise from it. */
enum support difference_support(struct estimate from, struct estimate to)
{
	if (!enough(MAX(from.events, to.events)) || isnan(from.value) || isnan(to.value))
		return TOO_FEW;
	return fabs(to.value - from.value) > Z_95 * hypot(from.error, to.error) ? BEYOND_NOISE :
										  IN_NOISE;
}
