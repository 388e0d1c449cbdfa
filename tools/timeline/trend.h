/* SPDX-License-Identifier: GPL-2.0 */
/* What a timeline bears out about the balancer's progress. */
#ifndef NC_MODEL_TREND_H
#define NC_MODEL_TREND_H

#include "core/model/report.h"
#include "timeline/timeline.h"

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

bool marks_come_early(const bool *marks, size_t count);
void trend_find(struct trend *trend, const struct timeline *timeline);

/* What a report keeps for this subject. */
struct history {
	struct timeline timeline;
	struct trend trend;
};

extern const struct subject timeline_subject;

static inline struct history *report_history(const struct report *report)
{
	return report_state(report, &timeline_subject);
}

#endif
