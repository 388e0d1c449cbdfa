/* SPDX-License-Identifier: GPL-2.0 */
/* For differences and trends: chance must explain one less than one time in twenty. */
#ifndef NC_EVIDENCE_ESTIMATE_H
#define NC_EVIDENCE_ESTIMATE_H

#include "core/model/latency.h"

/* A figure that events carry. Its value is NAN if there is none to show. */
struct estimate {
	double value;
	double error;	/* its standard error, had the events come independently */
	u64 events;
};

enum support { TOO_FEW, IN_NOISE, BEYOND_NOISE };

#define NO_ESTIMATE ((struct estimate) { __builtin_nan("") })

struct estimate estimate_share(u64 part, u64 whole);
enum support difference_support(struct estimate from, struct estimate to);

#endif
