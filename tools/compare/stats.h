/* SPDX-License-Identifier: GPL-2.0 */
/* Whether two sets of runs differ. */
#ifndef NC_COMPARE_STATS_H
#define NC_COMPARE_STATS_H

#include "core/base/util.h"

/* A running mean and variance. It starts as all zeroes. */
struct stats {
	size_t count;
	double mean, squares;	/* the latter sums the squared distances from the mean */
};

/* A change and its 95% interval, in percent of the first mean; NAN if the runs are too few. */
struct change {
	double percent, low, high;
	bool conclusive;	/* the interval excludes 0 */
};

void stats_add(struct stats *stats, double value);
double stats_mean(const struct stats *stats);
double stats_deviation(const struct stats *stats);
double student_t95(double freedom);
struct change stats_change(const struct stats *a, const struct stats *b);

#endif
