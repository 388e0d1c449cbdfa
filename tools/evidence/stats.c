// SPDX-License-Identifier: GPL-2.0
/* Compares two means by Welch's t-interval, which does not assume equal variances. */
#include "evidence/stats.h"

void stats_add(struct stats *stats, double value)
{
	double step = value - stats->mean;

	stats->mean += step / ++stats->count;
	stats->squares += step * (value - stats->mean);
}

/* Of the runs of both. */
struct stats stats_join(const struct stats *a, const struct stats *b)
{
	size_t count = a->count + b->count;
	double step = b->mean - a->mean, share = (double)b->count / MAX(count, 1);

	return (struct stats) {
		count, a->mean + step * share, a->squares + b->squares + step * step * a->count * share,
	};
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
 * Student's t lies further from 0 than this with the probability @risk. With t = sqrt(freedom) /
 * tan(angle), its density becomes sin(angle)^(freedom - 1) on a finite range, and can be summed.
 */
double student_t(double freedom, double risk)
{
	const int steps = 4000;
	double scale = 2 * exp(lgamma((freedom + 1) / 2) - lgamma(freedom / 2)) / sqrt(M_PI);
	double width = M_PI_2 / steps, mass = 0;

	for (int i = 0; i < steps; i++) {
		double slice = scale * pow(sin((i + 0.5) * width), freedom - 1) * width;

		if (mass + slice >= risk)
			return sqrt(freedom) / tan((i + (risk - mass) / slice) * width);
		mass += slice;
	}
	return 0;
}

/* Half the width of the interval for the difference of the means, each in its own unit. */
static double margin_of(const struct stats *a, double unit_a, const struct stats *b, double unit_b,
			double risk)
{
	double va = pow(stats_deviation(a) / unit_a, 2) / a->count;
	double vb = pow(stats_deviation(b) / unit_b, 2) / b->count;

	if (!(va + vb > 0))
		return va + vb;
	return sqrt(va + vb) * student_t(pow(va + vb, 2) /
					 (va * va / (a->count - 1) + vb * vb / (b->count - 1)), risk);
}

/* The true change lies outside the interval with the probability @risk. */
struct change stats_change(const struct stats *a, const struct stats *b, double risk)
{
	double step = stats_mean(b) - stats_mean(a), ratio = b->mean / a->mean;
	double scale = a->mean ? 100 / fabs(a->mean) : NAN, percent = step * scale, margin;

	/* Runs vary in proportion to their mean, so the spread of the larger would hide a great change. */
	if (MIN(a->mean, b->mean) > 0 && (ratio > 2 || ratio < 0.5)) {
		margin = margin_of(a, a->mean, b, b->mean, risk);
		return (struct change) {
			percent, 100 * (ratio / exp(margin) - 1), 100 * (ratio * exp(margin) - 1),
			fabs(log(ratio)) > margin,
		};
	}
	margin = margin_of(a, 1, b, 1, risk);
	return (struct change) {
		percent, (step - margin) * scale, (step + margin) * scale, fabs(step) > margin,
	};
}
