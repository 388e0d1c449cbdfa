/* SPDX-License-Identifier: GPL-2.0 */
/* Whether two sets of runs differ. */
#ifndef NC_MODEL_STATS_H
#define NC_MODEL_STATS_H

#include "core/base/util.h"

/* Add values to one that is all zeroes. */
struct sample {
	size_t count;
	double mean, squares;
};

/* In percent of the first mean; NAN where the runs do not allow it. */
struct change {
	double percent, low, high;
	bool conclusive;
};

void sample_add(struct sample *sample, double value);
double sample_deviation(const struct sample *sample);
double student_t95(double freedom);
struct change sample_change(const struct sample *a, const struct sample *b);

#endif
