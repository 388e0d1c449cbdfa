// SPDX-License-Identifier: GPL-2.0
/* Gives a figure its standard error, and tells a difference from noise. */
#include "evidence/estimate.h"

/* One time in twenty, chance goes further than this many standard errors. */
#define Z_95 1.96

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

/* Either side may have the events: a count may fall to none, or rise from it. */
enum support difference_support(struct estimate from, struct estimate to)
{
	if (!enough(MAX(from.events, to.events)) || isnan(from.value) || isnan(to.value))
		return TOO_FEW;
	return fabs(to.value - from.value) > Z_95 * hypot(from.error, to.error) ? BEYOND_NOISE :
										  IN_NOISE;
}
