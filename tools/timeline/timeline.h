/* SPDX-License-Identifier: GPL-2.0 */
/* How a window developed: a point for each stretch of it, and the trends that those bear out. */
#ifndef NC_TIMELINE_TIMELINE_H
#define NC_TIMELINE_TIMELINE_H

#include "core/model/report.h"

/* A stretch of the timeline. */
#define FIELDS_point(F)								\
	F(KEY, U64, start_ns) F(COUNTER, U64, window_ns)			\
	F(COUNTER, U64, hint_faults, COLUMN(">HINT FAULTS", UNIT_COUNT))	\
	F(COUNTER, U64, hint_local, COLUMN(">LOCAL", UNIT_SHARE))		\
	F(COUNTER, U64, pages_migrated, COLUMN(">MiB BALANCED", UNIT_PAGES))	\
	F(COUNTER, U64, stall_ns, COLUMN(">STALL", UNIT_NS))			\
	F(COUNTER, U64, fault_ns, COLUMN(">IN FAULTS", UNIT_NS), .needs = FIGURE_FAULT_PAYERS)	\
	F(VALUE, U64, end_ns, .internal = true)					\
	F(COUNTER, COARSE, hint_octaves, .internal = true)			\
	F(COUNTER, COARSE, fault_octaves, .internal = true)

#define TIMELINE_TABLES(T) T(point, DERIVED)

TIMELINE_TABLES(DECLARE_TABLE)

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

#define MAX_POINTS 240

/* When it is full, neighbours merge: any number of samples fits. All zeroes is an empty one. */
struct timeline {
	struct point_row points[MAX_POINTS];
	size_t count;
	u64 samples;
	unsigned int mergers;	/* a point holds two to this power of samples */
	struct trend trend;	/* once the report is finished */
};

void timeline_add(struct timeline *timeline, const struct point_row *point);
struct point_row timeline_merge(const struct point_row *points, size_t count);
size_t timeline_batch(const struct timeline *timeline, u64 hint_faults, struct point_row *batches);
void trend_find(struct trend *trend, const struct timeline *timeline);

/* A point that spans a gap in the recording ends later than its length says. */
static inline u64 point_end_ns(const struct point_row *point)
{
	return MAX(point->start_ns + point->window_ns, point->end_ns);
}

DECLARE_STATE(timeline, struct timeline, report_timeline)

#endif
