/* SPDX-License-Identifier: GPL-2.0 */
/* What a timeline bears out about the balancer's progress. */
#ifndef NC_MODEL_TREND_H
#define NC_MODEL_TREND_H

#include "core/model/timeline.h"

enum moves {
	MOVES_UNCLEAR,	/* too few to speak of */
	MOVES_GO_ON,
	MOVES_PAUSED,	/* none after until_ns, which may be no more than a lull */
	MOVES_SETTLED,	/* they died down at until_ns */
};

struct trend {
	bool locality_changed;
	struct point_row first, last;	/* between which it did */
	enum moves moves;
	u64 until_ns;
};

void trend_find(struct trend *trend, const struct timeline *timeline);

#endif
