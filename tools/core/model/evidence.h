/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The rule of evidence, for every share, percentile, difference and trend that is
 * shown: enough events must carry it, and chance must explain it less than one
 * time in twenty. Counts and sums are exact, and need none.
 */
#ifndef NC_MODEL_EVIDENCE_H
#define NC_MODEL_EVIDENCE_H

#include "core/model/hist.h"

#define ENOUGH_EVENTS 30

/* A figure that events carry. Its value is NAN if there is none to show. */
struct estimate {
	double value;
	double error;	/* its standard error, had the events come independently */
	u64 events;
};

enum support { TOO_FEW, IN_NOISE, BEYOND_NOISE };

#define NO_ESTIMATE ((struct estimate) { __builtin_nan("") })

static inline bool enough(u64 events)
{
	return events >= ENOUGH_EVENTS;
}

bool percentile_is_sure(const struct latency *latency, double percent);

struct estimate estimate_sum(u64 sum, u64 events, u64 largest);
struct estimate estimate_time(const struct hist *hist, u64 total_ns);
struct estimate estimate_share(u64 part, u64 whole);
struct estimate estimate_percentile(const struct hist *hist, double percent);
struct estimate estimate_scale(struct estimate estimate, double factor);
enum support difference_support(struct estimate from, struct estimate to);

struct phrase show_share(u64 part, u64 whole);
struct phrase show_percentile(const struct latency *latency, double percent);

#endif
