// SPDX-License-Identifier: GPL-2.0
/* Compares two means by Welch's t-interval, which does not assume equal variances. */
#include <math.h>

#include "compare/compare.h"

void stats_add(struct stats *stats, double value)
{
	double step = value - stats->mean;

	stats->mean += step / ++stats->count;
	stats->squares += step * (value - stats->mean);
}

double stats_mean(const struct stats *stats)
{
	return stats->count ? stats->mean : NAN;
}

double stats_deviation(const struct stats *stats)
{
	return stats->count > 1 ? sqrt(stats->squares / (stats->count - 1)) : NAN;
}

/*
 * The two-sided 95% point of Student's t distribution. With t = sqrt(freedom) * tan(angle), the
 * density becomes cos(angle)^(freedom - 1) on a finite range, which can simply be summed.
 */
double student_t95(double freedom)
{
	const int steps = 20000;
	double scale = 2 * exp(lgamma((freedom + 1) / 2) - lgamma(freedom / 2)) / sqrt(M_PI);
	/* Even with one degree of freedom, t is under 13. */
	double width = atan(13 / sqrt(freedom)) / steps, mass = 0;

	for (int i = 0; i < steps; i++) {
		double slice = scale * pow(cos((i + 0.5) * width), freedom - 1) * width;

		if (mass + slice >= 0.95)
			return sqrt(freedom) * tan((i + (0.95 - mass) / slice) * width);
		mass += slice;
	}
	return INFINITY;
}

struct change stats_change(const struct stats *a, const struct stats *b)
{
	struct change change = { NAN, NAN, NAN };
	double va, vb, margin = 0, scale;

	if (!a->count || !b->count || a->mean == 0)
		return change;
	scale = 100 / fabs(a->mean);
	change.percent = (b->mean - a->mean) * scale;
	if (a->count < 2 || b->count < 2)
		return change;
	va = pow(stats_deviation(a), 2) / a->count;
	vb = pow(stats_deviation(b), 2) / b->count;
	if (va + vb > 0)
		margin = sqrt(va + vb) * scale *
			 student_t95(pow(va + vb, 2) /
				     (va * va / (a->count - 1) + vb * vb / (b->count - 1)));
	change.low = change.percent - margin;
	change.high = change.percent + margin;
	change.conclusive = change.low > 0 || change.high < 0;
	return change;
}
