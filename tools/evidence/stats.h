/* SPDX-License-Identifier: GPL-2.0 */
/* Means over runs, and whether two of them differ by more than the runs do. */
#ifndef NC_EVIDENCE_STATS_H
#define NC_EVIDENCE_STATS_H

#include "core/base/util.h"

/* A running mean and variance. It starts as all zeroes. */
struct stats {
	size_t count;
	double mean, squares;	/* the latter sums the squared distances from the mean */
};

/* A change and its interval, in percent of the first mean; NAN if that is 0, or runs are too few. */
struct change {
	double percent, low, high;
	bool conclusive;	/* the interval excludes 0 */
};

void stats_add(struct stats *stats, double value);
struct stats stats_join(const struct stats *a, const struct stats *b);
double stats_mean(const struct stats *stats);
double stats_deviation(const struct stats *stats);
double student_t(double freedom, double risk);
struct change stats_change(const struct stats *a, const struct stats *b, double risk);

#endif
